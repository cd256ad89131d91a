# A scenario through a real language model on llama.cpp, and its replay once the server has stopped.

with_llama=$PWD/.ci/with-llama
cd "$(mktemp -d "$CI_TMP/llm.XXXX")"
cat >harbour.yaml <<'YAML'
fiction: true
data: harbour.jsonl
models.cache: false
mind.idle: never
YAML
cat >harbour.jsonl <<'JSON'
{"time":"2030-01-07T09:00:00Z","kind":"message","from":"Ila","text":"Good morning. My canoe is at the north dock."}
{"time":"2030-01-07T09:02:00Z","kind":"message","from":"Ila","text":"Where is my canoe?"}
JSON

# The budget bounds the time that a model can spend calling tools in circles.
calls=3
[ -z "${ORRERY_LONG:-}" ] || calls=12
LLAMA_MAX_TOKENS=96 "$with_llama" "$ORRERY" run harbour.yaml --set models.budget.calls=$calls --out run --no-report --json >run.json
"$ORRERY" replay run --json >replay.json

"$ORRERY_PYTHON" - <<'PY'
import json, socket, urllib.parse
import pyarrow.parquet as pq

run, replay = json.load(open("run.json")), json.load(open("replay.json"))
main = run["roles"][0]
print(main)
assert main["model"] == run["mind"] == "openai/smollm2-135m-instruct"
assert main["calls"] - main["failed"] >= 2 and main["unserved"] == main["estimated"] == 0 and main["output_tokens"] > 0
thoughts = [text for text in pq.read_table("run/trace/turns.parquet")["thought"].to_pylist() if text]
print(*thoughts, sep="\n")
assert thoughts

server = urllib.parse.urlparse(json.load(open("run/manifest.json"))["scenario"]["Settings"]["models.main.url"])
assert socket.socket().connect_ex((server.hostname, server.port)) != 0, "the server still runs"
assert replay["verified"] and replay["world"] == run["world"]
PY
