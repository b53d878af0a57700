"""Where shipped data and caches are."""

from __future__ import annotations

import importlib.resources
import os
import tempfile
from functools import cache
from pathlib import Path

import platformdirs


@cache
def shipped(folder: str) -> Path:
    """The installed `grammar`, `rulesets` or `seeds` folder."""
    return Path(str(importlib.resources.files(f"tablesdsl._{folder}")))


@cache
def cache_folder() -> Path:
    """A writable folder for compiled code: the user's cache, or failing that one for this process."""
    folder = Path(os.environ.get("TABLESDSL_CACHE") or platformdirs.user_cache_dir("tablesdsl"))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return Path(tempfile.mkdtemp(prefix="tablesdsl-"))
    return folder
