"""Write openai/whisper-tiny as the ggml file that whisper.cpp loads.

usage: whisper_ggml.py OUT.bin
"""

import json
import re
import struct
import sys
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

REPO, REVISION = "openai/whisper-tiny", "169d4a4341b33bc18d8881c4b69c2e104e1cc0af"
MAGIC, HALF = 0x67676D6C, 1

SIZES = [
    "vocab_size",
    "max_source_positions",
    "d_model",
    "encoder_attention_heads",
    "encoder_layers",
    "max_target_positions",
    "d_model",
    "decoder_attention_heads",
    "decoder_layers",
    "num_mel_bins",
]

# From the names of transformers to OpenAI's own, in order.
RENAMES = [
    (r"^model\.", ""),
    (r"\.layers\.", ".blocks."),
    (r"final_layer_norm", "mlp_ln"),
    (r"attn_layer_norm", "attn_ln"),
    (r"encoder\.layer_norm", "encoder.ln_post"),
    (r"decoder\.layer_norm", "decoder.ln"),
    (r"self_attn", "attn"),
    (r"encoder_attn", "cross_attn"),
    (r"q_proj", "query"),
    (r"k_proj", "key"),
    (r"v_proj", "value"),
    (r"out_proj", "out"),
    (r"fc1", "mlp.0"),
    (r"fc2", "mlp.2"),
    (r"embed_positions\.weight", "positional_embedding"),
    (r"embed_tokens", "token_embedding"),
]


def fetch(name: str) -> Path:
    return Path(hf_hub_download(REPO, name, revision=REVISION))


def fetch_json(name: str) -> Any:
    return json.loads(fetch(name).read_text(encoding="utf-8"))


def ints(out: BinaryIO, *values: int) -> None:
    out.write(struct.pack(f"<{len(values)}i", *values))


def write_vocabulary(out: BinaryIO) -> None:
    # A byte that does not print is spelled as a character from U+0100 on.
    printing = [*range(33, 127), *range(161, 173), *range(174, 256)]
    others = [b for b in range(256) if b not in printing]
    byte = {chr(b): b for b in printing} | {chr(256 + i): b for i, b in enumerate(others)}
    vocabulary = fetch_json("vocab.json")
    ints(out, len(vocabulary))
    for token in sorted(vocabulary, key=vocabulary.get):
        ints(out, len(token))
        out.write(bytes(byte[c] for c in token))


def write_tensors(out: BinaryIO) -> None:
    for name, tensor in load_file(fetch("model.safetensors")).items():
        for pattern, replacement in RENAMES:
            name = re.sub(pattern, replacement, name)
        half = tensor.ndim > 1 and "positional" not in name
        if re.search(r"conv\d\.bias", name):
            tensor = tensor[:, None]
        ints(out, tensor.ndim, len(name), int(half), *reversed(tensor.shape))
        out.write(name.encode() + tensor.astype("<f2" if half else "<f4").tobytes())


def main(path: Path) -> None:
    config = fetch_json("config.json")
    filters = np.array(fetch_json("preprocessor_config.json")["mel_filters"], dtype="<f4")
    partial = path.with_suffix(".partial")
    with partial.open("wb") as out:
        ints(out, MAGIC, *(config[size] for size in SIZES), HALF, *filters.shape)
        out.write(filters.tobytes())
        write_vocabulary(out)
        write_tensors(out)
    partial.replace(path)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
