# Fuzzes the reader of users' series.
set -euo pipefail

runs=3000x
if [ -n "${ORRERY_LONG:-}" ]; then runs=45s; fi
go test -run '^$' -fuzz FuzzRead -fuzztime "$runs" ./scenarios/internal/series
