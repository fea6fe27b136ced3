"""The result of a batch."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NoReturn

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Values(dict[str, Any]):
    """The values of a batch: one array for each attribute, with an element for each row.

    Of `margin`, `remoteness`, `grundy` and `lead`, those that the table does not store are None. It is
    also a dict of the other arrays, so that `pandas.DataFrame(values)` has them as columns; `draw` is
    among them if the table can have draws. Its length is the number of rows.
    """

    __module__ = "heapbase"

    # The word for the metric's array in the repr.
    _label = ""

    @property
    def win(self) -> NDArray[np.bool_]:
        """Whether the player to move wins, as booleans."""
        win: NDArray[np.bool_] = self["win"]
        return win

    @property
    def draw(self) -> NDArray[np.bool_]:
        """Whether neither player wins, as booleans."""
        draw: NDArray[np.bool_] = self["draw"] if "draw" in self else self.win & False
        return draw

    @property
    def margin(self) -> NDArray[np.int64] | None:
        """The counters that the winner picks up, as int64."""
        return self.get("margin")

    @property
    def remoteness(self) -> NDArray[np.int64] | None:
        """The moves left under best play, as int64; -1 for a draw."""
        return self.get("remoteness")

    @property
    def grundy(self) -> NDArray[np.int64] | None:
        """The Grundy values, as int64. Those of misère play do not add by xor."""
        return self.get("grundy")

    @property
    def lead(self) -> NDArray[np.int64] | None:
        """The points that the player to move scores from here on, less the opponent's, as int64."""
        return self.get("lead")

    def __len__(self) -> int:
        return len(self.win)

    def __bool__(self) -> NoReturn:
        raise TypeError("values are neither true nor false: test values.win.any(), or len(values)")

    # A dict would compare the arrays, which have no single truth.
    __eq__ = object.__eq__
    __ne__ = object.__ne__
    __hash__ = object.__hash__  # type: ignore[assignment]

    def __repr__(self) -> str:
        labels = {self._label.split(" ")[-1]: self._label}
        return f"Values({', '.join(f'{labels.get(name, name)}={array!r}' for name, array in self.items())})"
