# A live actor on real video and speech, through ffmpeg, the detector and Whisper; then its replay with none of them.
set -euo pipefail

data=$(cd ../shared/data && pwd)
work="$CI_TMP/senses"
mkdir -p "$work"
clip="$data/video/one-by-one-person-detection.mp4"
if [ -n "${ORRERY_LONG:-}" ]; then
  from=0 length=140 lasting=143s
  cp "$clip" "$work/video.mp4"
else
  from=82 length=14 lasting=24s # someone leaves, and another comes
  ffmpeg -v error -ss "$from" -t "$length" -i "$clip" -preset ultrafast "$work/video.mp4"
fi
ffmpeg -v error -t 7.9 -i "$data/speech/jfk.wav" "$work/speech.wav"

port=$("$ORRERY_PYTHON" -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
whisper-server -m "$ORRERY_WHISPER_GGML" --host 127.0.0.1 --port "$port" \
  --threads 1 --no-flash-attn --best-of 1 --audio-ctx 512 >"$work/whisper.log" 2>&1 &
server=$!
trap 'kill "$server" 2>/dev/null || true' EXIT
curl --noproxy '*' -fs --retry 30 --retry-delay 1 --retry-all-errors "http://127.0.0.1:$port/health" >/dev/null

"$ORRERY" live --camera "$work/video.mp4" --mic "$work/speech.wav" --whisper "http://127.0.0.1:$port" --language en \
  --for "$lasting" --listen 127.0.0.1:0 --out "$work/run" --no-report --json >"$work/live.json"
kill "$server"
rm "$work/video.mp4" "$work/speech.wav"

PATH=/nowhere ORRERY_CACHE="$work/no-cache" "$ORRERY" replay "$work/run" --json >"$work/replay.json"
test ! -e "$work/no-cache"

printf '%s\n' '{"question": "What can your country do?", "answer": "ask not what your country can do for you"}' >"$work/questions.jsonl"
"$ORRERY" ladder ladder --set data="$work/run" --questions "$work/questions.jsonl" --seeds 1 \
  --out "$work/ladder" --no-report --json >"$work/ladder.json"

"$ORRERY_PYTHON" .ci/check_senses.py "$work" "$from" "$length"
