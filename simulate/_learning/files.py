"""A player's file: a zip archive of `player.json` and `weights.f32`, which is little-endian 32-bit floats."""

from __future__ import annotations

import io
import json
import os
import zipfile
import zlib
from pathlib import Path

import numpy as np

from simulate._engine import PLAYER_SUFFIX, UNITS, AgentError, Network, aligned
from simulate._learning.history import TrainingHistory
from tablesdsl._errors import TablesError
from tablesdsl._paths import user_path

FORMAT = 1  # it fixes the network's inputs too: what each row of the weights stands for
_KIND, _ABOUT, _WEIGHTS = "tablesdsl player", "player.json", "weights.f32"
_MOST_BYTES = {_ABOUT: 1 << 20, _WEIGHTS: 1 << 27}  # more than the largest ruleset needs
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    ValueError,
    TypeError,
    OverflowError,
    RuntimeError,
)


def archive_of(network: Network, history: TrainingHistory) -> bytes:
    """Entries carry no time of writing, so that one player always gives the same file."""
    about = {"kind": _KIND, "format": FORMAT, "fingerprint": network.fingerprint, "digest": network.digest}
    about |= {"discount": network.discount, **history.to_dict()}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_ABOUT), json.dumps(about, indent=1))
        archive.writestr(
            zipfile.ZipInfo(_WEIGHTS), network.weights.astype("<f4").tobytes(), zipfile.ZIP_DEFLATED
        )
    return content.getvalue()


def check_replaceable(path: Path) -> None:
    """A slip in a file's name must not cost someone a ruleset or a table."""
    if path.is_dir():
        raise TablesError(f"{path} is a folder: give the name of a file.")
    if path.suffix.casefold() != PLAYER_SUFFIX and path.exists():
        try:
            read_player(path)
        except AgentError:
            raise TablesError(
                f"{path} exists and is not a saved player. Choose a name that ends in {PLAYER_SUFFIX}."
            ) from None


def read_player(path: str | os.PathLike[str]) -> tuple[Network, TrainingHistory]:
    try:
        if user_path(path).exists() and not user_path(path).is_file():
            raise AgentError(f"{path} is not a file, so it cannot be a saved player.")
        with zipfile.ZipFile(user_path(path)) as archive:
            about = json.loads(_entry(archive, _ABOUT))
            if about["kind"] != _KIND:
                raise ValueError("another kind of file")
            if about["format"] != FORMAT:
                raise AgentError(
                    f"the player {path} has format {about['format']!r}, which needs a newer tablesdsl."
                )
            weights = np.frombuffer(_entry(archive, _WEIGHTS), "<f4").reshape(-1, UNITS).astype(np.float32)
        network = Network(str(about["fingerprint"]), aligned(weights), float(about["discount"]))
        if (
            network.digest != about["digest"]
            or not np.isfinite(weights).all()
            or not 0 < network.discount <= 1
        ):
            raise ValueError("not the weights that were saved")
        return network, TrainingHistory.from_dict(about)
    except AgentError:
        raise
    except OSError as error:
        if error.strerror and error.filename:
            raise AgentError(f"the player {path} cannot be read: {error.strerror}.") from error
        raise _damaged(path) from error
    except _DAMAGE as error:
        raise _damaged(path) from error


def _entry(archive: zipfile.ZipFile, name: str) -> bytes:
    if archive.getinfo(name).file_size > _MOST_BYTES[name]:
        raise ValueError(f"{name} is too large")
    return archive.read(name)


def _damaged(path: str | os.PathLike[str]) -> AgentError:
    return AgentError(f"{path} is damaged, or is not a saved player. 'tablesdsl learn' can make it again.")
