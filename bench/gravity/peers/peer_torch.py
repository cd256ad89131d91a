"""PyTorch on a GPU, with the points kept on the device."""

import os
from typing import Any

import torch
from workload import Call, Workload

DEVICE = os.environ.get("ORRERY_TORCH_DEVICE") or "cuda"
VERSION = f"PyTorch {torch.__version__} on {DEVICE}"
if DEVICE == "cuda" and not torch.cuda.is_available():
    raise ImportError("this PyTorch sees no CUDA device")


def prepare(work: Workload, _name: str, op: str, threads: int) -> Call:
    columns = work.once("torch", lambda: torch.from_numpy(work.columns).to(DEVICE))
    x, w, eps = columns[:-1], columns[-1], float(work.eps)

    def one(query: torch.Tensor) -> Any:
        diff = x - query[:, None]
        r = diff.square().sum(0) + eps
        if op == "topk":
            return torch.topk(w / r, work.k).indices.cpu().numpy()
        return (diff @ (w * r.rsqrt() / r)).cpu().numpy()

    def field(anchors: torch.Tensor) -> Any:
        total = torch.zeros(len(anchors), dtype=torch.float64, device=DEVICE)
        for part, weights in zip(x.split(1 << 18, 1), w.split(1 << 18), strict=True):
            r = torch.addmm(part.square().sum(0), anchors, part, alpha=-2)
            r += anchors.square().sum(1, keepdim=True) + eps
            total += r.clamp_(min=eps).rsqrt_() @ weights
        return total.cpu().numpy()

    def call(first: int, count: int) -> Any:
        torch.set_num_threads(threads)
        queries = torch.from_numpy(work.queries(first, count)).to(DEVICE)
        return field(queries) if op == "field" else [one(q) for q in queries]

    return call
