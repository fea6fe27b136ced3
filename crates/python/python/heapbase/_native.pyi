from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Literal, NoReturn, SupportsIndex, TypeAlias, final

import numpy as np
from numpy.typing import ArrayLike, NDArray
from typing_extensions import disjoint_base

from heapbase._errors import Error
from heapbase._values import Values

_Path: TypeAlias = str | PathLike[str]
_Position: TypeAlias = Iterable[SupportsIndex] | NDArray[np.integer[Any]] | str
_Game: TypeAlias = Game | _Path
_Progress: TypeAlias = bool | Callable[[int, int], object] | None
_Pairs: TypeAlias = Iterator[tuple[tuple[int, ...], Value]]

__all__ = [
    "_SAMPLE_ROWS",
    "Folder",
    "Game",
    "Move",
    "Solution",
    "Table",
    "Value",
    "__version__",
    "_command",
    "_folder",
    "_move",
    "_pile_columns",
    "_position",
    "_solution",
    "_value",
    "compress",
    "generate",
    "solve",
]
__version__: str
_SAMPLE_ROWS: int

@disjoint_base
class Value:
    @property
    def outcome(self) -> Literal["win", "loss"]: ...
    @property
    def win(self) -> bool: ...
    @property
    def margin(self) -> int | None: ...
    @property
    def remoteness(self) -> int | None: ...
    @property
    def grundy(self) -> int | None: ...
    def __bool__(self) -> NoReturn: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@final
class Move:
    @property
    def take(self) -> int: ...
    @property
    def to(self) -> tuple[int, ...]: ...
    @property
    def outcome(self) -> Literal["win", "loss"]: ...
    @property
    def win(self) -> bool: ...
    @property
    def margin(self) -> int | None: ...
    @property
    def remoteness(self) -> int | None: ...
    @property
    def grundy(self) -> int | None: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@final
class Solution(Value):
    @property
    def play(self) -> str: ...
    @property
    def method(self) -> Literal["table", "induction", "theorem"]: ...
    @property
    def how(self) -> str: ...
    @property
    def winning(self) -> list[Move]: ...
    @property
    def all_winning(self) -> bool: ...
    @property
    def moves(self) -> list[Move] | None: ...

@final
class Game:
    def __new__(
        cls,
        name: str,
        *,
        rules: str | None = None,
        moves: Callable[[tuple[int, ...]], Iterable[Iterable[SupportsIndex]]] | None = None,
        order: str | None = None,
        play: str | None = None,
        splits: bool | None = None,
        version: str | None = None,
    ) -> Game: ...
    @property
    def name(self) -> str: ...
    @property
    def order(self) -> str: ...

@final
class Table:
    def __new__(cls, path: _Path, game: Game | None = None) -> Table: ...
    @property
    def path(self) -> Path: ...
    @property
    def game(self) -> str: ...
    @property
    def play(self) -> str: ...
    @property
    def metric(self) -> str: ...
    @property
    def order(self) -> str: ...
    @property
    def domain(self) -> str: ...
    @property
    def positions(self) -> int: ...
    @property
    def period(self) -> tuple[int, int] | None: ...
    @property
    def piles(self) -> int: ...
    @property
    def height(self) -> int: ...
    def probe(self, position: _Position) -> Value: ...
    def probe_batch(self, positions: ArrayLike, *, columns: Sequence[Hashable] | None = None) -> Values: ...
    def moves(self, position: _Position) -> list[Move]: ...
    def best_move(self, position: _Position) -> Move | None: ...
    def best_line(self, position: _Position) -> list[Move]: ...
    def select(
        self,
        *,
        outcome: str | None = None,
        total: SupportsIndex | None = None,
        piles: SupportsIndex | None = None,
        distinct: bool = False,
    ) -> _Pairs: ...
    def count(
        self,
        *,
        outcome: str | None = None,
        total: SupportsIndex | None = None,
        piles: SupportsIndex | None = None,
        distinct: bool = False,
    ) -> int: ...
    def to_numpy(
        self,
        *,
        outcome: str | None = None,
        total: SupportsIndex | None = None,
        piles: SupportsIndex | None = None,
        distinct: bool = False,
    ) -> NDArray[np.void]: ...
    def to_pandas(
        self,
        *,
        outcome: str | None = None,
        total: SupportsIndex | None = None,
        piles: SupportsIndex | None = None,
        distinct: bool = False,
    ) -> Any: ...
    def grid(
        self, max: SupportsIndex | None = None, *, fixed: _Position | None = None, show: str = "value"
    ) -> NDArray[np.int64]: ...
    def check(self, *, deep: bool = False, sample: SupportsIndex | None = None, seed: int = 0) -> None: ...
    def _metric_in_words(self) -> str: ...
    def __iter__(self) -> _Pairs: ...
    def __len__(self) -> int: ...
    def __bool__(self) -> bool: ...
    def __contains__(self, position: _Position, /) -> bool: ...

@final
class Folder:
    def __new__(cls, path: _Path | None = None) -> Folder: ...
    @property
    def path(self) -> Path: ...
    @property
    def tables(self) -> list[Table]: ...
    @property
    def skipped(self) -> list[Error]: ...
    def find(
        self, game: _Game, position: _Position, *, play: str | None = None, metric: str | None = None
    ) -> Table: ...
    def probe(
        self, game: _Game, position: _Position, *, play: str | None = None, metric: str | None = None
    ) -> Value: ...

def generate(
    game: _Game,
    piles: SupportsIndex | None = None,
    height: SupportsIndex | None = None,
    *,
    start: _Position | None = None,
    under: _Position | None = None,
    total: SupportsIndex | None = None,
    play: str | None = None,
    metric: str | None = None,
    compress: bool = False,
    memory: SupportsIndex | str | None = None,
    threads: SupportsIndex | None = None,
    folder: _Path | None = None,
    output: _Path | None = None,
    force: bool = False,
    progress: _Progress = None,
) -> Table: ...
def compress(
    path: _Path,
    output: _Path | None = None,
    *,
    threads: SupportsIndex | None = None,
    force: bool = False,
    progress: _Progress = None,
) -> Table: ...
def solve(
    game: _Game,
    position: _Position,
    *,
    play: str | None = None,
    metric: str | None = None,
    threads: SupportsIndex | None = None,
    folder: _Path | None = None,
    progress: _Progress = None,
) -> Solution: ...
def _command(arguments: Sequence[str]) -> int: ...
def _pile_columns(names: Sequence[str], samples: Sequence[Sequence[str]]) -> tuple[list[int], bool]: ...
def _position(cell: _Position) -> list[int]: ...
def _folder(path: _Path) -> Folder: ...
def _value(names: Sequence[str], amount: int) -> Value: ...
def _move(take: int, to: Sequence[int], value: Value) -> Move: ...
def _solution(value: Value, findings: tuple[Any, ...]) -> Solution: ...
