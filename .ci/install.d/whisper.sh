# whisper.cpp's server, apart from llama.cpp with which it conflicts, and the smallest Whisper for it.
# conda-forge's build has no AVX or F16C, so 16-bit weights are slow on it.
export PATH="$PATH:$CI_TOOLS/whisper/bin" ORRERY_WHISPER_GGML="$CI_TOOLS/whisper-tiny-q8.bin"
[ -x "$CI_TOOLS/whisper/bin/whisper-server" ] || conda_create whisper whisper.cpp=1.8.3
if [ ! -f "$ORRERY_WHISPER_GGML" ]; then
  "$ORRERY_PYTHON" .ci/whisper_ggml.py "$CI_TMP/whisper-f16.bin"
  whisper-quantize "$CI_TMP/whisper-f16.bin" "$CI_TMP/whisper-q8.bin" q8_0 >/dev/null 2>&1
  mv "$CI_TMP/whisper-q8.bin" "$ORRERY_WHISPER_GGML"
fi
