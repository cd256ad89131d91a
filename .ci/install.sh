# Sourced by .ci/run. Each part is skipped once it is in place.
mkdir -p "$CI_TOOLS"

packages=(gcc g++ chromium ffmpeg fonts-dejavu-core qemu-user-static libc6-arm64-cross pocl-opencl-icd ocl-icd-libopencl1 time)
if dpkg-query -W -f '${db:Status-Status}\n' "${packages[@]}" 2>&1 | grep -vx installed >/dev/null ||
  ! dpkg -s "${packages[@]}" >/dev/null 2>&1; then
  root=()
  [ "$(id -u)" = 0 ] || root=(sudo)
  "${root[@]}" apt-get update -qq
  "${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${packages[@]}" >/dev/null
fi

if ! cmp -s .ci/requirements.txt "$CI_TOOLS/venv/requirements.txt"; then
  python3 -m venv "$CI_TOOLS/venv"
  "$ORRERY_PYTHON" -m pip install --quiet --requirement .ci/requirements.txt
  cp .ci/requirements.txt "$CI_TOOLS/venv/"
fi

if [ ! -x "$CI_TOOLS/lint/bin/golangci-lint" ]; then
  if command -v micromamba >/dev/null; then
    micromamba create -q -y -p "$CI_TOOLS/lint" -c conda-forge golangci-lint=2.12.2
  else
    GOBIN="$CI_TOOLS/lint/bin" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
  fi
fi

# conda_create NAME PACKAGE... installs from conda-forge into $CI_TOOLS/NAME.
conda_create() {
  command -v micromamba >/dev/null || { echo "micromamba is needed to install $2; put it on PATH" >&2; exit 1; }
  micromamba create -q -y -p "$CI_TOOLS/$1" -c conda-forge "${@:2}"
}

for part in .ci/install.d/*.sh; do
  [ ! -e "$part" ] || source "$part"
done
