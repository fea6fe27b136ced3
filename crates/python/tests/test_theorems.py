"""Proofs, quotients, the genus, and the filters that ask about a pattern."""

import itertools
import pickle
from pathlib import Path

import pytest

import heapbase

GAMES = Path(__file__).resolve().parents[3] / "games"


@pytest.fixture(scope="module")
def wythoff(tmp_path_factory):
    return heapbase.prove("wythoff", 2, folder=tmp_path_factory.mktemp("proof"))


def test_a_proof_is_a_table_with_no_bound(wythoff):
    assert wythoff.theorem == {"numeration": "fibonacci", "states": 8}
    assert (wythoff.piles, wythoff.height, wythoff.positions) == (2, None, None)
    assert "infinitely many" in wythoff._repr_html_() and "positions" not in repr(wythoff)
    assert wythoff.count(outcome="loss", max=10**18) == 381_966_011_250_105_153
    assert [piles for piles, _ in itertools.islice(wythoff.select(outcome="loss"), 3)] == [(), (2, 1), (5, 3)]
    dense = heapbase.generate("wythoff", 2, 30, metric="outcome")
    assert (wythoff.grid(30) == dense.grid()).all() and dict(wythoff.select(max=30)) == dict(dense)
    assert not wythoff.probe(pickle.loads(pickle.dumps(wythoff)).best_move([10**18, 10**17]).to).win
    assert "digraph" in wythoff.describe("dot") and wythoff.describe() != wythoff.describe("walnut")
    wythoff.check(deep=True)
    with pytest.raises(OverflowError, match="no end"):
        list(wythoff)
    for endless in [wythoff.count, wythoff.to_numpy, dense.describe]:
        with pytest.raises(heapbase.RequestError):
            endless()


def test_a_conjecture_is_proved_refuted_or_tested():
    assert (
        heapbase.prove("nim", 3, play="normal", losses="xor(a, b, c) = 0").probe([2**62, 2**62]).win is False
    )
    with pytest.raises(heapbase.RefutedError) as refuted:
        heapbase.prove("nim", 2, play="misere", losses="a = b")
    error = pickle.loads(pickle.dumps(refuted.value))
    assert (error.code, sum(error.counterexample), error.outcome) == ("refuted", 0, "win")
    with pytest.raises(heapbase.UnknownError) as unknown:
        heapbase.prove(heapbase.Game("squares", rules="a -> a - k^2"), 1)
    assert unknown.value.cause == "out_of_reach" and len(heapbase.Folder().tables) == 1


def test_a_quotient_answers_any_sum():
    kayles = heapbase.quotient("kayles")
    assert kayles.theorem == {"order": 40, "p_positions": 9, "to_heap": None, "period": 12, "preperiod": 71}
    assert (kayles.period, kayles.piles, kayles.height, kayles.play) == ((71, 12), None, None, "misere")
    dense = heapbase.generate("kayles", total=14, play="misere", metric="outcome")
    assert kayles.probe_batch(dense.to_numpy()).win.tolist() == dense.to_numpy()["win"].tolist()
    assert sorted(kayles.to_numpy(total=9).tolist()) == sorted(
        (*row[:9], row[-1]) for row in dense.to_numpy(total=9).tolist()
    )
    with pytest.warns(UserWarning, match="more winning moves"):
        assert not any(kayles.probe(move.to).win for move in kayles.winning([10**18]))
    assert "40" in kayles.describe()
    kayles.check(deep=True)


def test_a_partial_quotient_answers_nothing_past_its_heap():
    dawson = heapbase.quotient("octal:0.07", to_heap=14)
    assert (dawson.theorem["order"], dawson.height, dawson.period) == (24, 14, None)
    assert [14, 14] in dawson and [15] not in dawson
    with pytest.warns(UserWarning, match="only to heap"):
        assert heapbase.quotient("octal:0.07", seconds=0.05).height < 34
    with pytest.raises(heapbase.RequestError):
        heapbase.quotient("wythoff")


def test_the_genus():
    solutions = [heapbase.solve("kayles", [heap], metric="genus", play="misere") for heap in [1, 2, 5]]
    assert [(each.genus, each.win) for each in solutions] == [
        ("1^031", False),
        ("2^20", True),
        ("4^146", True),
    ]


def test_the_filters_agree_with_filtering_by_hand(nim):
    losses = [(*piles, 0, 0, 0)[:3] for piles, value in nim if not value.win and max(piles) <= 9]
    chosen = [piles for piles in losses if piles[0] > piles[1] + 1]
    filters = {"outcome": "loss", "max": 9, "where": "a > b + 1", "piles": 3}
    assert [piles for piles, _ in nim.select(**filters)] == chosen != []
    assert nim.to_numpy(**filters)["pile1"].tolist() == [piles[0] for piles in chosen]
    assert nim.sum("c - a", **filters) == sum(c - a for a, _, c in chosen) < 0
    orderings = {order for piles in losses if 0 not in piles for order in itertools.permutations(piles)}
    assert nim.count(outcome="loss", max=9, piles=3, ordered=True) == len(orderings)
    mirrored = {min(order, order[::-1]) for order in orderings}
    assert {
        piles for piles, _ in nim.select(outcome="P", max=9, piles=3, ordered=True, classes=True)
    } == mirrored


def test_bad_filters(nim):
    with pytest.raises(heapbase.RequestError) as raised:
        nim.select(where="a >")
    assert raised.value.code == "bad_filter"
    for filters in [{"maximum": 3}, {"where": lambda piles: True}, {"ordered": "no"}]:
        with pytest.raises(TypeError, match=next(iter(filters))):
            nim.count(**filters)
