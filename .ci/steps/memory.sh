# Fuzzes the claim patterns, and times recall beside FTS5 and FAISS.
set -euo pipefail

runs=3000x
size=2000
if [ -n "${ORRERY_LONG:-}" ]; then
	runs=20s
	size=100000
fi
go test ./nexus/internal/claims -run '^$' -fuzz '^FuzzPatterns$' -fuzztime "$runs" -fuzzminimizetime 10x
"$ORRERY" bench nexus --ops recall --peers --n "$size"
