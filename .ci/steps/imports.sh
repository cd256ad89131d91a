# Fuzzes each parser of users' files; times an import beside pandas, and bounds its memory.

runs=1000x megabytes=20
if [ -n "${ORRERY_LONG:-}" ]; then runs=5s megabytes=1000; fi
for target in sensors:Read sensors/internal/lines:PlainLine sensors/internal/mcap:Recording sensors/internal/mcap:Message \
  internal/input:Text internal/input/cell:Cell internal/input/table:Split; do
  go test -run '^$' -fuzz "^Fuzz${target#*:}\$" -fuzztime "$runs" -fuzzminimizetime 10x "./${target%:*}" | tail -n 20 | grep -v '^fuzz: '
done

/usr/bin/time -o "$CI_TMP/peak" -f %M "$ORRERY" bench import --mb "$megabytes"
test "$(cat "$CI_TMP/peak")" -lt $((300 * 1000 * 1000 / 1024))
"$ORRERY" bench import --peers --mb $((megabytes / 10))
