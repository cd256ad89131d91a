"""Calls Orrery from a notebook: the program that $ORRERY names, or else the one on the path."""

import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

_scratch = tempfile.TemporaryDirectory(prefix="orrery-notebook-")

WORK = Path(_scratch.name)
"""Where the commands run and write. It is removed when the kernel stops."""


def orrery(*args: object) -> dict[str, Any]:
    """Runs a command with --json, and returns what it prints."""
    command = [os.environ.get("ORRERY", "orrery"), *map(str, args), "--json"]
    done = subprocess.run(command, cwd=WORK, capture_output=True, encoding="utf-8", check=False)
    if done.returncode != 0:
        raise RuntimeError(done.stderr.strip())
    result: dict[str, Any] = json.loads(done.stdout)
    return result
