# Fuzzes the parsers of users' files; times an import beside pandas, and bounds its memory.
# The short run fuzzes only the two targets that reach the most code; go test has run every seed.

runs=500x megabytes=20 targets=(sensors:Read sensors/internal/mcap:Recording)
if [ -n "${ORRERY_LONG:-}" ]; then
  runs=20s megabytes=1000
  targets+=(sensors/internal/lines:PlainLine sensors/internal/mcap:Message internal/input:Text internal/input/cell:Cell internal/input/table:Split)
fi
for target in "${targets[@]}"; do
  go test -run '^$' -fuzz "^Fuzz${target#*:}\$" -fuzztime "$runs" -fuzzminimizetime 10x "./${target%:*}" | tail -n 20 | grep -v '^fuzz: '
done

/usr/bin/time -o "$CI_TMP/peak" -f %M "$ORRERY" bench import --mb "$megabytes"
test "$(cat "$CI_TMP/peak")" -lt $((300 * 1000 * 1000 / 1024))
"$ORRERY" bench import --peers --mb $((megabytes / 10))
