"""A position that has more than piles."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import final


@final
class Position(tuple[int, ...]):
    """A tuple of piles that carries a game's state and its side to move.

    In a game with state or sides, `move.to` and the positions from `select` are of this class, and every
    call that takes a position reads their `state` and `turn`. A Position equals the plain tuple of its piles.

    Attributes:
        state: The numbers that are no piles, by name.
        turn: "left" or "right", or None.
    """

    __module__ = "heapbase"

    state: dict[str, int]
    turn: str | None

    def __new__(
        cls, piles: Iterable[int], state: Mapping[str, int] | None = None, turn: str | None = None
    ) -> Position:
        position = super().__new__(cls, piles)
        position.state, position.turn = dict(state or {}), turn
        return position

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Position) and (self.state, self.turn) != (other.state, other.turn):
            return False
        return super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = tuple.__hash__

    def __reduce__(self) -> tuple[type[Position], tuple[object, ...]]:
        return Position, (tuple(self), self.state, self.turn)

    def __repr__(self) -> str:
        extras = [f", {name}={value!r}" for name, value in vars(self).items() if value]
        return f"Position({tuple(self)}{''.join(extras)})"
