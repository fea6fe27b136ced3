"""Exact values and best moves of heap games, from tablebases.

`solve` answers one position. For many, make a table with `generate`, or open a `Table` or a `Folder`:

    table = heapbase.generate("nim", piles=3, height=30)
    table.probe([14, 11, 5])    # Value(outcome='loss', margin=6)
    table.best_move([11, 5])    # Move(take=6, to=(5, 5), ...)

`prove` and `quotient` make tables that hold for piles of every size.
"""

from heapbase._errors import (
    BadTableError,
    Error,
    FileError,
    NotCoveredError,
    PositionError,
    RefutedError,
    RequestError,
    UnknownError,
)
from heapbase._native import (
    Folder,
    Game,
    Move,
    Solution,
    Table,
    Value,
    compress,
    generate,
    prove,
    quotient,
    solve,
    solve_many,
)
from heapbase._native import __version__ as __version__
from heapbase._positions import Position
from heapbase._values import Values

__all__ = [
    "BadTableError",
    "Error",
    "FileError",
    "Folder",
    "Game",
    "Move",
    "NotCoveredError",
    "Position",
    "PositionError",
    "RefutedError",
    "RequestError",
    "Solution",
    "Table",
    "UnknownError",
    "Value",
    "Values",
    "compress",
    "generate",
    "prove",
    "quotient",
    "solve",
    "solve_many",
]
