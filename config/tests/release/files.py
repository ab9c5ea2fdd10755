"""The files in `kept`, which the first release wrote. They never change."""

import json
import lzma
from pathlib import Path

KEPT = Path(__file__).parent / "kept"


def text(name):
    raw = (KEPT / name).read_bytes()
    return (lzma.decompress(raw) if name.endswith(".xz") else raw).decode()


def document(name):
    return json.loads(text(name))
