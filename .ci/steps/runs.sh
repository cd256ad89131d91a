# Fuzzing of the scenario loader and the codec; a real Ctrl-C and kill; a run's memory and speed.

seconds=2 events=200000
if [ -n "${ORRERY_LONG:-}" ]; then seconds=15 events=1000000; fi
go test -run '^$' -fuzz FuzzScenario -fuzztime "${seconds}s" ./scenarios | tail -n 3
go test -run '^$' -fuzz FuzzCodec -fuzztime "${seconds}s" ./sim/world | tail -n 3

cd "$CI_TMP"
"$ORRERY_PYTHON" - "$events" >stimuli.jsonl <<'PY'
import datetime as dt, math, sys
start = dt.datetime(2030, 1, 1)
for i in range(int(sys.argv[1])):
    at = (start + dt.timedelta(seconds=i)).isoformat()
    print(f'{{"time":"{at}Z","kind":"stimulus","stress":{0.4 + 0.35 * math.sin(i / 5000):.4f},"support":0}}')
PY
/usr/bin/time -o peak -f %M "$ORRERY" run stimuli.jsonl --out whole
echo "peak memory, with the report: $(($(cat peak) / 1024)) MiB"
test "$(cat peak)" -lt $((300 * 1000 * 1000 / 1024))

for signal in INT KILL; do
  "$ORRERY" run stimuli.jsonl --out "$signal" >/dev/null &
  until [ "$(stat -c %s "$signal"/journal/ticks-000000000000.log 2>/dev/null || echo 0)" -gt 500000 ]; do
    kill -0 $!
    sleep 0.01
  done
  kill -"$signal" $!
  if wait $!; then
    echo "the run ended before SIG$signal" >&2
    exit 1
  fi
  "$ORRERY" replay "$signal"
  "$ORRERY" report "$signal"
  "$ORRERY" diff whole "$signal" --json | grep '"fields":\["ticks"\]'
done

if [ -n "${ORRERY_LONG:-}" ]; then
  "$ORRERY" bench tick --peers
else
  "$ORRERY" bench tick --peers --ticks 10000 --memories 50000 --steps 4 --rounds 1
fi

if [ -n "${ORRERY_LONG:-}" ]; then
  "$ORRERY" bench pulse --peers
else
  "$ORRERY" bench pulse --peers --beliefs 40 --memories 200 --factor 2 --pulses 50
fi
