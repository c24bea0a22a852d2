"""A container's CPU quota limits the threads."""

import os

import pytest

from cardenvs.support import cgroups
from cardenvs.support.threads import usable_cores


def version_1(folder, quota):
    return {f"{folder}/cpu.cfs_quota_us": quota, f"{folder}/cpu.cfs_period_us": 50_000}


@pytest.mark.parametrize(
    ("memberships", "files", "cores"),
    [
        ("0::/", {"cpu.max": "200000 100000"}, 2),
        ("0::/", {"cpu.max": "250000 100000"}, 3),
        ("0::/", {"cpu.max": "1000 100000"}, 1),
        ("0::/", {"cpu.max": "max 100000"}, 64),
        ("0::/", {"cpu.max": "9900000 100000"}, 64),
        ("0::/a/b", {"a/cpu.max": "300000 100000", "a/b/cpu.max": "max 100000"}, 3),
        ("0::/a/b", {"a/cpu.max": "800000 100000", "a/b/cpu.max": "400000 100000"}, 4),
        ("0::/a", {"b/cpu.max": "100000 100000"}, 64),
        ("3:cpu,cpuacct:/docker/abc\n0::/", version_1("cpu", 200_000), 4),
        ("3:cpu:/a/b", version_1("cpu/a", 100_000) | version_1("cpu/a/b", -1), 2),
        ("4:cpuset:/a\n3:cpu:/", version_1("cpu/a", 100_000) | version_1("cpu", -1), 64),
        (None, {}, 64),
    ],
)
def test_the_smallest_quota_above_the_process_counts(
    memberships, files, cores, tmp_path, monkeypatch
):
    for name, content in (files | ({"own": memberships} if memberships else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content}\n")
    monkeypatch.setattr(cgroups, "_MEMBERSHIPS", tmp_path / "own")
    monkeypatch.setattr(cgroups, "_CGROUPS", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: range(64), raising=False)
    assert usable_cores() == cores
