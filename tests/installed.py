"""The main job of an installed package. Run it as a script, from outside the checkout."""

import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import cardagents
import cardenvs

assert Path(sys.prefix) in Path(cardenvs.__file__).parents, "this is not an installed copy"
assert all(files(package).joinpath("py.typed").is_file() for package in (cardenvs, cardagents))
for name in ("schafkopf", "president", "shithead", "durak"):
    cardagents.make("pretrained", cardenvs.load(name))
    cardagents.make("pretrained-v1", cardenvs.load(name))
for name in ("schafkopf", "president", "shithead", "durak", "dalmuti", "tichu", "maumau", "leduc"):
    cardagents.make("pretrained-v2", cardenvs.load(name))
for name in ("durak", "dalmuti", "maumau"):
    assert cardenvs.load(name).table(0).picture().svg()

assert files("cardagents.serving").joinpath("web", "play.js").is_file()

command = Path(sys.executable).with_name("cardenvs")
arena = "arena shithead pretrained heuristic --deals 500 --save kept --keep 1"
subprocess.run([command, *arena.split()], check=True)
(saved,) = Path("kept").iterdir()
subprocess.run([command, "replay", saved, "--html", "game.html"], check=True)
cardenvs.replay(saved, moves=2).save_html("opening.html", analyse="heuristic")
assert "<svg" in Path("game.html").read_text(encoding="utf-8")
assert cardenvs.replay(saved).picture().array().any()

for needs_an_extra, extra in [
    ("train president", "train"),
    (f"{arena} --ray local", "ray"),
    ("serve leduc", "serve"),
]:
    refused = subprocess.run([command, *needs_an_extra.split()], capture_output=True, text=True)
    assert f"install the extra cardenvs[{extra}]" in refused.stderr
