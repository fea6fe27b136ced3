"""Tables with named columns: pandas' DataFrames, and NumPy's structured arrays."""

import sys
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from heapbase._errors import Error, exception, in_row
from heapbase._native import _SAMPLE_ROWS, _pile_columns, _position


def to_pandas(rows: NDArray[np.void]) -> Any:
    """The rows of `Table.to_numpy`, with the outcome in words too."""
    import pandas

    frame = pandas.DataFrame(rows)
    outcome = pandas.Categorical.from_codes(rows["win"].astype(np.int8), ["loss", "win"])
    frame.insert(frame.columns.get_loc("win"), "outcome", outcome)
    return frame


def piles_of(positions: Any, columns: Sequence[Hashable] | str | None) -> Any:
    """The piles of a table with named columns, as an array. Anything else stays as it is."""
    # Whoever has a DataFrame has imported pandas.
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(positions, pandas.DataFrame):
        samples = (_sample(column) for _, column in positions.items())
        chosen, whole = _choose(list(positions.columns), samples, columns)
        frame = positions.iloc[:, chosen]
        if whole and frame.iloc[:, 0].dtype.kind not in "iuf":
            return _from_positions(frame.iloc[:, 0])
        return _from_frame(frame)
    if isinstance(positions, np.ndarray) and (names := positions.dtype.names):
        chosen, _ = _choose(names, (positions[name][:_SAMPLE_ROWS] for name in names), columns)
        return np.column_stack([positions[names[at]] for at in chosen])
    if columns is not None:
        raise TypeError("columns= is for a DataFrame or a structured array")
    return positions


def _sample(column: Any) -> Any:
    """A column's first cells that are not missing."""
    first = column.iloc[:_SAMPLE_ROWS].dropna()
    return first if len(first) == _SAMPLE_ROWS else column.dropna().iloc[:_SAMPLE_ROWS]


def _choose(
    labels: Sequence[Hashable], samples: Iterable[Iterable[object]], columns: Sequence[Hashable] | str | None
) -> tuple[list[int], bool]:
    """The columns that are piles, and whether that is one column which may hold whole positions."""
    if columns is None:
        cells = [[str(cell) for cell in sample] for sample in samples]
        return _pile_columns([str(label) for label in labels], cells)
    wanted = [columns] if isinstance(columns, str) else columns
    if len(wanted) == 0:
        raise exception("invalid_request", "columns= names no column", None)
    for label in wanted:
        if label not in labels:
            raise exception("invalid_request", f"there is no column {label!r} among {list(labels)}", None)
    return [labels.index(label) for label in wanted], len(wanted) == 1


def _from_positions(column: Iterable[Any]) -> NDArray[Any]:
    """A column of lists, or of positions as text, padded with zeros."""
    rows = []
    for index, cell in enumerate(column):
        try:
            rows.append(cell if isinstance(cell, list | tuple | np.ndarray) else _position(str(cell)))
        except Error as error:
            raise in_row(error, index) from None
    width = max(map(len, rows), default=0)
    return np.array([[*piles, *[0] * (width - len(piles))] for piles in rows]).reshape(len(rows), width)


def _from_frame(frame: Any) -> NDArray[Any]:
    """Missing values after a row's last pile are empty piles, as empty cells are in a file."""
    import pandas

    columns: list[NDArray[Any]] = []
    for label, column in frame.items():
        if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iuf":
            columns.append(column.to_numpy())
            continue
        numbers = pandas.to_numeric(
            column if column.dtype.kind in "iuf" else column.astype(str), errors="coerce"
        )
        text = (numbers.isna() & column.notna()).to_numpy()
        if text.any():
            raise _bad_row(text, f"{column[text].iloc[0]!r} in the column {label!r} is not a number")
        columns.append(numbers.to_numpy(dtype=np.float64, na_value=np.nan))

    piles = np.stack(columns, axis=1)
    if piles.dtype.kind == "f" and (missing := np.isnan(piles)).any():
        gaps = missing[:, 0] | (missing[:, :-1] & ~missing[:, 1:]).any(axis=1)
        if gaps.any():
            raise _bad_row(gaps, "a pile before the last is missing: write 0 for an empty pile")
        piles[missing] = 0
    return piles


def _bad_row(bad: NDArray[np.bool_], message: str) -> Exception:
    return in_row(exception("bad_position", message, None), int(bad.argmax()))
