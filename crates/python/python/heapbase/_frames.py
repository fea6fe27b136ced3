"""Tables with named columns: pandas' DataFrames, and NumPy's structured arrays."""

import sys
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from heapbase._errors import Error, exception, in_row
from heapbase._native import _SAMPLE_ROWS, _is_right, _pile_columns, _position
from heapbase._positions import Position

_Beside = tuple[list[tuple[str, NDArray[np.int64]]], NDArray[np.bool_] | None]


def to_pandas(rows: NDArray[np.void]) -> Any:
    """The rows of `Table.to_numpy`, with the outcome in words too."""
    import pandas

    frame = pandas.DataFrame(rows)
    codes, outcomes = rows["win"].astype(np.int8), ["loss", "win"]
    if "draw" in frame:
        codes[rows["draw"]] = len(outcomes)
        outcomes.append("draw")
    frame.insert(frame.columns.get_loc("win"), "outcome", pandas.Categorical.from_codes(codes, outcomes))
    return frame


def batch(
    positions: Any,
    columns: Sequence[Hashable] | str | None,
    state: Mapping[str, Any] | None,
    turn: Any,
    state_names: list[str],
    has_sides: bool,
    may_pad: bool,
) -> tuple[Any, _Beside]:
    """The piles of a batch, a column for each name of the state that is given, and where Right is to move.

    `may_pad` says whether zeros at the end leave a position of the game as it is.
    """
    if not isinstance(state, Mapping | None):
        raise TypeError("state is a dict from names to integers, or to arrays of integers")
    # Whoever has a DataFrame has imported pandas.
    pandas = sys.modules.get("pandas")
    is_frame = pandas is not None and isinstance(positions, pandas.DataFrame)
    fields = positions.dtype.names if isinstance(positions, np.ndarray) else None
    labels = list(positions.columns if is_frame else fields or [])
    other_names = [*state_names, "turn"] if has_sides else state_names
    others = [label for label in labels if str(label).strip().lower() in other_names]
    given = {str(label).strip().lower(): positions[label] for label in others}

    # The positions as objects, if they come so.
    objects = positions if isinstance(positions, list | tuple) else []
    places = [at for at, label in enumerate(labels) if columns is not None or label not in others]
    labels = [labels[at] for at in places]
    if is_frame:
        chosen, whole = _choose(labels, (_sample(positions.iloc[:, at]) for at in places), columns)
        frame = positions.iloc[:, [places[at] for at in chosen]]
        is_text = whole and frame.iloc[:, 0].dtype.kind not in "iuf"
        objects = list(frame.iloc[:, 0]) if is_text else []
        positions = _from_positions(objects, may_pad) if is_text else _from_frame(frame, may_pad)
    elif fields:
        chosen, _ = _choose(labels, (positions[name][:_SAMPLE_ROWS] for name in labels), columns)
        positions = _stack([positions[labels[at]] for at in chosen])
    elif columns is not None:
        raise TypeError("columns= is for a DataFrame or a structured array")
    if other_names and any(isinstance(each, Position) for each in objects):
        positions, given = _from_positions(objects, may_pad), _carried(objects) | given

    turns = given.pop("turn", None) if has_sides else None
    turn = turns if turn is None else turn
    given |= {str(name).lower(): numbers for name, numbers in (state or {}).items()}
    numbers = [(name, _state_column(name, cells, len(positions))) for name, cells in given.items()]
    return positions, (numbers, None if turn is None else _turn_column(turn, len(positions)))


def _carried(positions: Sequence[Any]) -> dict[str, list[Any]]:
    """A column for each name of the state that the `positions` carry, and for their side to move."""
    rows: list[dict[str, Any]] = [dict(getattr(each, "state", {})) for each in positions]
    for row, each in zip(rows, positions, strict=True):
        row |= {"turn": each.turn} if getattr(each, "turn", None) else {}
    if (unlike := np.array([row.keys() != rows[0].keys() for row in rows])).any():
        raise _bad_row(
            unlike, "the positions of one batch must all carry the same names of state, and a turn or none"
        )
    return {name: [row[name] for row in rows] for name in rows[0]}


def _for_each_row(name: str, cells: Any, rows: int) -> NDArray[Any]:
    column = np.asarray(cells)
    if column.shape not in [(), (rows,)]:
        raise exception("bad_position", f"{name} has the shape {column.shape}, for {rows} rows", None)
    return np.broadcast_to(column, rows)


def _state_column(name: str, cells: Any, rows: int) -> NDArray[np.int64]:
    column = _for_each_row(name, cells, rows)
    if column.dtype.kind not in "iuf":
        raise exception("bad_position", f"{name} must be whole numbers, not {column.dtype}", None)
    if (bad := ~_is_exact(column)).any():
        raise _bad_row(bad, f"{name} is {column[bad][0]}, which is no exact whole number")
    return column.astype(np.int64)


def _turn_column(cells: Any, rows: int) -> NDArray[np.bool_]:
    sides, places = np.unique(_for_each_row("turn", cells, rows).astype(str), return_inverse=True)
    rights: NDArray[np.bool_] = np.array([_is_right(side) for side in sides], np.bool_)[places]
    return rights


def _is_exact(column: NDArray[Any]) -> NDArray[np.bool_]:
    """Where a column has whole numbers that fit int64, and that no float has rounded."""
    if column.dtype.kind == "f":
        limit = 2 ** min(np.finfo(column.dtype).nmant + 1, 63)
        exact: NDArray[np.bool_] = (np.abs(column) < limit) & (column == np.floor(column))
        return exact
    return (
        column <= np.iinfo(column.dtype).max // 2 if column.dtype == np.uint64 else np.ones(len(column), bool)
    )


def _stack(columns: list[NDArray[Any]]) -> NDArray[Any]:
    """The columns side by side. A column of floats must not turn another column's huge piles into floats."""
    is_mixed = len({column.dtype for column in columns}) > 1
    if is_mixed and all(column.dtype.kind in "iuf" and _is_exact(column).all() for column in columns):
        columns = [column.astype(np.int64) for column in columns]
    return np.stack(columns, axis=1)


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


def _from_positions(column: Iterable[Any], may_pad: bool) -> NDArray[Any]:
    """A column of lists, or of positions as text, padded with zeros."""
    rows = []
    for index, cell in enumerate(column):
        try:
            rows.append(cell if isinstance(cell, list | tuple | np.ndarray) else _position(str(cell)))
        except Error as error:
            raise in_row(error, index) from None
    width = max(map(len, rows), default=0)
    if not may_pad and (short := np.array([len(piles) < width for piles in rows])).any():
        raise _bad_row(short, "the tuples of one batch must all have the same length")
    return np.array([[*piles, *[0] * (width - len(piles))] for piles in rows]).reshape(len(rows), width)


def _from_frame(frame: Any, may_pad: bool) -> NDArray[Any]:
    """Missing values after a row's last pile are empty piles, as empty cells are in a file."""
    import pandas

    missing, columns = frame.isna().to_numpy(), []
    for at, (label, column) in enumerate(frame.items()):
        if column.dtype.kind not in "iuf":
            numbers = pandas.to_numeric(column.astype(str).mask(missing[:, at], "0"), errors="coerce")
            if (text := numbers.isna().to_numpy()).any():
                raise _bad_row(text, f"{column[text].iloc[0]!r} in the column {label!r} is not a number")
            column = numbers
        columns.append(column.fillna(0).to_numpy(getattr(column.dtype, "numpy_dtype", None)))

    if missing.any():
        if not may_pad:
            raise _bad_row(missing.any(axis=1), "a number is missing")
        gaps = missing[:, 0] | (missing[:, :-1] & ~missing[:, 1:]).any(axis=1)
        if gaps.any():
            raise _bad_row(gaps, "a pile before the last is missing: write 0 for an empty pile")
    return _stack(columns)


def _bad_row(bad: NDArray[np.bool_], message: str) -> Exception:
    return in_row(exception("bad_position", message, None), int(bad.argmax()))
