# Fuzzes the import of capsules, and times the Nexus beside bare SQLite.
set -euo pipefail

runs=500x sizes=200,2000
if [ -n "${ORRERY_LONG:-}" ]; then runs=20s sizes=10000,100000; fi
go test ./nexus/internal/capsule -run '^$' -fuzz '^FuzzImport$' -fuzztime "$runs"
"$ORRERY" bench nexus --n "$sizes" --op intake,belief --lookups 1000
