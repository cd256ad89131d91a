# Fuzzes the readers of trace files.
set -euo pipefail

runs=3000x
if [ -n "${ORRERY_LONG:-}" ]; then runs=40s; fi
for target in FuzzRead FuzzPlainLine; do
	go test ./sensors -run '^$' -fuzz "^$target\$" -fuzztime "$runs" -fuzzminimizetime 10x
done
