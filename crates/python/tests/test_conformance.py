"""The cases that every interface shares."""

import json
from pathlib import Path

import pytest

import heapbase

FOLDER = Path(__file__).resolve().parents[2] / "lookup" / "tests" / "conformance"
CASES = [
    {**case, "folder": folder}
    for folder in [FOLDER, FOLDER / "wide"]
    for case in json.loads((folder / "cases.json").read_text(encoding="utf-8"))
]
METRICS = ("margin", "remoteness", "grundy", "lead")
CLASSES = {
    heapbase.PositionError: {"bad_position", "rising_row"},
    heapbase.NotCoveredError: {"outside_table", "no_table"},
    heapbase.BadTableError: {"damaged", "not_a_table", "unsupported"},
    heapbase.FileError: {"io"},
    heapbase.RequestError: {"unknown_game"},
}


def cases_with(field):
    return pytest.mark.parametrize("case", [pytest.param(c, id=c["name"]) for c in CASES if field in c])


def beside(case):
    return {"state": case.get("state"), "turn": case.get("turn")}


def options(case):
    return {"play": case.get("play"), "metric": case.get("metric"), **beside(case)}


def table_for(case):
    if "file" in case:
        return heapbase.Table(case["folder"] / case["file"])
    return heapbase.Folder(case["folder"]).find(case["game"], case["piles"], **options(case))


def probe(case):
    if "file" in case:
        return table_for(case).probe(case["piles"])
    return heapbase.Folder(case["folder"]).probe(case["game"], case["piles"], **options(case))


def amounts(value):
    return {name: getattr(value, name) for name in METRICS if getattr(value, name) is not None}


def as_json(move):
    extras = {name: getattr(move, name) for name in ["add", "state", "turn", "score"] if getattr(move, name)}
    return {"take": move.take, "to": list(move.to), "outcome": move.outcome, **extras, **amounts(move)}


def without(item, *keys):
    return {key: value for key, value in item.items() if key not in keys}


def check_list(case, field, lister):
    moves = lister(table_for(case), case["piles"], **beside(case))
    assert [as_json(move) for move in moves] == [without(move, "in_place") for move in case[field]]
    return moves


@cases_with("answer")
def test_answer(case):
    table, value = table_for(case), probe(case)
    asked = {"game": table.game, "play": table.play, "piles": case["piles"]}
    assert {**asked, "outcome": value.outcome, **amounts(value)} == without(
        case["answer"], "period", "state", "turn"
    )

    batch = table.probe_batch([case["piles"]], **beside(case))
    assert (batch.win.item(), batch.draw.item()) == (value.outcome == "win", value.outcome == "draw")
    assert {name: array.item() for name, array in amounts(batch).items()} == amounts(value)


@cases_with("moves")
def test_moves(case):
    table, moves = table_for(case), check_list(case, "moves", heapbase.Table.moves)
    assert table.best_move(case["piles"], **beside(case)) == next(iter(moves), None)
    assert table.winning(case["piles"], **beside(case)) == [move for move in moves if move.win]


@cases_with("line")
def test_line(case):
    check_list(case, "line", heapbase.Table.best_line)


@cases_with("winning")
def test_winning(case):
    check_list(case, "winning", heapbase.Table.winning)


@cases_with("moves_error")
def test_moves_error(case):
    with pytest.raises(heapbase.RequestError) as raised:
        table_for(case).moves(case["piles"])
    assert raised.value.code == case["moves_error"]


@cases_with("error")
def test_error(case):
    with pytest.raises(heapbase.Error) as raised:
        probe(case)
    error = raised.value
    assert error.code == case["error"]
    assert error.code in CLASSES[type(error)]
    if "generate" in case:
        assert error.generate.startswith(case["generate"])
        assert error.generate in str(error)
    else:
        assert error.generate is None
