# Fuzzes the KIP parser, then the engine behind it with commands and raw requests.
set -euo pipefail

# fuzz PACKAGE TARGET SHORT LONG. Only the language's packages are instrumented:
# `go test -fuzz` would compile SQLite again, which takes minutes.
fuzz() {
	local time=$3
	if [ -n "${ORRERY_LONG:-}" ]; then time=$4; fi
	go test -c -gcflags='./nexus/internal/kip/...=-d=libfuzzer' -o "$scratch/$2" "$1"
	(cd "$1" && "$scratch/$2" -test.run '^$' -test.fuzz "^$2\$" -test.fuzztime "$time" \
		-test.fuzzminimizetime 10x -test.fuzzcachedir "$scratch/corpus")
}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fuzz ./nexus/internal/kip/exchange FuzzParse 6s 50s
fuzz ./nexus/internal/kip FuzzExecute 12s 80s
