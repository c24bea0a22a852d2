"""A file is replaced only by one of its own kind, so that a mistyped name costs nothing."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, Self

from cardenvs.support.files import PathLike, check_writable

_LOOKED_AT = 4096  # bytes


class FileKind(NamedTuple):
    name: str
    is_kind_of: Callable[[PathLike], bool]

    @classmethod
    def beginning_with(cls, name: str, pattern: bytes) -> Self:
        def is_kind_of(path: PathLike) -> bool:
            with open(path, "rb") as file:
                return bool(re.match(pattern, file.read(_LOOKED_AT), re.DOTALL))

        return cls(name, is_kind_of)

    def check_may_replace(self, path: PathLike) -> None:
        if os.path.isfile(path) and os.path.getsize(path) and not self.is_kind_of(path):
            check_writable(path)  # or the advice below would not help
            raise ValueError(
                f"{path} holds something other than {self.name}, which this would overwrite: "
                "give another name, or delete that file"
            )

    def check_output(self, path: PathLike) -> None:
        """Before the work, which a mistyped path would waste."""
        if os.path.isdir(path):
            raise ValueError(f"cannot write {path}: it is a folder")
        if not (folder := Path(path).parent).is_dir():
            raise ValueError(f"cannot write {path}: there is no folder {folder}")
        check_writable(path)
        self.check_may_replace(path)


PICTURE = FileKind.beginning_with("a picture", rb"\x89PNG|%PDF|(<\?xml.*)?<svg")
