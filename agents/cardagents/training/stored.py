"""What a run's checkpoint says of itself. It needs no PyTorch, so that the command can ask."""

import json
from pathlib import Path
from typing import Any

from cardagents.networks.file_format import header_of
from cardenvs.support.files import PathLike

CHECKPOINT = "checkpoint.safetensors"


def stored_note(folder: PathLike, name: str) -> Any:
    """It is None if there is none to read. What is wrong with the file, the run's reader says."""
    try:
        return json.loads(header_of(Path(folder).expanduser() / CHECKPOINT).get(name, "null"))
    except (RecursionError, ValueError):
        return None
