#!/usr/bin/env bash
# The build without cgo, the first use from an empty cache, and the embedding peer.
set -euo pipefail

CGO_ENABLED=0 go build ./internal/models
CGO_ENABLED=0 go test -count=1 -v -run WithoutCgo ./internal/models/onnx | grep -- '--- PASS'

export ORRERY_CACHE="$CI_TMP/empty-cache"
"$ORRERY" doctor --fetch --json >"$CI_TMP/doctor.json"
grep -q '"embeds":true' "$CI_TMP/doctor.json"

if [ -z "${ORRERY_LONG:-}" ]; then
  "$ORRERY" bench embed --peers --n 40 --rounds 1
  exit
fi
"$ORRERY" bench embed --peers --n 500

# The library's other source, with pip kept from finding it.
rm -r "$ORRERY_CACHE"/assets/onnxruntime-*
PIP_NO_INDEX=1 PIP_FIND_LINKS='' "$ORRERY" doctor --fetch --json >"$CI_TMP/doctor.json"
grep -q '"setting":"ORRERY_ONNXRUNTIME","state":"found","from":"npm"' "$CI_TMP/doctor.json"
grep -q '"embeds":true' "$CI_TMP/doctor.json"
