"""The files that each release wrote, in a folder named for its commit. They never change.

To add a release, make its folder, run `write_programs.py`, and copy the newest `write_data.py` into
it. Extend that copy with whatever the release has begun to store, and run it on both databases.
"""

import json
import lzma
from pathlib import Path

HERE = Path(__file__).parent
RELEASES = sorted(script.parent.name for script in HERE.glob("*/write_data.py"))


def text(release, name):
    raw = (HERE / release / name).read_bytes()
    return (lzma.decompress(raw) if name.endswith(".xz") else raw).decode()


def document(release, name):
    return json.loads(text(release, name))


def having(feature):
    """The releases whose `write_data.py` kept something under this key."""
    found = [release for release in RELEASES if feature in document(release, "sqlite.json.xz")]
    assert found, f"No release kept {feature!r}."
    return found
