"""Answer with Hugging Face's token ids or sentence-transformers' vectors.

Usage: reference.py ids|vectors MODEL, with a JSON list of texts on stdin.
"""

import json
import sys

MODEL = "sentence-transformers/" + sys.argv[2]


def main() -> None:
    texts = json.load(sys.stdin.buffer)
    if sys.argv[1] == "ids":
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_pretrained(MODEL)
        tokenizer.no_padding()
        tokenizer.no_truncation()
        answer = [each.ids for each in tokenizer.encode_batch(texts, add_special_tokens=False)]
    else:
        from sentence_transformers import SentenceTransformer

        answer = SentenceTransformer(MODEL, device="cpu").encode(texts).tolist()
    sys.stdout.write(json.dumps(answer))


main()
