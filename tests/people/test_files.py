"""Saving keeps what was at the path, and a bad path is named before the work."""

import os
import signal
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pytest

import cardagents
import cardenvs
import cardenvs.testing
from tests.agents.test_cli import run

TABLE = cardenvs.load("schafkopf").table(0)
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX's modes and pipes")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@posix
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_file_keeps_its_mode_and_a_link_stays_a_link(mode, tmp_path):
    (path := tmp_path / "game.json").touch()
    path.chmod(mode)
    (link := tmp_path / "link.json").symlink_to(path)
    TABLE.save(link)
    assert link.is_symlink()
    assert stat.S_IMODE(path.stat().st_mode) == mode
    assert cardenvs.replay(path).render() == TABLE.render()


def test_a_read_only_file_is_left_alone(tmp_path):
    (path := tmp_path / "game.json").write_text("mine")
    path.chmod(0o444)
    with pytest.raises(PermissionError, match=r"read-only: .*game.json"):
        TABLE.save(path)
    assert (path.read_text(), os.listdir()) == ("mine", ["game.json"])


@posix
def test_a_pipe_is_written_to(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor() as pool:
        read = pool.submit(pipe.read_bytes)
        TABLE.save(pipe)
    TABLE.save(plain := tmp_path / "plain")
    assert pipe.is_fifo()
    assert read.result() == plain.read_bytes()


@posix
def test_the_longest_name_will_do():
    TABLE.save(name := "n" * 250 + ".json")
    assert os.listdir() == [name]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_page_or_a_sheet_never_replaces_a_saved_game(encoding, tmp_path):
    TABLE.save("a.json")
    (other := tmp_path / "b.json").write_text((tmp_path / "a.json").read_text(), encoding)
    before = other.read_bytes()
    for command in (
        "replay a.json --html b.json",
        "league schafkopf random heuristic --csv b.json",
    ):
        outcome = run(command)
        assert outcome.exit_code == 2
        assert "would overwrite" in outcome.stderr
    with pytest.raises(ValueError, match="would overwrite"):
        TABLE.save_html(other)
    assert other.read_bytes() == before
    assert [run("replay a.json --html page.html").exit_code for _ in range(2)] == [0, 0]


SAVED = Path(__file__).parents[1] / "saved"
STRANGERS = [
    *((SAVED / name).read_bytes() for name in ("president.parquet", "policy.safetensors")),
    *((SAVED / name).read_bytes() for name in ("heads.safetensors", "leduc.onnx")),
    "Nord;Ost;Süd;West\n20;20;-20;-20\n".encode("utf-16"),
    b"Anna,Ben,Cem,Dora\n20,20,-20,-20\n",
    b"PK\3\4 a spreadsheet",
    b"<!doctype html><title>My homepage</title>",
    b'{"format": 1, "game": "leduc-v0", "deals": 10, "seed": 0}',
    b'{"game": "leduc", "actions": ["call", and a slip of the pen',
]


def test_a_file_is_replaced_by_its_own_kind_alone(tmp_path):
    league = cardagents.league(TABLE.game, ["random", "heuristic"], 2)
    writers = [TABLE.save, TABLE.save_html, TABLE.picture().save, league.save_csv]
    writers.append(partial(cardenvs.testing.write_golden, TABLE.game))
    path, own = tmp_path / "any.svg", []
    for write in writers:
        path.write_bytes(b"")
        write(path)
        write(path)
        own.append(path.read_bytes())
    for write, its_own in zip(writers, own, strict=True):
        for content in {*STRANGERS, *own} - {its_own}:
            path.write_bytes(content)
            with pytest.raises(ValueError, match=r"any.svg holds something .* would overwrite"):
                write(path)
            assert path.read_bytes() == content


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "own"),
    [
        ("record leduc random --games 2 --out a.png", STRANGERS[0]),
        ("solve leduc --iterations 1 --out a.png", STRANGERS[1]),
        ("league leduc random heuristic --deals 2 --heatmap a.png", None),
        (f"replay {SAVED / 'schafkopf.json'} --html a.png", None),
    ],
    ids=["record", "solve", "heatmap", "replay"],
)
def test_so_is_a_commands_output(command, own, tmp_path):
    pytest.importorskip("pyarrow")
    assert [run(command).exit_code for _ in range(2)] == [0, 0]
    for content in {*STRANGERS} - {own}:
        (tmp_path / "a.png").write_bytes(content)
        assert "would overwrite" in run(command).stderr
        assert (tmp_path / "a.png").read_bytes() == content


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("league schafkopf random heuristic --csv kept.png", "read-only"),
        ("league schafkopf random heuristic --heatmap kept.png", "read-only"),
        ("league schafkopf random heuristic --csv nowhere/a.csv", "no folder"),
        (f"league schafkopf random heuristic --csv {'n' * 300}", "too long"),
        ("league schafkopf random heuristic --csv a.png --heatmap a.png", "both name"),
        ("arena schafkopf random random --save kept.png", "kept.png"),
    ],
)
def test_an_output_is_checked_before_the_run(command, cause, tmp_path, monkeypatch):
    (tmp_path / "kept.png").touch(0o444)
    for name in ("arena", "league"):
        monkeypatch.setattr(cardagents, name, lambda *a, **k: pytest.fail("the run began"))
    outcome = run(command)
    assert outcome.exit_code == 2
    assert cause in outcome.stderr


@posix
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_to_end_leaves_the_old_file_and_no_draft(name, tmp_path):
    TABLE.save(path := tmp_path / "a.json")
    before, code = path.read_bytes(), "import os, signal, cardenvs\n"
    code += f"signal.signal(signal.{name}, signal.SIG_DFL)\n"
    code += f"os.fsync = lambda file: signal.raise_signal(signal.{name})\n"
    code += "cardenvs.load('schafkopf').table(1).save('a.json')"
    assert subprocess.run([sys.executable, "-c", code]).returncode == -signal.Signals[name]
    assert (os.listdir(), path.read_bytes()) == (["a.json"], before)


def test_saving_leaves_the_signals_as_they_were():
    before = signal.getsignal(signal.SIGTERM)
    TABLE.save("a.json")
    assert signal.getsignal(signal.SIGTERM) is before
