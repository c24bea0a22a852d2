import json

import pytest

import cardenvs
from cardenvs.saved import json_file
from tests.catalog import name_of
from tests.common.helpers import check, positions


@pytest.fixture
def path(tmp_path):
    return tmp_path / "game.json"


def test_a_saved_table_comes_back_and_carries_on_identically(game):
    check("saved_games", game)


def test_a_seed_from_entropy_is_saved(default_game, path):
    (table := default_game.table()).save(path)
    assert cardenvs.replay(path)._seed == table._seed


def test_the_file_has_everything_by_name(default_game, path):
    *_, table = positions(default_game.table(3))
    table.names, table.note = [f"Käthe {n}" for n in range(default_game.num_players)], "a\nb"
    table.save(path)
    record = json.loads(path.read_bytes())
    assert (record["format"], record["game"], record["seed"]) == (1, default_game.id, 3)
    assert cardenvs.load(record["game"], **record["rules"]) == default_game
    assert sorted(record["deals"][0]) == sorted(default_game.deck)
    assert record["actions"] == [default_game.action_names[move.action] for move in table.history]
    early = cardenvs.replay(path, moves=2)
    assert (early.history, early.names, early.note) == (table.history[:2], table.names, "a\nb")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_typed_game_needs_little_and_is_read_leniently(default_game, path, encoding):
    table = default_game.table(deals=[default_game.deck])
    for _ in range(3):
        table.play(table.legal_actions()[0])
    record = {
        "game": name_of(default_game.id),
        "deals": [" | ".join(default_game.deck).lower()],
        "actions": [f" {default_game.action_names[m.action].swapcase()}" for m in table.history],
    }
    path.write_text(json.dumps(record, indent=1), encoding, newline="\r\n")
    assert cardenvs.replay(path).render() == table.render()


def test_a_wrong_move_is_named_with_its_cause(default_game, path):
    table = default_game.table(0)
    for _ in range(3):
        table.play(table.legal_actions()[0])
    table.save(path)
    record, names = json.loads(path.read_bytes()), default_game.action_names
    illegal = next(name for n, name in enumerate(names) if n not in table.legal_actions())
    for action, cause in [
        (illegal, f"seat {table.player} cannot play '{illegal}'.*; legal: "),
        ("dance", "seat .* 'dance', which is no action"),
        (4, "an action goes by its name"),
    ]:
        path.write_text(json.dumps(record | {"actions": [*record["actions"], action]}))
        with pytest.raises(ValueError, match=f"game.json: move 4: {cause}"):
            cardenvs.replay(path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "not valid JSON at line 1"),
        ('{"game": "GAME",\n}', "not valid JSON at line [12]"),
        ("[" * 100_000, "nested too deeply"),
        ("[]", "a JSON object"),
        ('{"game": null}', "unknown game None"),
        ('{"game": "skat"}', "unknown game 'skat'"),
        ('{"game": "GAME", "format": 2, "new": 1}', "has format 2"),
        ('{"game": "GAME", "moves": []}', "unknown key 'moves'; the keys are"),
        ('{"game": "GAME", "seed": 1, "seed": 2}', "'seed' stands twice"),
        ('{"game": "GAME", "seed": "1"}', '"seed" must be a whole number'),
        ('{"game": "GAME", "seed": -1}', "seed must be at least 0"),
        ('{"game": "GAME", "row": 99999999999999999999}', "row must be from 0"),
        ('{"game": "GAME", "rules": {"rounds": -1}}', "option 'rounds' accepts"),
        ('{"game": "GAME", "deals": ["A", "B"]}', r"deals\[0\] must hold a round's whole deck"),
        ('{"game": "GAME", "deals": ["A B"]}', r"deals\[0\] must order .* missing"),
        ('{"game": "GAME", "deals": ["? ?"]}', r"deals\[0\] must have \d+ cards, not 2"),
        ('{"game": "GAME", "rolls": {"1": 0}}', "names the move '1'"),
        ('{"game": "GAME", "names": ["one"]}', "one for each"),
        ('{"game": "GAME", "note": "\\u001b[2J"}', "no control characters"),
        ('{"game": "GAME", "note": "\udcfc"}', "not text in UTF-8"),
    ],
    ids=lambda text: ascii(text[:40]),
)
def test_a_wrong_file_is_refused_with_its_cause(default_game, path, content, cause):
    path.write_text(content.replace("GAME", default_game.id), errors="surrogateescape")
    with pytest.raises(ValueError, match=f"game.json: .*{cause}"):
        cardenvs.replay(path)


def test_what_is_too_large_is_neither_read_nor_written(default_game, path, monkeypatch):
    default_game.table(0).save(path)
    before = path.read_bytes()
    monkeypatch.setattr(json_file, "MAX_BYTES", 50)
    with pytest.raises(ValueError, match="too large for a saved game"):
        cardenvs.replay(path)
    with pytest.raises(ValueError, match="too long to save"):
        default_game.table(1).save(path)
    assert path.read_bytes() == before
