"""Tables, folders, iteration and errors."""

import gc
import importlib.metadata
import itertools
import pickle
from pathlib import Path

import numpy as np
import pytest

import heapbase


def test_a_table_describes_itself(nim):
    assert (nim.game, nim.play, nim.metric, nim.piles, nim.height) == ("nim", "misere", "margin", 3, 30)
    assert nim.path.name == "nim-3x30-misere-margin.hbt"
    assert len(nim) == len(list(nim)) == 5456
    assert [30, 0, 30, 30] in nim
    assert [31] not in nim
    assert heapbase.__version__ == importlib.metadata.version("heapbase")


@pytest.mark.parametrize(
    "position", [(5, 14, 11), "14, 11, 5", np.array([14, 11, 5], np.uint8), [np.int64(14), 11, 5, 0]]
)
def test_forms_of_a_position(nim, position):
    assert nim.probe(position) == nim.probe(iter([14, 11, 5]))


@pytest.mark.parametrize(
    ("position", "fault"),
    [
        ([1, -1], "-1 is negative"),
        ([-(10**50)], "is negative"),
        ([1.5], "1.5 is not an integer"),
        ([2.0], "2.0 is not an integer"),
        (np.array([2.0]), "is not an integer"),
        ([True], "True is not an integer"),
        (["3"], "'3' is not an integer"),
        ([[1, 2]], "is not an integer"),
        ([2**63], "9223372036854775808 is too large"),
        ([10**5000], "is too large"),
        ("1.5", "not a whole number"),
        (itertools.repeat(0), "at most 10000 piles"),
    ],
    ids=itertools.count(),
)
def test_a_bad_pile_is_never_rounded(nim, position, fault):
    with pytest.raises(heapbase.PositionError, match=fault) as raised:
        nim.probe(position)
    assert (raised.value.code, raised.value.index) == ("bad_position", None)


@pytest.mark.parametrize("position", [3, None, b"\x01", {1: 2}])
def test_what_is_no_sequence_of_piles(nim, position):
    with pytest.raises(TypeError, match="a position is a sequence of integers"):
        nim.probe(position)


def test_values_and_moves_can_be_keys(nim):
    assert len({nim.probe([2, 1]), nim.probe([1, 2]), nim.probe([2, 2])}) == 2
    assert len({*nim.moves([2, 1, 1]), *nim.moves([2, 1, 1])}) == 4


def test_filters_agree_with_filtering_by_hand(nim):
    everything = list(nim)
    assert all(nim.probe(position) == value for position, value in everything)
    for outcome, total, piles, distinct in itertools.product(
        [None, "loss"], [None, 12], [2, 3], [False, True]
    ):
        assert list(nim.select(outcome=outcome, total=total, piles=piles, distinct=distinct)) == [
            (position, value)
            for position, value in everything
            if outcome in (None, value.outcome)
            and total in (None, sum(position))
            and piles == len(position)
            and (not distinct or len(set(position)) == len(position))
        ]


@pytest.mark.parametrize("filters", [{"outcome": "tie"}, {"total": -1}, {"piles": 1.5}, {"piles": 2**32}])
def test_a_bad_filter(nim, filters):
    with pytest.raises(heapbase.RequestError) as raised:
        nim.select(**filters)
    assert raised.value.code == "invalid_request"


def test_a_box_that_cuts_off_the_total_warns():
    small = heapbase.generate("nim", 3, 14)
    with pytest.warns(UserWarning, match="cuts off total 30.*3x27"):
        assert len(list(small.select(outcome="loss", total=30, piles=3, distinct=True))) == 6


def test_an_iterator_outlives_its_folder():
    heapbase.generate("chomp", 2, 2)
    heapbase.generate("nim", 2, 3)
    positions = iter(heapbase.Folder().find("nim", [1]))
    gc.collect()
    assert len(list(positions)) == 10


def test_a_folder_lists_its_tables_and_what_it_skipped(monkeypatch):
    assert heapbase.Folder().tables == []
    monkeypatch.setenv("HEAPBASE_DIR", "elsewhere")
    heapbase.generate("waldo", 2, 2)
    heapbase.generate("nim", 2, 2)
    Path("elsewhere/notes.hbt").write_text("no table")
    folder = heapbase.Folder()
    assert folder.path == Path("elsewhere")
    assert [table.game for table in folder.tables] == ["nim", "waldo"]
    assert [error.code for error in folder.skipped] == ["not_a_table"]
    assert repr(folder) == "<Folder elsewhere, 2 tables, 1 skipped>"
    with pytest.raises(OSError, match="missing"):
        heapbase.Folder("missing")


def test_damage_is_found_by_a_check_a_scan_and_a_batch(nim):
    nim.check()
    damaged = bytearray(nim.path.read_bytes())
    damaged[4096] ^= 1
    Path("damaged.hbt").write_bytes(damaged)
    for read in (heapbase.Table.check, list, lambda table: table.probe_batch([[0]])):
        with pytest.raises(heapbase.BadTableError, match="checksum"):
            read(heapbase.Table("damaged.hbt"))


def test_tables_and_errors_cross_to_another_process(nim):
    assert pickle.loads(pickle.dumps(nim)).probe([3, 2]) == nim.probe([3, 2])
    for fail in (lambda: nim.probe_batch([[31]]), lambda: heapbase.Table("missing.hbt")):
        with pytest.raises(heapbase.Error) as raised:
            fail()
        error, copy = raised.value, pickle.loads(pickle.dumps(raised.value))
        assert (type(copy), str(copy), vars(copy)) == (type(error), str(error), vars(error))
