# Times the Nexus beside bare SQLite, and in a long run fuzzes the import of capsules.
set -euo pipefail

sizes=200,2000
if [ -n "${ORRERY_LONG:-}" ]; then
	sizes=10000,100000
	# Fuzzing compiles SQLite again, so short runs keep to the seeds that `go test` tries.
	ORRERY_LONG='' go test ./nexus/internal/capsule -run '^$' -fuzz '^FuzzImport$' -fuzztime 20s
fi
"$ORRERY" bench nexus --n "$sizes" --ops intake,belief --lookups 1000
