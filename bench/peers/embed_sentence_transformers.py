"""Time sentence-transformers for `orrery bench embed`.

Each line of stdin is a request, answered by one line on stdout, so that the
caller can take turns with this process on the same cores.
"""

import json
import sys
import time

import sentence_transformers
import torch


def main() -> None:
    threads, device = int(sys.argv[1]), sys.argv[2]
    torch.set_num_threads(threads)
    model = sentence_transformers.SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device=device)
    version = f"sentence-transformers {sentence_transformers.__version__}, torch {torch.__version__}"
    for line in sys.stdin.buffer:
        calls = json.loads(line)
        start = time.perf_counter()
        results = [model.encode(texts, show_progress_bar=False) for texts in calls]
        seconds = time.perf_counter() - start
        vectors = [vector.tolist() for result in results for vector in result]
        print(json.dumps({"version": version, "seconds": seconds, "vectors": vectors}), flush=True)


main()
