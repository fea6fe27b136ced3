"""Games of one's own, and the tables that are no plain box."""

import math
import signal
import threading
import time
from pathlib import Path

import pytest

import heapbase

KAYLES = "a -> k - 1, a - k\na -> k - 1, a - k - 1"


def kayles(piles):
    for i, heap in enumerate(piles):
        for take in (1, 2):
            for left in range(heap - take + 1):
                yield (*piles[:i], left, *piles[i + 1 :], heap - take - left)


def squares(piles):
    return [
        (*piles[:i], a - k * k, *piles[i + 1 :])
        for i, a in enumerate(piles)
        for k in range(1, math.isqrt(a) + 1)
    ]


def slides(piles):
    for i, a in enumerate(piles):
        if a:
            yield (*piles[:i], a - 1, *[b + 1 for b in piles[i + 1 : i + 2]], *piles[i + 2 :])


@pytest.mark.parametrize("metric", [None, "remoteness"])
@pytest.mark.parametrize(
    ("rules", "moves", "order", "domain", "position"),
    [
        ("a -> a - k^2", squares, "heaps", {"piles": 2, "height": 20}, (5, 17)),
        ("a -> a - k^2", squares, "heaps", {"under": [30, 4, 2]}, (2, 0, 17)),
        ("a -> a - k^2", squares, "heaps", {"total": 12}, (4, 7)),
        (KAYLES, kayles, "heaps", {"total": 12}, (4, 7)),
        (
            "piles: line\na, b -> a - 1, b + 1\na -> a - 1 if index = length",
            slides,
            "line",
            {"total": 5, "piles": 3},
            (2, 0, 3),
        ),
    ],
)
def test_a_function_gives_what_its_rules_give(rules, moves, order, domain, position, metric):
    games = [heapbase.Game("text", rules=rules), heapbase.Game("code", moves=moves, order=order)]
    text, code = (heapbase.generate(game, **domain, metric=metric) for game in games)
    assert dict(text) == dict(code) and code.metric == (metric or "grundy")
    assert text.moves(position) == code.moves(position) != []
    assert text.best_line(position) == code.best_line(position)
    for table in [text, code, heapbase.Table(text.path), heapbase.Table(code.path, games[1])]:
        table.check(deep=True)
    for game in games:
        assert heapbase.Folder().find(game, position).best_move(position) == text.best_move(position)
    assert heapbase.solve(games[0], position, metric=metric) == text.probe(position)


def test_an_edited_game_never_answers_from_an_old_table():
    table = heapbase.generate(heapbase.Game("g", moves=squares), 1, 20)
    with pytest.raises(heapbase.RequestError, match="values but not rules"):
        heapbase.Table(table.path).moves([3])
    edited = heapbase.Game("g", moves=lambda piles: squares(piles)[:1])
    with pytest.raises(heapbase.RequestError, match="have changed"):
        heapbase.Folder().probe(edited, [3])
    assert (table.probe([4]).win, heapbase.solve(edited, [4]).win) == (True, False)

    file = Path("mine.game")
    file.write_text("a -> a - k")
    assert (
        heapbase.generate(file, 2, 5).probe([4]).grundy
        == heapbase.Folder().probe("mine.game", [4]).grundy
        == 4
    )
    file.write_text("a -> a - 1")
    with pytest.raises(heapbase.NotCoveredError):
        heapbase.Folder().probe(file, [4])


def test_a_proof_finds_what_the_fingerprint_misses():
    asked, stuck = set(), []

    def moves(piles):
        asked.add(piles)
        return [] if piles in stuck or not piles else [(piles[0] - 1,)]

    game = heapbase.Game("g", moves=moves)
    path = heapbase.generate(game, 1, 9000).path
    asked.clear()
    table = heapbase.Table(path, game)
    stuck.append(next((heap,) for heap in range(1, 9000, 2) if (heap,) not in asked))
    with pytest.raises(heapbase.BadTableError, match=f"position {stuck[0][0]} is stored as"):
        table.check(deep=True)


class MineError(Exception):
    pass


@pytest.mark.parametrize("exception", [MineError("mine"), KeyboardInterrupt()])
def test_exceptions_come_through_as_they_are(exception):
    bad, threads = [(7, 3)], set()

    def moves(piles):
        threads.add(threading.get_ident())
        if piles in bad:
            raise exception
        return squares(piles)

    def raises(call):
        with pytest.raises(type(exception)) as raised:
            call()
        return raised.value is exception and raised.traceback[-1].name == "moves"

    game = heapbase.Game("g", moves=moves)
    assert raises(lambda: heapbase.generate(game, 2, 9)) and raises(lambda: heapbase.solve(game, [8, 3]))
    assert heapbase.Folder().tables == []
    bad.clear()
    table = heapbase.generate(game, 2, 9)
    bad.append((7, 3))
    for call in [table.moves, table.best_move, table.best_line, lambda _: table.check(deep=True)]:
        assert raises(lambda call=call: call([7, 3]))
    assert threads == {threading.get_ident()}


def test_an_exception_late_in_a_run_leaves_no_table():
    calls = iter(range(20_000, -1, -1))
    game = heapbase.Game("g", moves=lambda piles: [(piles[0] - 1,)] if 1 / next(calls, 0) and piles else [])
    with pytest.raises(ZeroDivisionError):
        heapbase.generate(game, 1, 30_000)
    assert heapbase.Folder().tables == []


@pytest.mark.parametrize(
    ("moves", "error", "fault"),
    [
        (lambda piles: None, TypeError, r"moves\(\(\)\) gave None"),
        (lambda piles: [a - 1 for a in piles], TypeError, "gave 0, but must give positions"),
        (lambda piles: [(a - 2,) for a in piles], heapbase.RequestError, r"moves\(\(1,\)\).*-1 is negative"),
        (lambda piles: [(a + 1,) for a in piles], heapbase.RequestError, "contract"),
    ],
)
def test_a_bad_function_is_told_its_fault(moves, error, fault):
    with pytest.raises(error, match=fault):
        heapbase.generate(heapbase.Game("g", moves=moves), 1, 5)


def test_bad_games():
    with pytest.raises(heapbase.RequestError, match=r"a -> a -"):
        heapbase.Game("g", rules="a -> a -")
    with pytest.raises(TypeError, match="either"):
        heapbase.Game("g")
    with pytest.raises(heapbase.FileError):
        heapbase.generate(Path("missing.game"), 1, 5)


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer's signal")
@pytest.mark.parametrize("work", ["function", "line", "proof"])
def test_ctrl_c_ends_long_work(work):
    """Each call would otherwise run for many minutes."""
    stuck = heapbase.Game("g", moves=lambda piles: time.sleep(600))
    sums, tall = (
        heapbase.generate("subtract:1-1000", 1, 4000, metric="grundy"),
        heapbase.generate("nim", 1, 300_000),
    )
    calls = {
        "function": lambda: heapbase.generate(stuck, 1, 5),
        "line": lambda: sums.best_line([10**9]),
        "proof": lambda: tall.check(deep=True),
    }
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.05)
            calls[work]()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


def test_domains_hold_what_the_box_holds(nim):
    for domain, positions in [({"under": "9 3 1"}, 58), ({"total": 6, "piles": 3}, 23)]:
        table = heapbase.generate("nim", **domain)
        assert len(table) == table.positions == positions
        assert all(nim.probe(piles) == value for piles, value in table)
    with pytest.warns(UserWarning, match="cuts off"):
        table.select(total=6)
    assert table.count(total=6, piles=3) == 3
    with pytest.raises(TypeError, match="either"):
        heapbase.generate("nim", under=[1], total=3)


def test_sums_and_solve():
    heaps = heapbase.generate("kayles", 1, 200)
    assert heaps.probe_batch([[100, 37, 12], [10**9, 0, 0]]).grundy.tolist() == [4, 1]
    assert (heaps.period, heapbase.generate("kayles", 1, 50).period) == ((71, 12), None)
    with pytest.raises(heapbase.PositionError, match="negative"):
        heaps.probe_batch([[-1]])
    solution = heapbase.solve("kayles", [100, 37, 12], folder="none")
    assert solution == heaps.probe([100, 37, 12]) and solution.method != "table"
    assert solution.winning == [move for move in heaps.moves([100, 37, 12]) if move.win] != []
    assert not Path("none").exists()
    with pytest.raises(heapbase.RequestError):
        heapbase.solve("chomp", "60x60")


def test_compressed_tables_and_diagrams(waldo, capsys):
    plain = heapbase.generate("nim", 3, 100)
    small = heapbase.compress(plain.path, "small.hbt", progress=True)
    assert small.path.stat().st_size < plain.path.stat().st_size and "100%" in capsys.readouterr().err
    assert (small.to_numpy() == plain.to_numpy()).all()
    assert list(heapbase.generate("waldo", 7, 7, compress=True, memory="1 GB")) == list(waldo)
    huge = heapbase.generate("waldo", 40, 40, metric="outcome")
    assert huge and huge.positions == math.comb(80, 40) == huge.count(outcome="win") + huge.count(
        outcome="loss"
    )
    assert f"{huge.positions:,}" in repr(huge) and next(iter(huge))[0] == ()
    assert huge.to_numpy(total=5)["win"].tolist() == waldo.to_numpy(total=5)["win"].tolist()
    with pytest.raises(OverflowError, match="positions"):
        len(huge)
    with pytest.raises(heapbase.RequestError, match="no room"):
        huge.to_numpy()
    with pytest.raises(heapbase.RequestError, match="memory"):
        heapbase.generate("waldo", 14, 14, memory=1000)
