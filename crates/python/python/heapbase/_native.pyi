from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Literal, NoReturn, SupportsIndex, TypeAlias, TypedDict, final, type_check_only

import numpy as np
from numpy.typing import ArrayLike, NDArray
from typing_extensions import Unpack, disjoint_base

from heapbase._errors import Error
from heapbase._values import Values

_Path: TypeAlias = str | PathLike[str]
_Position: TypeAlias = Iterable[SupportsIndex] | NDArray[np.integer[Any]] | str
_Game: TypeAlias = Game | _Path
_Progress: TypeAlias = bool | Callable[[int, int], object] | None
_Pairs: TypeAlias = Iterator[tuple[tuple[int, ...], Value]]
_Numbers: TypeAlias = Mapping[str, SupportsIndex] | str | None
_Outcome: TypeAlias = Literal["win", "loss", "draw"]
_Side: TypeAlias = Literal["left", "right"]

@type_check_only
class _Filters(TypedDict, total=False):
    outcome: str | None
    total: SupportsIndex | None
    piles: SupportsIndex | None
    max: SupportsIndex | None
    where: str | None
    turn: str | None
    distinct: bool
    ordered: bool
    classes: bool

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
    "_is_right",
    "_move",
    "_pile_columns",
    "_position",
    "_solution",
    "_value",
    "compress",
    "generate",
    "prove",
    "quotient",
    "solve",
    "solve_many",
]
__version__: str
_SAMPLE_ROWS: int

@disjoint_base
class Value:
    @property
    def outcome(self) -> _Outcome: ...
    @property
    def win(self) -> bool: ...
    @property
    def draw(self) -> bool: ...
    @property
    def margin(self) -> int | None: ...
    @property
    def remoteness(self) -> int | None: ...
    @property
    def grundy(self) -> int | None: ...
    @property
    def lead(self) -> int | None: ...
    def __bool__(self) -> NoReturn: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@final
class Move:
    @property
    def take(self) -> int: ...
    @property
    def add(self) -> int: ...
    @property
    def score(self) -> int | None: ...
    @property
    def to(self) -> tuple[int, ...]: ...
    @property
    def state(self) -> dict[str, int]: ...
    @property
    def turn(self) -> _Side | None: ...
    @property
    def outcome(self) -> _Outcome: ...
    @property
    def win(self) -> bool: ...
    @property
    def draw(self) -> bool: ...
    @property
    def margin(self) -> int | None: ...
    @property
    def remoteness(self) -> int | None: ...
    @property
    def grundy(self) -> int | None: ...
    @property
    def lead(self) -> int | None: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@final
class Solution(Value):
    @property
    def position(self) -> tuple[int, ...]: ...
    @property
    def state(self) -> dict[str, int]: ...
    @property
    def turn(self) -> _Side | None: ...
    @property
    def class_(self) -> Literal["L", "R", "N", "P"] | None: ...
    @property
    def genus(self) -> str | None: ...
    @property
    def play(self) -> str: ...
    @property
    def method(self) -> Literal["table", "induction", "theorem", "search"]: ...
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
    def positions(self) -> int | None: ...
    @property
    def theorem(self) -> dict[str, Any] | None: ...
    @property
    def period(self) -> tuple[int, int] | None: ...
    @property
    def piles(self) -> int | None: ...
    @property
    def height(self) -> int | None: ...
    def describe(self, format: str = "text") -> str: ...
    def probe(self, position: _Position, *, state: _Numbers = None, turn: str | None = None) -> Value: ...
    def probe_batch(
        self,
        positions: ArrayLike,
        *,
        columns: Sequence[Hashable] | None = None,
        state: Mapping[str, ArrayLike] | str | None = None,
        turn: ArrayLike | None = None,
    ) -> Values: ...
    def moves(
        self, position: _Position, *, state: _Numbers = None, turn: str | None = None
    ) -> list[Move]: ...
    def winning(
        self, position: _Position, *, state: _Numbers = None, turn: str | None = None
    ) -> list[Move]: ...
    def best_move(
        self, position: _Position, *, state: _Numbers = None, turn: str | None = None
    ) -> Move | None: ...
    def best_line(
        self, position: _Position, *, state: _Numbers = None, turn: str | None = None
    ) -> list[Move]: ...
    def select(self, **filters: Unpack[_Filters]) -> _Pairs: ...
    def count(self, **filters: Unpack[_Filters]) -> int: ...
    def sum(self, expression: str, **filters: Unpack[_Filters]) -> int: ...
    def to_numpy(self, **filters: Unpack[_Filters]) -> NDArray[np.void]: ...
    def to_pandas(self, **filters: Unpack[_Filters]) -> Any: ...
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
        self,
        game: _Game,
        position: _Position,
        *,
        play: str | None = None,
        metric: str | None = None,
        set: _Numbers = None,
        state: _Numbers = None,
        turn: str | None = None,
    ) -> Table: ...
    def probe(
        self,
        game: _Game,
        position: _Position,
        *,
        play: str | None = None,
        metric: str | None = None,
        set: _Numbers = None,
        state: _Numbers = None,
        turn: str | None = None,
    ) -> Value: ...

def generate(
    game: _Game,
    piles: SupportsIndex | None = None,
    height: SupportsIndex | None = None,
    *,
    start: _Position | None = None,
    under: _Position | None = None,
    total: SupportsIndex | None = None,
    reachable: _Position | None = None,
    set: _Numbers = None,
    state: _Numbers = None,
    turn: str | None = None,
    seconds: float | None = None,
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
    set: _Numbers = None,
    state: _Numbers = None,
    turn: str | None = None,
    play: str | None = None,
    metric: str | None = None,
    seconds: float | None = None,
    threads: SupportsIndex | None = None,
    folder: _Path | None = None,
    progress: _Progress = None,
) -> Solution: ...
def solve_many(
    game: _Game,
    positions: Iterable[_Position],
    *,
    set: _Numbers = None,
    state: _Numbers = None,
    turn: str | None = None,
    play: str | None = None,
    metric: str | None = None,
    seconds: float | None = None,
    threads: SupportsIndex | None = None,
    folder: _Path | None = None,
    progress: _Progress = None,
) -> list[Value]: ...
def prove(
    game: _Game,
    piles: SupportsIndex,
    *,
    set: _Numbers = None,
    play: str | None = None,
    metric: str | None = None,
    losses: str | None = None,
    numeration: str | None = None,
    seconds: float | None = None,
    memory: SupportsIndex | str | None = None,
    threads: SupportsIndex | None = None,
    folder: _Path | None = None,
    output: _Path | None = None,
    force: bool = False,
    progress: _Progress = None,
) -> Table: ...
def quotient(
    game: _Game,
    *,
    set: _Numbers = None,
    to_heap: SupportsIndex | None = None,
    seconds: float | None = None,
    memory: SupportsIndex | str | None = None,
    folder: _Path | None = None,
    output: _Path | None = None,
    force: bool = False,
    progress: _Progress = None,
) -> Table: ...
def _command(arguments: Sequence[str]) -> int: ...
def _pile_columns(names: Sequence[str], samples: Sequence[Sequence[str]]) -> tuple[list[int], bool]: ...
def _position(cell: _Position) -> list[int]: ...
def _folder(path: _Path) -> Folder: ...
def _value(names: Sequence[str], amount: int) -> Value: ...
def _is_right(turn: str) -> bool: ...
def _move(take: int, to: Sequence[int], value: Value, score: int | None = None) -> Move: ...
def _solution(value: Value, position: Sequence[int], findings: dict[str, Any]) -> Solution: ...
