# Fuzzes the KIP parser, then the engine behind it with commands and raw requests.
set -euo pipefail

runs() { if [ -n "${ORRERY_LONG:-}" ]; then echo "$2"; else echo "$1"; fi; }

go test ./nexus/internal/kip/exchange -run '^$' -fuzz '^FuzzParse$' -fuzztime "$(runs 8s 60s)" -fuzzminimizetime 2s
go test ./nexus/internal/kip -run '^$' -fuzz '^FuzzExecute$' -fuzztime "$(runs 10s 75s)" -fuzzminimizetime 2s
