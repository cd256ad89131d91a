#!/usr/bin/env bash
# The GPU checks that `go test` leaves out. None of them needs a GPU.
set -euo pipefail

cuda=$CI_TOOLS/nvrtc
if [ ! -e "$cuda/lib/libnvrtc.so.12.0.76" ]; then
	rm -rf "$cuda"
	micromamba create -q -y -p "$cuda" -c conda-forge cuda-nvrtc=12.0.76 cuda-cudart-dev=12.0.107
fi
gpu=kernels/internal/gpu

echo "The embedded PTX matches its source, and builds for sm_75 and sm_90"
go run ./$gpu/ptxgen -check -dir $gpu/ptx -nvrtc "$cuda/lib/libnvrtc.so.12"

echo "The stand-in driver's names, signatures and numbers are those of cuda.h"
g++ -std=c++17 -fsyntax-only -Wall -Wextra -Wmissing-declarations -Werror -DREAL_CUDA_H \
	-isystem "$(dirname "$(find "$cuda/targets" -name cuda.h)")" $gpu/testdata/standin/driver.cpp

echo "The prebuilt binary works without cgo, away from the repository"
CGO_ENABLED=0 go test -c -ldflags=-s -o "$CI_TMP/gputest" ./$gpu
(cd "$CI_TMP" && ./gputest -test.run='^TestPublicAPI$' -test.bench=. -test.benchtime=1x)

echo "With -hardware it fails where it finds no GPU"
if out=$(CUDA_VISIBLE_DEVICES=-1 ORRERY_OPENCL_DEVICE=none "$CI_TMP/gputest" -hardware 2>&1) || [[ $out != *"has no GPU"* ]]; then
	echo "$out"
	exit 1
fi

echo "The loaders compile for other systems"
targets="windows/amd64" # the one with a loader of its own
[ -z "${ORRERY_LONG:-}" ] || targets+=" darwin/arm64 linux/arm64"
for target in $targets; do
	CGO_ENABLED=0 GOOS=${target%/*} GOARCH=${target#*/} go build ./$gpu
done
