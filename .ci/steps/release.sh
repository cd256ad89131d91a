# Orrery as a newcomer gets it: its Go API from another module, and the program in an empty
# folder with an empty home. With --long, also by "go install" and from each archive.

root=$PWD module=$(go list -m)
goreleaser check

# The Examples of a mind, a sensor and a task, where nothing under internal/ can be reached.
mkdir "$CI_TMP/outside"
cp go.mod go.sum "$CI_TMP/outside/"
for example in sim/mind/example_test.go sim/event/example_test.go scenarios/example_ladder_test.go; do
  sed 's/^package .*/package outside_test/' "$example" >"$CI_TMP/outside/${example//\//_}"
done
(
  cd "$CI_TMP/outside"
  go mod edit -module example.org/outside -require "$module@v0.0.0" -replace "$module=$root"
  go test -vet=off -count=1 -v . | tee log
  test "$(grep -c '^--- PASS: Example' log)" -eq 3
)

# first_run PROGRAM [FLAG...] runs the README's first command where nothing has been before.
first_run() (
  home=$(mktemp -d -p "$CI_TMP")
  cd "$(mktemp -d -p "$CI_TMP")"
  unset ORRERY_CACHE XDG_CACHE_HOME XDG_CONFIG_HOME
  export HOME=$home
  "$1" --version
  "$1" run first-day "${@:2}"
  "$1" replay runs/first-day-001
  [ $# -gt 1 ] || test -s runs/first-day-001/report.html
)
first_run "$ORRERY" --set models.embedder=hashing --no-report
[ -n "${ORRERY_LONG:-}" ] || exit 0

# A tagged copy of the tree, in a repository of its own.
mkdir "$CI_TMP/origin"
git ls-files -z --cached --others --exclude-standard | xargs -0 cp --parents -t "$CI_TMP/origin"
cd "$CI_TMP/origin"
git init -q
git add -A
git -c user.name=CI -c user.email=ci@example.org commit -qm Release
tag=v0.0.$(date +%s) # the module cache never fetches a version twice
git tag "$tag"

cd "$CI_TMP"
GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$CI_TMP/origin.insteadOf" GIT_CONFIG_VALUE_0="https://$module" \
  GIT_ALLOW_PROTOCOL=file GOPRIVATE=$module GOBIN="$CI_TMP/installed" go install "$module/cmd/orrery@$tag"
installed/orrery --version | grep -F "$tag"
first_run "$CI_TMP/installed/orrery"

cd origin
goreleaser release --snapshot --parallelism 1
mkdir "$CI_TMP/native" "$CI_TMP/arm64"
tar -xzf dist/orrery_*_linux_amd64.tar.gz -C "$CI_TMP/native"
first_run "$CI_TMP/native/orrery"
tar -xzf dist/orrery_*_linux_arm64_nocgo.tar.gz -C "$CI_TMP/arm64"
printf '#!/bin/sh\nexec qemu-aarch64-static -L /usr/aarch64-linux-gnu "%s" "$@"\n' "$CI_TMP/arm64/orrery" >"$CI_TMP/arm64/emulated"
chmod +x "$CI_TMP/arm64/emulated"
first_run "$CI_TMP/arm64/emulated" --set models.embedder=hashing --no-report
ls dist/orrery_*_{darwin_arm64_nocgo.tar.gz,windows_amd64_nocgo.zip}
