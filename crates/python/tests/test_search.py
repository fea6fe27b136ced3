"""Games with state, sides, scores, loops and huge piles."""

import pickle
import signal
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import heapbase

GAMES = Path(__file__).resolve().parents[3] / "games"
FIBONACCI, SIDES, ENDS = (GAMES / f"{name}.game" for name in ["fibonacci-nim", "sides", "ends"])


def test_huge_piles():
    assert heapbase.solve(GAMES / "divide.game", [10**18]).grundy == 3
    assert heapbase.solve(GAMES / "euclid.game", "832040 514229").outcome == "loss"
    top = 2**63 - 1
    assert [move.to for move in heapbase.solve("nim", [top, 2**62], play="normal").winning] == [
        (2**62, 2**62)
    ]
    with pytest.raises(heapbase.PositionError, match="too large"):
        heapbase.solve("nim", [top + 1])


def test_state_is_given_told_and_carried():
    solution = heapbase.solve(FIBONACCI, [12], state={"Limit": 4})
    assert solution == heapbase.solve(FIBONACCI, [12], state="limit=4") != heapbase.solve(FIBONACCI, [13])
    best = solution.winning[0]
    assert (solution.state, best.to, best.state, solution.method) == (
        {"limit": 4},
        (11,),
        {"limit": 2},
        "search",
    )
    assert not heapbase.solve(FIBONACCI, best.to).win and heapbase.solve(FIBONACCI, tuple(best.to)).win
    assert heapbase.solve(FIBONACCI, best.to, state={"limit": 3}).win
    copy = pickle.loads(pickle.dumps(solution))
    assert (copy.position.state, copy.moves, copy.moves[0].to.state) == (
        solution.state,
        solution.moves,
        best.state,
    )


def test_sides_and_scores():
    assert [heapbase.solve(GAMES / "any-set.game", piles).class_ for piles in [[3, 3], [4, 4, 1]]] == [
        "P",
        "L",
    ]
    right = heapbase.solve(SIDES, [14], turn="right")
    assert (right.class_, right.turn, right.winning[0].turn) == (None, "right", "left")
    scored = [heapbase.solve(ENDS, row) for row in [[3, 9, 1, 2], [1, 4, 2], [2, 2]]]
    assert [(each.outcome, each.lead) for each in scored] == [("win", 7), ("loss", -1), ("draw", 0)]
    assert pickle.loads(pickle.dumps(scored[1])).lead == -1 and scored[0].winning[0].score == 2


def test_each_choice_of_parameters_is_a_game():
    game = heapbase.Game("upto", rules="parameters: most = 2\na -> a - k for k in 1..most")
    assert [heapbase.solve(game, [7], set=given).grundy for given in [None, {"most": 4}, "most=5"]] == [
        1,
        2,
        1,
    ]
    heapbase.generate(game, 1, 9, set={"most": 4})
    assert heapbase.Folder().probe(game, [7], set={"most": 4}).grundy == 2
    with pytest.raises(heapbase.NotCoveredError):
        heapbase.Folder().probe(game, [7])


@pytest.mark.parametrize(
    ("game", "options", "error", "fault"),
    [
        (FIBONACCI, {"state": {"passes": 1}}, heapbase.PositionError, "no state named"),
        (FIBONACCI, {"state": {"limit": 1.5}}, heapbase.RequestError, "1.5 is not an integer"),
        (FIBONACCI, {"state": {"limit": 1, "LIMIT": 2}}, heapbase.RequestError, "twice"),
        (FIBONACCI, {"state": [4]}, TypeError, "dict"),
        (FIBONACCI, {"turn": "right"}, heapbase.PositionError, "no side to move"),
        (FIBONACCI, {"set": {"s": 1}}, heapbase.RequestError, "parameter"),
        (FIBONACCI, {"seconds": 0}, heapbase.RequestError, "seconds"),
        (SIDES, {"turn": "up"}, heapbase.RequestError, "left, right"),
        (SIDES, {"metric": "grundy"}, heapbase.RequestError, "Grundy"),
        (ENDS, {"metric": "genus"}, heapbase.RequestError, "score"),
        ("nim", {"set": {"s": 1}}, heapbase.RequestError, "parameters"),
    ],
)
def test_options_that_make_no_sense(game, options, error, fault):
    with pytest.raises(error, match=fault):
        heapbase.solve(game, [5], **options)


def test_many_positions_share_the_work():
    values = heapbase.solve_many(FIBONACCI, np.arange(2, 40).reshape(-1, 1))
    assert [heap for heap, value in enumerate(values, 2) if not value.win] == [2, 3, 5, 8, 13, 21, 34]
    calls = []
    game = heapbase.Game(
        "g", moves=lambda piles: calls.append(piles) or [(a - 1,) for a in piles if a], order="tuple"
    )
    assert [value.win for value in heapbase.solve_many(game, [[50], [49], [48]])] == [False, True, False]
    assert len(calls) < 2 * 51
    for game, bad in [(FIBONACCI, [-1]), ("wythoff", [1, 2, 3])]:
        with pytest.raises(heapbase.PositionError, match=r"^row 1: ") as raised:
            heapbase.solve_many(game, [[1], bad])
        assert raised.value.index == 1


def merges(piles):
    for i, a in enumerate(piles):
        rest = (*piles[:i], *piles[i + 1 :])
        yield (a - 1, *rest)
        yield from ((*rest[:j], a + b, *rest[j + 1 :]) for j, b in enumerate(rest))


def put_or_take(piles):
    return [(a + sign * int(a**0.5) ** 2,) for a in piles for sign in (-1, 1)]


def test_a_function_may_merge_grow_and_loop():
    merge, loopy = heapbase.Game("merge", moves=merges), heapbase.Game("loopy", moves=put_or_take)
    assert [heapbase.solve(merge, piles).grundy for piles in [[1, 1, 1], [2, 3], [2, 3, 4]]] == [0, 0, 1]
    assert [heapbase.solve(loopy, [heap]).outcome for heap in [2, 5, 11]] == ["draw", "loss", "win"]
    halves = heapbase.Game("halves", moves=lambda piles: [(a // 2,) for a in piles])
    assert heapbase.solve(halves, [2**62]).winning[0].to == (2**61,)


def knight(position):
    """A knight goes down towards the diagonal, on a board with no edge to the left."""
    x, y = position
    return [
        (x + dx, y + dy)
        for dx, dy in [(-2, 1), (1, -2), (-2, -1), (-1, -2)]
        if x + dx + y + dy >= 0 and y + dy >= 0
    ]


def test_a_position_may_be_any_tuple():
    @cache
    def grundy(position):
        return min(set(range(5)) - {grundy(child) for child in knight(position)})

    game = heapbase.Game("knight", moves=knight, order="tuple")
    solution = heapbase.solve(game, (-3, 12))
    assert (solution.grundy, {move.to for move in solution.moves}) == (
        grundy((-3, 12)),
        set(knight((-3, 12))),
    )
    table = heapbase.generate(game, reachable=(0, 9))
    assert all(value.grundy == grundy(position) for position, value in table) and (-2, 10) in table
    assert table.probe_batch([[-2, 10], [0, 9]]).grundy.tolist() == [grundy((-2, 10)), grundy((0, 9))]
    assert pickle.loads(pickle.dumps(table)).best_line((0, 9)) == table.best_line((0, 9)) != []
    table.check(deep=True)
    edited = heapbase.Game("knight", moves=lambda position: knight(position)[1:], order="tuple")
    with pytest.raises(heapbase.RequestError, match="have changed"):
        heapbase.Table(table.path, edited)
    with pytest.raises(heapbase.RequestError, match='order="tuple"'):
        heapbase.solve(heapbase.Game("debt", moves=lambda piles: [(a - 2,) for a in piles]), [9])


ENDLESS = heapbase.Game("up", rules="a -> a + 1")


def test_an_open_search_is_unknown(capfd):
    with pytest.raises(heapbase.UnknownError) as raised:
        heapbase.solve(ENDLESS, [1], seconds=0.3, progress=True)
    assert raised.value.code == "unknown" and "up: " in capfd.readouterr().err
    with pytest.raises(ZeroDivisionError):
        heapbase.solve(ENDLESS, [1], progress=lambda solved, positions: positions / solved)


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer's signal")
@pytest.mark.parametrize(
    "work",
    [
        lambda: heapbase.solve(ENDLESS, [1], seconds=600),
        lambda: heapbase.solve_many(ENDLESS, [[1]], seconds=600),
        lambda: heapbase.solve("kayles", [500], metric="genus", seconds=600),
        lambda: heapbase.generate(ENDLESS, reachable=[1], seconds=600),
        lambda: heapbase.prove(
            heapbase.Game("late", rules="a -> a - k if k < 3 or a = 3000000"), 4, seconds=600
        ),
        lambda: heapbase.quotient("octal:0.07", to_heap=99, seconds=600),
    ],
)
def test_ctrl_c_ends_work_of_unknown_length(work):
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.05)
            work()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


LOOP = heapbase.Game("loop", rules="a -> a - 1\na -> a + 1 if 1 < a < 5")


@pytest.mark.parametrize(
    ("game", "start", "metric", "columns"),
    [
        (FIBONACCI, [9, 3], None, ["pile1", "pile2", "limit", "outcome", "win", "grundy"]),
        (SIDES, [9], None, ["pile1", "turn", "outcome", "win", "draw"]),
        (ENDS, [1, 4, 2, 2], None, ["pile1", "pile2", "pile3", "pile4", "outcome", "win", "draw", "lead"]),
        (LOOP, [5], "remoteness", ["pile1", "outcome", "win", "draw", "remoteness"]),
        (GAMES / "divide.game", [2**33 + 1], None, ["pile1", "outcome", "win", "grundy"]),
    ],
)
def test_a_search_s_table_goes_out_and_back(game, start, metric, columns):
    table = heapbase.generate(game, reachable=start, metric=metric)
    table.check(deep=True)
    pairs, frame = dict(table), table.to_pandas()
    assert len(pairs) == len(frame) == len(table) == table.count() and list(frame) == columns
    assert all(table.probe(position) == value for position, value in list(pairs.items())[:200])
    assert frame["outcome"].tolist() == [value.outcome for value in pairs.values()]
    assert game is not LOOP or frame["remoteness"][frame["draw"]].tolist() == [-1] * 4
    answers = frame[columns[columns.index("win") :]]
    for positions in [frame, table.to_numpy(), pd.DataFrame({"position": list(pairs)})]:
        assert pd.DataFrame(table.probe_batch(positions)).equals(answers)
    assert table.domain in table._repr_html_()


def test_state_in_a_batch():
    table = heapbase.generate(FIBONACCI, reachable=[20])
    left = [move.to for move in table.moves([20])]
    expected = [table.probe(position).grundy for position in left]
    assert table.probe_batch(left).grundy.tolist() == expected
    limits = [position.state["limit"] for position in left]
    assert table.probe_batch(np.array(left), state={"limit": limits}).grundy.tolist() == expected
    for state, fault in [({"limit": [2, 2.5]}, "row 1: limit is 2.5"), ({"limit": [2]}, "shape")]:
        with pytest.raises(heapbase.PositionError, match=fault):
            table.probe_batch([[11], [11]], state=state)


def test_a_huge_pile_in_a_batch_is_never_rounded():
    table, huge = heapbase.generate("kayles", 1, 200), 10**18 + 1
    expected = [table.probe([5, 1]).grundy, table.probe([huge]).grundy]
    assert expected[1] != table.probe([huge - 1]).grundy
    for positions in [
        [[5, 1], [huge, 0]],
        pd.DataFrame({"a": [5, huge], "b": [1, None]}),
        pd.DataFrame({"a": pd.array([5, huge], "Int64"), "b": pd.array([1, None], "Int64")}),
        pd.DataFrame({"a": ["5", str(huge)], "b": ["1", None]}),
    ]:
        assert table.probe_batch(positions).grundy.tolist() == expected
    with pytest.raises(heapbase.PositionError, match=r"^row 1: .*float"):
        table.probe_batch(np.array([[5], [huge]], float))


def test_a_lead_of_minus_one_is_no_hole_in_a_grid():
    game = heapbase.Game("fine", rules="play: score\na -> a - 1 score -1")
    assert heapbase.generate(game, reachable=[1, 1]).grid().tolist() == [[0, -1], [-1, 0]]
