"""Arrays, grids and DataFrames, out and in."""

import io
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import heapbase


@pytest.mark.parametrize("filters", [{}, {"outcome": "loss"}, {"total": 7, "piles": 3}, {"distinct": True}])
def test_to_numpy_is_select(waldo, filters):
    rows, width = waldo.to_numpy(**filters), filters.get("piles", 7)
    assert rows.dtype.names == (*(f"pile{n + 1}" for n in range(width)), "win", "margin")
    pairs = list(waldo.select(**filters))
    assert rows.tolist() == [(*piles, *[0] * (width - len(piles)), v.win, v.margin) for piles, v in pairs]
    assert waldo.count(**filters) == len(pairs) > 0
    assert waldo.probe_batch(rows).margin.tolist() == rows["margin"].tolist()


def test_to_pandas_goes_back_into_probe_batch(nim):
    frame = nim.to_pandas(total=3)
    assert list(frame) == ["pile1", "pile2", "pile3", "outcome", "win", "margin"]
    assert frame["outcome"].tolist() == ["win", "win", "loss"]
    assert pd.DataFrame(nim.probe_batch(frame)).equals(frame[["win", "margin"]])
    assert len(nim.to_pandas(total=1, piles=2)) == 0
    outcomes = heapbase.generate("nim", 2, 3, metric="outcome")
    assert list(outcomes.to_pandas()) == ["pile1", "pile2", "outcome", "win"]


@pytest.mark.parametrize(
    "text",
    [
        "id,pile1,pile2,pile3,score\n7,12,11,7,1\n8,2,1,,2\n",
        ",a,b,c,Margin\n0,12.0,11,7,1\n1,2,1,0,2\n",
        "who,a,b,c,ok\nann,12,11,7,True\nbob,2,1,,False\n",
    ],
)
@pytest.mark.parametrize("convert", [pd.DataFrame, pd.DataFrame.convert_dtypes, lambda f: f.astype(object)])
def test_a_frame_follows_the_rule_for_columns(nim, text, convert):
    values = nim.probe_batch(convert(pd.read_csv(io.StringIO(text))))
    assert values.margin.tolist() == [nim.probe([12, 11, 7]).margin, nim.probe([2, 1]).margin]


@pytest.mark.parametrize(
    "text", ["No.,a,b\n1,14,11", "a,b,total\n4,5,9", "red,blue\n4,5", "a,b,late\n" + "1,2,\n" * 200 + "1,2,3"]
)
def test_columns_that_are_not_plainly_piles_are_refused(nim, text):
    frame = pd.read_csv(io.StringIO(text))
    for positions in [frame, frame.to_records(index=False)]:
        with pytest.raises(heapbase.PositionError, match=r"cannot tell which columns.*columns="):
            nim.probe_batch(positions)


def test_names_give_the_order_of_a_row(waldo):
    assert waldo.probe_batch(pd.DataFrame({"b": [2], "a": [3]})).margin == [waldo.probe([3, 2]).margin]


def test_a_misere_grundy_value_is_called_so():
    table = heapbase.generate("nim", 2, 2, metric="grundy")
    solution = heapbase.solve("kayles", [7, 5], play="misere")
    value = table.probe([2, 1])
    for shown in [value, table.best_move([2, 1]), next(iter(table))[1], table.probe_batch([[1]]), solution]:
        assert "misère grundy=" in repr(pickle.loads(pickle.dumps(shown)))
    assert all("misère Grundy value" in shown._repr_html_() for shown in [table, heapbase.Folder()])
    assert "misère" not in repr(heapbase.solve("kayles", [7, 5]))
    assert [table.count(outcome="P"), table.count(outcome="N")] == [2, 4]


def test_other_batches(nim):
    expected = nim.probe_batch([[14, 11], [2, 0]]).margin.tolist()
    for positions in [
        np.array([[14, 11], [2, 0]], np.float32),
        pd.DataFrame([[14, 11], [2, None]]),
        pd.DataFrame({"rank": [1, 2], "piles": [[14, 11], [2]]}),
        pd.DataFrame({"position": ["14 11", "2"], "margin": [1, 2]}),
    ]:
        assert nim.probe_batch(positions).margin.tolist() == expected
    frame = pd.DataFrame({"id": [14, 2], "pile1": [11, 0], "pile2": [1, 1]})
    assert nim.probe_batch(frame, columns=["id", "pile1"]).margin.tolist() == expected
    with pytest.raises(heapbase.RequestError, match="no column 'x'"):
        nim.probe_batch(frame, columns=["x"])


@pytest.mark.parametrize(
    ("positions", "fault"),
    [
        (np.array([[1, 2], [1, 2.5]]), "2.5 is not an integer"),
        (np.array([[1, 2], [1, np.nan]]), "nan is not an integer"),
        (np.array([[1, 2], [1, -1.0]]), "-1 is negative"),
        (np.array([[1, 2], [1, 2.0**53]]), "too large"),
        (pd.DataFrame({"a": pd.array([1, None], "Int64"), "b": [1, 2]}), "missing"),
        (pd.DataFrame({"a": [1, "x"], "b": [1, 2]}), "'x' in the column 'a'"),
    ],
)
def test_nothing_is_rounded_or_skipped(nim, positions, fault):
    with pytest.raises(heapbase.PositionError, match=f"^row 1: .*{fault}"):
        nim.probe_batch(positions)


def test_grids(nim, waldo):
    grundy = heapbase.generate("nim", 3, 7, play="normal", metric="grundy")
    piles = np.arange(8)
    assert grundy.grid().tolist() == (piles[:, None] ^ piles).tolist()
    assert grundy.grid(3, fixed=[5]).tolist() == (piles[:4, None] ^ piles[:4] ^ 5).tolist()
    assert nim.grid(2, show="outcome").tolist() == [[1, 0, 1], [0, 1, 1], [1, 1, 0]]
    rows = waldo.grid()
    assert (rows[3, 2], rows.mask.tolist()) == (waldo.probe([3, 2]).margin, (piles[:, None] < piles).tolist())
    assert heapbase.generate("nim", total=5).grid().count() == 21
    with pytest.raises(heapbase.NotCoveredError):
        nim.grid(31)


def test_a_notebook_shows_text_as_text():
    table = heapbase.generate(heapbase.Game("<i>&", rules="a -> a - k"), 2, 3)
    for shown in [table, heapbase.Folder()]:
        assert "&lt;i&gt;&amp;" in shown._repr_html_() and "<i>" not in shown._repr_html_()
    assert "<th>2</th><td>2</td><td>3</td><td><b><u>0</u></b></td><td>1</td>" in table._repr_html_()


def test_pandas_is_optional(nim):
    code = f"""
import sys
sys.modules["pandas"] = None
import heapbase
table = heapbase.Table({str(nim.path)!r})
assert len(table.probe_batch(table.to_numpy())) == 5456 and table._repr_html_()
table.to_pandas()
"""
    errors = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert errors.splitlines()[-1].startswith("ModuleNotFoundError") and "pandas" in errors
