"""Tables and folders as HTML, for a notebook."""

from html import escape

from heapbase._errors import Error
from heapbase._native import Folder, Table

# The largest pile in the corner of a table that is shown.
_CORNER = 12


def table(shown: Table) -> str:
    """What the table is of, and its first values over two piles."""
    title = f"<b>{escape(shown.game)}</b>, {shown.play} play, {shown._metric_in_words()}"
    summary = f"<p>{title}: {_positions(shown)} positions ({escape(shown.domain)})</p>"
    try:
        most = _CORNER if shown.height is None else min(shown.height, _CORNER)
        values, wins = shown.grid(most).tolist(), shown.grid(most, show="outcome").tolist()
    except Error as error:
        return f"{summary}<p>{escape(str(error))}</p>"

    def cell(value: int | None, win: int | None) -> str:
        text = "" if value is None else "LWD"[value] if shown.metric == "outcome" else value
        return f"<td><b><u>{text}</u></b></td>" if win == 0 else f"<td>{text}</td>"

    rows = ["<th></th>" + "".join(f"<th>{second}</th>" for second in range(len(values[0])))]
    rows += [f"<th>{first}</th>{''.join(map(cell, row, wins[first]))}" for first, row in enumerate(values)]
    return summary + _table(rows) + "<p>The first pile down, the second across; losses are underlined.</p>"


def folder(shown: Folder) -> str:
    """A row for each table."""
    rows = ["".join(f"<th>{name}</th>" for name in ["game", "play", "metric", "domain", "positions"])]
    for each in shown.tables:
        cells = [each.game, each.play, each._metric_in_words(), each.domain, _positions(each)]
        rows.append("".join(f"<td>{escape(cell)}</td>" for cell in cells))
    skipped = "".join(f"<p>skipped {escape(str(error))}</p>" for error in shown.skipped)
    return f"<p><b>{escape(str(shown.path))}</b></p>{_table(rows)}{skipped}"


def _positions(shown: Table) -> str:
    return "infinitely many" if shown.positions is None else f"{shown.positions:,}"


def _table(rows: list[str]) -> str:
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"
