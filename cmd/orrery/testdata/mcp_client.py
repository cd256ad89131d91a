"""Drives `orrery mcp` through the five intents with the official Python client."""

import asyncio
import sys
from typing import Any

from mcp import Client, StdioServerParameters


async def call(client: Client, tool: str, **arguments: Any) -> Any:
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content


async def refused(client: Client, tool: str, **arguments: Any) -> str:
    result = await client.call_tool(tool, arguments)
    assert result.is_error, result.content
    return str(result.content)


def kip(command: str) -> dict[str, Any]:
    return {"kip": "2.0", "operations": [{"command": command}]}


async def five_intents(client: Client) -> None:
    ila = {"from": "Ila", "time": "2019-03-01T09:00:00Z"}
    question = "Where does Ila live?"

    oslo = await call(client, "observe", text="I live in Oslo.", key="m1", **ila)
    assert oslo["claims"][0]["sentence"] == "Ila lives in Oslo", oslo
    answer = await call(client, "recall", text=question, after=[oslo["receipt"]])
    assert (answer["status"], answer["items"][0]["key"]) == ("accepted", "m1"), answer

    bergen = await call(client, "revise", text="Sorry, I live in Bergen.", **ila)
    assert bergen["claims"][0]["ended"] == [oslo["claims"][0]["assertion"]], bergen
    answer = await call(client, "recall", text=question)
    assert answer["items"][0]["text"] == "Ila lives in Bergen", answer

    steps = [{"summary": "push", "tool": "git"}]
    experience = {"goal": "deploy the site", "outcome": "failure", "steps": steps}
    attempt = await call(client, "observe", text="", experience=experience)
    remark = await call(client, "feedback", text="Went well", about=attempt["receipt"])
    assert remark["disposition"] == "evidence_only", remark
    briefing = await call(client, "recall", text="deploy the site", brief=True)
    assert briefing["items"][0]["kind"] == "failure", briefing

    receipts = [oslo["receipt"], bergen["receipt"]]
    assert (await call(client, "forget", receipts=receipts))["status"] == "preview"
    erasure = await call(client, "forget", receipts=receipts, confirm=True)
    assert erasure["status"] == "completed", erasure
    assert (await call(client, "recall", text=question))["status"] == "insufficient"

    assert "write it as" in await refused(client, "observe", text="hi", time="noon")


async def the_language(client: Client) -> None:
    create = kip('CREATE CONCEPT ?p { TYPE "Person" NAME "Zed" }')
    assert "ReadonlyViolation" in await refused(client, "execute_kip_readonly", **create)
    await call(client, "execute_kip", **create)
    find = kip('FIND(?p.name) WHERE { ?p CONCEPT {type: "Person"} }')
    assert "Zed" in str(await call(client, "execute_kip_readonly", **find))


async def main() -> None:
    arguments = ["mcp", "--store", sys.argv[1], "--set", "models.embedder=hashing"]
    async with Client(StdioServerParameters(command="orrery", args=arguments)) as client:
        tools = sorted(tool.name for tool in (await client.list_tools()).tools)
        print(*tools)
        if "observe" in tools:
            await five_intents(client)
            await the_language(client)


asyncio.run(main())
