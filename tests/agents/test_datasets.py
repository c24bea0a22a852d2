"""Games in Parquet files, and the training batches that come of them."""

import json
import os
import pickle
import tempfile
import tracemalloc
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

import cardagents
import cardenvs
from cardagents.cli import app
from tests.common.helpers import decks_of, sensible_move, windowed

pa = pytest.importorskip("pyarrow")
pq = pytest.importorskip("pyarrow.parquet")

GAME = cardenvs.load("schafkopf")
WITH_ROLLS = cardenvs.load("president", lead_after_out="random", rounds=2)
SAVED = Path(__file__).parents[1] / "saved" / "president.parquet"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "games.parquet"


def everything(dataset, size=64, seed=0, **keywords):
    batches = list(dataset.batches(size, seed, **keywords))
    assert all(len(batch) == size for batch in batches[:-1])
    names = [name for name, values in vars(batches[0]).items() if values is not None]
    return {name: np.concatenate([getattr(batch, name) for batch in batches]) for name in names}


def test_each_decision_comes_once_as_the_table_had_it(game, path):
    agents = ["heuristic", *["random"] * (game.num_players - 1)]
    dataset = cardagents.record(game, agents, 3, path, seed=0)
    assert (dataset.game, len(dataset)) == (game, 3)
    data, count = everything(dataset, 16, events=12, buffer=40), 0
    index = {key: n for n, key in enumerate(zip(data["row"], data["move"], strict=True))}
    for row in range(3):
        played, table = dataset.table(row), cardenvs.Table(game, 0, row=row)
        earned = [[] for _ in range(game.num_players)]
        for number, (_, seat, action) in enumerate(played.history):
            at = index[row, number]
            assert (data["seat"][at], data["action"][at]) == (table.player, action)
            assert seat or action == sensible_move(table)
            assert np.array_equal(data["observation"][at], table.observe(seat))
            assert np.array_equal(data["state"][at], table.state())
            assert np.array_equal(data["events"][at], windowed(table.events(seat), 12))
            assert np.flatnonzero(data["action_mask"][at]).tolist() == table.legal_actions()
            assert data["first"][at] == (not earned[seat])
            earned[seat].append((at, table.returns[seat] if earned[seat] else 0))
            table.play(action)
            count += 1
        assert table.done
        table.names = played.names
        assert (played.render(), decks_of(played)) == (table.render(), decks_of(table))
        for total, own in zip(table.returns, earned, strict=True):
            places, before = map(list, zip(*own, strict=True)) if own else ([], [])
            assert data["reward"][places] == pytest.approx(np.diff([*before, total]))
            assert data["return_to_go"][places] == pytest.approx(total - np.array(before))
            assert (data["episode_returns"][places] == total).all()
            assert data["terminated"][places].tolist() == [at == places[-1] for at in places]
    assert len(data["row"]) == count


def test_batches_are_shuffled_by_their_seed_and_hold_every_row_group(path):
    dataset = cardagents.record(cardenvs.load("leduc"), "random", 9000, path, seed=0)
    assert pq.ParquetFile(path).num_row_groups == 3
    one, same, other = (everything(dataset, 500, n, events=0, buffer=8000) for n in (0, 0, 1))
    assert "events" not in one
    assert np.array_equal(one["observation"], same["observation"])
    assert not np.array_equal(one["row"], other["row"])
    lengths = [len(moves) for moves in pq.read_table(path)["moves"].to_pylist()]
    assert np.bincount(one["row"]).tolist() == lengths
    assert len(set(one["row"][:500])) > 400
    last = pickle.loads(pickle.dumps(dataset)).table(-1)
    assert last.history == dataset.table(8999).history
    assert np.array_equal(
        last._history.decks, cardenvs.Table(dataset.game, 0, row=8999)._history.decks
    )


def with_row_groups(sizes, table, path):
    with pq.ParquetWriter(path, table.schema) as writer:
        for start, size in zip(np.cumsum([0, *sizes]), sizes, strict=False):
            writer.write_table(table.slice(start, size))
    return cardagents.Dataset(path)


@pytest.mark.parametrize("sizes", [[9000], [2000], [4500, 0, 50, 4450], [250] * 8])
def test_a_copy_is_shuffled_whatever_its_row_groups(path, sizes):
    cardagents.record(cardenvs.load("leduc"), "random", count := sum(sizes), path)
    dataset = with_row_groups(sizes, table := pq.read_table(path), path)
    starts = [next(dataset.batches(256, seed, buffer=1000, events=0)).row for seed in range(12)]
    assert set(np.concatenate(starts) * 4 // count) == {0, 1, 2, 3}
    data = everything(dataset, 4096, events=0, buffer=8000)
    in_order = np.lexsort((data["move"], data["row"]))
    moves = np.array(dataset.game.action_names)[data["action"][in_order]]
    assert moves.tolist() == [move for row in table["moves"].to_pylist() for move in row]


def test_a_long_row_group_keeps_its_rolls_and_says_why_it_needs_a_temporary_file(path, monkeypatch):
    small = everything(cardagents.Dataset(SAVED), events=0)
    table = pa.concat_tables([pq.read_table(SAVED)] * 257)
    dataset = with_row_groups([len(table)], table, path)
    assert sum(map(len, dataset.batches(4096, events=0))) == 257 * len(small["row"])
    monkeypatch.setattr(tempfile, "tempdir", str(path.parent / "none"))
    with pytest.raises(OSError, match="shuffled in a temporary file"):
        next(dataset.batches(1))
    assert next(cardagents.Dataset(SAVED).batches(1))


def test_by_default_it_records_other_deals_than_an_arena_tests_on(path):
    def deals():
        return {json.dumps(row) for row in pq.read_table(path)["deals"].to_pylist()}

    cardagents.record(GAME, "random", 50, path, cardagents.arena(GAME, "random", "random", 2).seed)
    tested = deals()
    cardagents.record(GAME, "random", 50, path)
    assert len(deals() - tested) == 50
    recorded = path.read_bytes()
    path.unlink()
    CliRunner().invoke(app, ["record", "schafkopf", "random", "--games=50", f"--out={path}"])
    assert path.read_bytes() == recorded


@pytest.mark.parametrize("in_one_row_group", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_memory_does_not_grow_with_the_file(path, in_one_row_group):
    def peak(games):
        dataset = cardagents.record(GAME, "heuristic", games, path)
        if in_one_row_group:
            dataset = with_row_groups([games], pq.read_table(path), path)
        tracemalloc.start()
        in_arrow = max(pa.total_allocated_bytes() for _ in dataset.batches(4096, 0))
        in_numpy = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return in_arrow + in_numpy

    peak(1)
    assert peak(40_000) < 1.1 * peak(10_000)
    assert path.stat().st_size < 200 * 10_000


def test_pandas_reads_it_and_a_filtered_copy_is_a_dataset(path):
    pandas = pytest.importorskip("pandas")
    dataset = cardagents.record(GAME, "heuristic", 200, path, seed=3)
    frame, table = pandas.read_parquet(path), dataset.table(17)
    row = frame.iloc[17]
    assert frame.attrs["seed"] == 3
    assert [deal.tolist() for deal in row.deals] == decks_of(table)
    assert row.moves.tolist() == [GAME.action_names[move.action] for move in table.history]
    assert row.points.tolist() == table.outcome["points"].tolist()
    assert row.agents.tolist() == ["heuristic"] * 4
    solos = frame[frame.contract.str[0] == "solo"].assign(mine=1)
    solos.to_parquet(path)
    assert len(filtered := cardagents.Dataset(path)) == len(solos) > 5
    assert len(everything(filtered)["row"]) == solos.moves.str.len().sum()
    with pytest.raises(ValueError, match="has changed since it was opened"):
        next(dataset.batches(1))
    frame[:0].to_parquet(path)
    assert list(cardagents.Dataset(path).batches(8)) == []


def test_a_long_row_group_is_read_once_for_tables_in_any_order(path, tmp_path, monkeypatch):
    from cardagents.rollouts import parquet, seeking

    original = cardagents.record(GAME, "heuristic", 50, tmp_path / "original.parquet")
    sources = np.arange(30_000) % 50
    pq.write_table(pq.read_table(original.path).take(sources), path, row_group_size=20_000)
    reads, usual = [], parquet.Shard.parts

    def counted(shard, group, size):
        reads.extend([group] * (shard.path == path))
        return usual(shard, group, size)

    def check(dataset, *rows):
        for row in rows:
            assert dataset.table(row).history == original.table(sources[row]).history

    monkeypatch.setattr(parquet.Shard, "parts", counted)
    check(dataset := cardagents.Dataset(path), 19_999, 0, 29_999, 511, 512, 20_000, 7777, 25_001)
    assert reads == [0, 1]
    assert len(pickle.dumps(dataset)) < 100_000
    monkeypatch.setattr(seeking, "_MOST_BYTES", 1)
    check(cardagents.Dataset(path), 19_999, 29_999, 28_000, 7777)
    assert reads[2:] == [0, 1, 0]
    pq.write_table(pq.read_table(original.path), path)
    with pytest.raises(ValueError, match="has changed since it was opened"):
        dataset.table(15_000)


def test_a_copy_that_polars_wrote_is_a_dataset_if_it_has_the_header(path):
    polars = pytest.importorskip("polars")
    frame, keys = polars.read_parquet(SAVED), polars.read_parquet_metadata(SAVED)
    expected = everything(cardagents.Dataset(SAVED))
    retyped = frame.with_row_index().with_columns(
        polars.col("moves").cast(polars.List(polars.Categorical)),
        polars.col("seats", "rolls").cast(polars.List(polars.Int64)),
        polars.col("returns").list.to_array(4),
    )
    for copy, kept in product([frame, retyped], [keys, {"PANDAS_ATTRS": keys["PANDAS_ATTRS"]}]):
        copy.write_parquet(path, metadata=kept)
        found = everything(cardagents.Dataset(path))
        assert all(np.array_equal(found[name], expected[name]) for name in expected)
    frame.write_parquet(path)
    with pytest.raises(ValueError, match="Polars writes it if it is given `metadata="):
        cardagents.Dataset(path)


def test_a_folder_of_shards_reads_as_one_file(tmp_path):
    whole, table = cardagents.Dataset(SAVED), pq.read_table(SAVED)
    (tmp_path / "c=1").mkdir()
    shards = {
        "a.parquet": table[:3],
        "b.parquet": table[:0],
        "b2": table[3:4],
        "c=1/0.pq": table[4:],
    }
    for name, rows in shards.items():
        pq.write_table(rows.drop_columns(["place"] * (name == "b2")), tmp_path / name)
    for stray in ("README.md", "_SUCCESS", "._a.parquet", ".draft.part"):
        (tmp_path / stray).write_text("PAR1" * (stray != "README.md"))
    dataset = pickle.loads(pickle.dumps(cardagents.Dataset(tmp_path)))
    assert (len(dataset), dataset.game) == (8, whole.game)
    for row in (0, 3, 2, 4, -1):
        assert dataset.table(row).history == whole.table(row).history
    found, expected = (
        sorted(zip(data["row"], data["move"], map(bytes, data["state"]), strict=True))
        for data in (everything(dataset, 16, buffer=200), everything(whole))
    )
    assert found == expected
    firsts = {next(dataset.batches(1, seed, buffer=1)).row[0] for seed in range(40)}
    assert firsts >= {0, 3, 7}


def test_a_folder_names_the_shard_that_is_at_fault(tmp_path):
    with pytest.raises(ValueError, match="there is no Parquet file in that folder"):
        cardagents.Dataset(tmp_path)
    pq.write_table(table := pq.read_table(SAVED), tmp_path / "a.parquet")
    for other, cause in [
        (with_header(table, rules={"rounds": 2}), "it has lead_after_out=.*a.parquet has"),
        (with_header(table, game="leduc", rules={}), "it has game='leduc-v0', and .*a.parquet"),
        (pa.table({"a": [1]}), "it is a Parquet file of another program"),
        (table.set_column(3, "seats", table["rolls"]), r"row 0: it has \d+ moves"),
    ]:
        pq.write_table(other, tmp_path / "b.parquet")
        with pytest.raises(ValueError, match=f"cannot use .*b.parquet: {cause}"):
            everything(cardagents.Dataset(tmp_path))
    (tmp_path / "b.parquet").write_bytes(b"")
    with pytest.raises(ValueError, match=r"b\.parquet: it is not a whole Parquet file"):
        cardagents.Dataset(tmp_path)


def test_a_file_of_format_1_opens_whole():
    dataset = cardagents.Dataset(SAVED)
    assert dataset.game == WITH_ROLLS
    returns = [dataset.table(row).returns.tolist() for row in range(len(dataset))]
    assert returns == pq.read_table(SAVED)["returns"].to_pylist()
    assert dataset.table(0).names[1] == "heuristic #1"


def first(change):
    return lambda values: [change(values[0]), *values[1:]]


DAMAGE = [
    ("moves", first(lambda _: "pass"), r"at moves\[0\], seat \d cannot play 'pass'"),
    ("moves", first(lambda _: "Zx9"), "'Zx9' in `moves` is no action of this game"),
    ("moves", first(lambda _: None), "`moves` has an empty entry"),
    ("moves", lambda _: None, "`moves` is empty"),
    ("moves", lambda moves: moves[:-1], r"it has \d+ moves, but \d+ in `seats`"),
    ("moves seats", lambda values: values[:-1], r"the game is not over after its \d+ moves"),
    ("moves seats", lambda values: [], "the game is not over after its 0 moves"),
    ("moves seats", lambda values: values + values[-1:], r"at moves\[\d+\], the game is over"),
    ("seats", first(lambda seat: seat + 1), r"seats\[0\] is \d, but seat \d is to act"),
    ("deals", lambda deals: deals[:1], "`deals` must have 2 entries, not 1"),
    ("deals", first(lambda deal: deal[1:]), "a deal must have the deck's 32 cards, not 31"),
    ("deals", first(lambda deal: ["A"] * 32), r"a deal has A 32 time\(s\), and the deck 4"),
    ("deals", first(first(lambda _: "a")), "'a' in `deals` is no card of this game"),
    ("deals", first(first(lambda _: None)), "None in `deals` is no card of this game"),
    ("deals", first(lambda _: None), "`deals` has an empty entry"),
    ("deals", first(lambda deal: deal[::-1]), r"at moves\[\d+\], |seats\[\d+\] is"),
    ("rolls", lambda rolls: [], "`rolls` must hold one possible outcome for each"),
    ("rolls", lambda rolls: [*rolls, 0], "`rolls` must hold one possible outcome for each"),
    ("rolls", first(lambda _: 127), "`rolls` must hold one possible outcome for each"),
    ("rolls", first(lambda _: -3), "`rolls` must hold one possible outcome for each"),
    ("returns", first(lambda _: float("nan")), "`returns` is not what its deals and moves lead to"),
    ("place", first(lambda place: place + 1), "`place` is not what its deals and moves lead to"),
    ("penalised", first(lambda _: "maybe"), "'maybe' in `penalised` is no penalised"),
    ("agents", lambda agents: agents[1:], "`agents` must have 4 entries, not 3"),
]


@pytest.mark.parametrize(("columns", "change", "cause"), DAMAGE)
def test_a_bad_row_is_named_with_its_cause(path, columns, change, cause):
    whole = pq.read_table(SAVED)
    rows = whole.to_pylist()
    rows[5] |= {name: change(rows[5][name]) for name in columns.split()}
    pq.write_table(pa.Table.from_pylist(rows, whole.schema), path, row_group_size=4)
    dataset = cardagents.Dataset(path)
    for use in (lambda: everything(dataset), lambda: dataset.table(5)):
        with pytest.raises(ValueError, match=f"cannot use .*games.parquet: row 5: ({cause})"):
            use()
    assert dataset.table(4).done
    assert dataset.table(6).done


def with_header(table, **changes):
    header = json.loads(table.schema.metadata[b"PANDAS_ATTRS"]) | changes
    return table.replace_schema_metadata({"PANDAS_ATTRS": json.dumps(header)})


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda t: pa.table({"a": [1]}), "a Parquet file of another program"),
        (lambda t: with_header(t, format=2), "it has format 2, .* upgrade cardenvs"),
        (lambda t: with_header(t, game="skat-v0"), "unknown game 'skat-v0'"),
        (lambda t: with_header(t, game=7), "7"),
        (lambda t: with_header(t, rules={"players": 99}), "'players' accepts"),
        (lambda t: with_header(t, rules=[]), "the rules in its header must be a JSON object"),
        (lambda t: t.replace_schema_metadata({"PANDAS_ATTRS": "{"}), "header is damaged"),
        (lambda t: t.drop_columns("moves"), "one column named 'moves'"),
        (lambda t: t.set_column(3, "seats", t["moves"]), "row 0: `seats` must be a list"),
        (lambda t: t.set_column(2, "moves", pa.array(range(8))), "row 0: `moves` must be a list"),
    ],
)
def test_a_foreign_file_is_refused_with_its_cause(path, change, cause):
    pq.write_table(change(pq.read_table(SAVED)), path)
    with pytest.raises(ValueError, match=f"cannot use .*games.parquet: .*{cause}"):
        everything(cardagents.Dataset(path))


def test_no_flipped_bit_or_cut_gives_wrong_data_or_a_strange_error(path):
    content, expected = SAVED.read_bytes(), everything(cardagents.Dataset(SAVED))
    rng, causes = np.random.default_rng(0), set()
    for place in rng.integers(len(content), size=300).tolist():
        flipped = bytes([content[place] ^ 1 << int(rng.integers(8))])
        path.write_bytes(content[:place] + (flipped + content[place + 1 :]) * (place % 10 > 0))
        try:
            found = everything(cardagents.Dataset(path))
        except ValueError as error:
            causes.add(str(error).removeprefix(f"cannot use {path}: ").partition(" (")[0])
            assert str(error).startswith("cannot use")  # noqa: PT017
        else:
            assert all(np.array_equal(found[name], expected[name]) for name in ("row", "action"))
    assert {"it is not a whole Parquet file", "it is damaged within rows 0 to 7"} <= causes


@pytest.mark.parametrize("error", [KeyboardInterrupt(), ConnectionError("the model is away")])
def test_it_is_written_whole_or_not_at_all(path, error):
    game, decisions = cardenvs.load("leduc"), 0

    def fails_late(observations, masks):
        nonlocal decisions
        if (decisions := decisions + len(masks)) > 25_000:
            raise error
        return np.ones(len(masks), int)

    cardagents.record(game, "random", 5, path)
    before = path.read_bytes()
    with pytest.raises(type(error)) as raised:
        cardagents.record(game, fails_late, 10_000, path)
    assert raised.value is error
    assert (path.read_bytes(), os.listdir(path.parent)) == (before, [path.name])


def test_an_agent_with_a_table_can_be_recorded(path):
    class Highest:
        def act(self, table):
            assert len(table.legal_actions()) > 1
            assert len(table.events(table.player)) > len(table.history)
            return table.legal_actions()[-1]

    one = cardagents.record(WITH_ROLLS, Highest(), 1, path, skip_forced=True).table(0)
    other = cardagents.record(WITH_ROLLS, lambda _, m: m.cumsum(1).argmax(1), 1, path).table(0)
    assert one.history == other.history


def test_bad_input_is_refused_before_the_work(path, tmp_path):
    GAME.table(0).save(saved := tmp_path / "game.json")
    dataset = cardagents.record(GAME, "random", 2, path)
    for call, error, cause in [
        (lambda: cardagents.record(GAME, "random", 0, path), ValueError, "games must be from 1"),
        (lambda: cardagents.record(GAME, ["random"] * 3, 1, path), ValueError, "a list of 4"),
        (lambda: cardagents.record("leduc", "random", 1, path), TypeError, "cardenvs.load"),
        (
            lambda: cardagents.record(GAME, "random", 10**8, saved),
            ValueError,
            "other than a dataset",
        ),
        (lambda: cardagents.record(GAME, "random", 10**8, tmp_path), ValueError, "is a folder"),
        (lambda: cardagents.record(GAME, "random", 10**8, tmp_path / "a/b"), OSError, "a/b"),
        (lambda: GAME.table(0).save_html(path), ValueError, "which this would overwrite"),
        (lambda: cardagents.Dataset(saved), ValueError, "not a whole Parquet file"),
        (lambda: cardagents.Dataset(tmp_path / "none"), FileNotFoundError, "none"),
        (lambda: dataset.table(2), IndexError, "has 2 games, so there is no row 2"),
        (lambda: dataset.batches(0), ValueError, "size must be at least 1"),
        (lambda: dataset.batches(1, buffer=10**12), MemoryError, "a buffer of"),
    ]:
        with pytest.raises(error, match=cause):
            call()


def test_the_command_writes_the_same_file_and_never_over_an_unnamed_one(path, monkeypatch):
    monkeypatch.chdir(path.parent)
    cardagents.record(cardenvs.load("leduc", ranks=4), ["random", "heuristic"], 9, path, 2)
    words = ["record", "leduc", "random", "heuristic", "--games=9", "--seed=2", "--rule=ranks=4"]
    for name, more in [("leduc", []), ("leduc-2", []), ("own", ["--out=own.parquet"])]:
        said = CliRunner().invoke(app, words + more).stdout
        assert said.startswith(f"Wrote 9 games of leduc-v0 to {name}.parquet")
        assert Path(f"{name}.parquet").read_bytes() == path.read_bytes()
