# A scenario through a real language model on llama.cpp, and its replay once the server has stopped.

with_llama=$PWD/.ci/with-llama
cd "$(mktemp -d "$CI_TMP/llm.XXXX")"
cat >harbour.yaml <<'YAML'
fiction: true
data: harbour.jsonl
models.cache: false
mind.idle: never
mind.chain: 1
mind.plain_replies: true
YAML
cat >harbour.jsonl <<'JSON'
{"time":"2030-01-07T09:00:00Z","kind":"message","from":"Ila","text":"Good morning. My canoe is at the north dock."}
{"time":"2030-01-07T09:02:00Z","kind":"message","from":"Ila","text":"Where is my canoe?"}
JSON

# So small a model answers best in plain text. The long check has it call tools too.
modes=(none)
[ -z "${ORRERY_LONG:-}" ] || modes+=(json)
for mode in "${modes[@]}"; do
  LLAMA_TOOLS=$mode LLAMA_MAX_TOKENS=96 "$with_llama" "$ORRERY" run harbour.yaml --out "$mode" --no-report --json >"$mode.json"
  "$ORRERY" replay "$mode" --json >"$mode-replay.json"
done

"$ORRERY_PYTHON" - "${modes[@]}" <<'PY'
import json, socket, sys, urllib.parse
import pyarrow.parquet as pq

for mode in sys.argv[1:]:
    run, replay = json.load(open(f"{mode}.json")), json.load(open(f"{mode}-replay.json"))
    main = run["roles"][0]
    calls = pq.read_table(f"{mode}/trace/calls.parquet", columns=["name", "args", "status"]).to_pylist()
    print(main, *calls, sep="\n")
    assert run["status"] == "finished" and main["model"] == run["mind"] == "openai/smollm2-135m-instruct"
    assert main["calls"] >= 2 and main["unserved"] == main["estimated"] == 0 and main["output_tokens"] > 0
    assert run["replies"] >= 1 if mode == "none" else main["failed"] < main["calls"]

    server = urllib.parse.urlparse(json.load(open(f"{mode}/manifest.json"))["scenario"]["Settings"]["models.main.url"])
    assert socket.socket().connect_ex((server.hostname, server.port)) != 0, "the server still runs"
    assert replay["verified"] and replay["world"] == run["world"]
PY
