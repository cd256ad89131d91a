# Lints the notebooks, and runs each from top to bottom.

ruff check --no-cache notebooks
ruff format --no-cache --check notebooks
cp -r notebooks "$CI_TMP/"
export JUPYTER_RUNTIME_DIR="$CI_TMP/jupyter" IPYTHONDIR="$CI_TMP/ipython"
printf '%s\0' "$CI_TMP"/notebooks/*.ipynb | xargs -0 -n 1 -P 2 "$(dirname "$ORRERY_PYTHON")/jupyter-execute" --timeout 300 --inplace
for notebook in "$CI_TMP"/notebooks/*.ipynb; do
  grep -q '"image/png"' "$notebook"
done
