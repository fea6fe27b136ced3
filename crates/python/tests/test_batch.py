"""The NumPy batch probe."""

import sys
import threading

import numpy as np
import pytest

import heapbase


def unaligned(rows):
    packed = np.zeros(len(rows), [("pad", "u1"), ("piles", rows.dtype, rows.shape[1])])
    packed["piles"] = rows
    return packed["piles"]


LAYOUTS = {
    "row-major": np.ascontiguousarray,
    "column-major": np.asfortranarray,
    "strided": lambda rows: rows.repeat(2, axis=0).repeat(3, axis=1)[::2, ::3],
    "reversed": lambda rows: rows[::-1, ::-1].copy()[::-1, ::-1],
    "read-only": lambda rows: np.frombuffer(rows.tobytes(), rows.dtype).reshape(rows.shape),
    "unaligned": unaligned,
}


@pytest.fixture(scope="module")
def everything(waldo):
    """Each row of the table, its outcome and its margin."""
    rows = np.array([piles + (0,) * (waldo.piles - len(piles)) for piles, _ in waldo])
    return rows, [value.outcome == "win" for _, value in waldo], [value.margin for _, value in waldo]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("code", np.typecodes["AllInteger"])
def test_any_integer_array(waldo, everything, code, order, layout):
    rows, wins, margins = everything
    values = waldo.probe_batch(LAYOUTS[layout](rows.astype(np.dtype(code).newbyteorder(order))))
    assert (values.win.tolist(), values.margin.tolist()) == (wins, margins)


def test_the_result(nim):
    values = nim.probe_batch([[5, 14, 11], [1, 2, 1]])
    assert (len(values), values.win.dtype, values.margin.dtype) == (2, np.bool_, np.int64)
    assert (values.remoteness, values.grundy) == (None, None)
    assert repr(values) == "Values(win=array([False,  True]), margin=array([6, 2]))"


def test_no_rows_and_no_piles(nim):
    assert nim.probe_batch(np.empty((0, 3), int)).margin.tolist() == []
    assert nim.probe_batch(np.empty((2, 0), int)).win.tolist() == [True, True]


@pytest.mark.parametrize(
    ("row", "dtype", "code", "fault"),
    [
        ([8, 0], np.uint8, "outside_table", "outside"),
        ([1, 2], np.int32, "rising_row", "rises"),
        ([1, -1], np.int8, "bad_position", "-1 is negative"),
        ([2**32 + 1, 0], np.int64, "outside_table", "4294967297 .*outside"),
        ([2**64 - 1, 0], np.uint64, "bad_position", "18446744073709551615 is too large"),
    ],
)
@pytest.mark.parametrize("index", [0, 63, 20_000])
def test_the_first_bad_row_is_named(waldo, row, dtype, code, fault, index):
    rows = np.ones((20_002, 2), dtype)
    rows[index], rows[index + 1] = np.array(row, dtype), [9, 9]
    with pytest.raises(heapbase.Error, match=f"^row {index}: .*{fault}") as raised:
        waldo.probe_batch(rows)
    assert (raised.value.code, raised.value.index) == (code, index)


def test_rows_are_counted_through_a_large_batch(waldo):
    rows = np.zeros((2_000, 10_000), np.uint8)
    rows[1_999, 0] = 8
    with pytest.raises(heapbase.NotCoveredError, match=r"^row 1999: "):
        waldo.probe_batch(rows)


@pytest.mark.parametrize(
    ("rows", "fault"),
    [
        (np.ones((2, 3), complex), "integer dtype, not complex128"),
        (np.ones((2, 3), bool), "integer dtype, not bool"),
        ([[2**70]], "integer dtype, not object"),
        ([1, 2, 3], r"shape \(n, piles\), not \(3,\)"),
        (np.ma.masked_equal([[1, 2]], 2), "masked"),
        (np.broadcast_to(0, (1, 10**12)), "at most 10000 piles"),
    ],
)
def test_what_is_no_batch(nim, rows, fault):
    with pytest.raises(heapbase.PositionError, match=fault):
        nim.probe_batch(rows)


def test_more_rows_than_memory(nim):
    with pytest.raises(MemoryError):
        nim.probe_batch(np.broadcast_to(np.uint8(1), (2**62, 1)))


def test_other_threads_run_meanwhile(nim):
    rows = np.ones((100_000, 3), int)
    nim.probe_batch(rows)
    go, ran = threading.Event(), threading.Event()
    other = threading.Thread(target=lambda: go.wait() and ran.set())
    interval = sys.getswitchinterval()
    # From here on, this thread loses the GIL only by giving it up.
    sys.setswitchinterval(1000)
    try:
        other.start()
        go.set()
        assert any(len(nim.probe_batch(rows)) and ran.is_set() for _ in range(10_000))
    finally:
        sys.setswitchinterval(interval)
        other.join()
