"""The control groups by which Linux limits this process, as in a container or a Slurm job.

Each new batch with threads comes here, so this does without the slower `pathlib`.
"""

from collections.abc import Iterator
from contextlib import suppress

_MEMBERSHIPS, _CGROUPS = "/proc/self/cgroup", "/sys/fs/cgroup"


def groups(controller: str) -> Iterator[tuple[int, str]]:
    """The version and the folder of its own group and of each above it, whose limits all hold.

    A folder need not exist: a container may see only the root of its path.
    """
    with suppress(OSError):
        for line in text_of(_MEMBERSHIPS).splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or controller in controllers.split(","):
                # A joint mount such as `cpu,cpuacct` has a link under each of its names.
                version, mount = (1, f"{_CGROUPS}/{controller}") if controllers else (2, _CGROUPS)
                names = path.rstrip("/").split("/")
                for depth in range(len(names)):
                    yield version, f"{mount}{'/'.join(names[: depth + 1])}"


def text_of(path: str) -> str:
    with open(path, "rb", buffering=0) as file:
        return file.read().decode(errors="surrogateescape")
