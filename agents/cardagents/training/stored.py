"""What a run's checkpoint says of itself. It needs no PyTorch, so that the command can ask."""

import json
from pathlib import Path
from typing import Any

from cardagents.networks.file_format import header_of
from cardenvs.support.files import PathLike

CHECKPOINT = "checkpoint.safetensors"
USUAL_METHOD = "phased"
METHODS = USUAL_METHOD, "ppo", "mmd", "nfsp", "rnad", "psro", "dmc"  # each a module of `methods`


def stored_note(folder: PathLike, name: str) -> Any:
    """It is None if there is none to read. What is wrong with the file, the run's reader says."""
    try:
        return json.loads(header_of(Path(folder).expanduser() / CHECKPOINT).get(name, "null"))
    except (RecursionError, ValueError):
        return None


def label_of(method: str) -> str:
    """For a folder's name: a file's stem, or the class of `module:Class`."""
    return Path(method).stem if method.endswith(".py") else method.rpartition(":")[2]
