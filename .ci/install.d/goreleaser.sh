export PATH="$PATH:$CI_TOOLS/goreleaser/bin"
[ -x "$CI_TOOLS/goreleaser/bin/goreleaser" ] || conda_create goreleaser goreleaser=2.11.2
