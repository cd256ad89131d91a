# Temporal's development server. Unless told not to, it asks its vendor for the latest version.
export TEMPORAL_VERSION_CHECK_DISABLED=1 PATH="$PATH:$CI_TOOLS/temporal/bin"
[ -x "$CI_TOOLS/temporal/bin/temporal" ] || conda_create temporal temporalio-cli=1.7.0
