"""Runs the conformance cases against the C interface: conformance.py PROBE, built from probe.c."""

import json
import subprocess
import sys
import unittest
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[2] / "lookup" / "tests" / "conformance"
# What a move in C has where the JSON leaves a field out.
ABSENT = {"add": 0, "score": 0, "state": {}, "turn": ""}


def cases():
    for folder in [FOLDER, FOLDER / "wide"]:
        for case in json.loads((folder / "cases.json").read_text(encoding="utf-8")):
            yield folder, case


def is_narrow(item, piles):
    """Whether the narrow structures hold an answer or a move."""
    is_plain = not {"state", "turn", "lead"} & item.keys()
    return is_plain and item["outcome"] != "draw" and all(pile < 2**32 for pile in item[piles])


def without(item, *keys):
    return {key: value for key, value in item.items() if key not in keys}


class Conformance(unittest.TestCase):
    def test_the_wide_calls(self):
        for folder, case in cases():
            # A table of a domain would try millions of moves in search of the winning ones.
            if case.get("moves_error") == "too_many_moves":
                continue
            with self.subTest(case["name"]):
                if said := self.ask("wide", folder, case):
                    self.check_moves(said, case, lambda move: ABSENT | without(move, "in_place"))
                    if "moves" in case or "winning" in case:
                        winning = [
                            move
                            for move in case.get("moves", case.get("winning"))
                            if move["outcome"] == "win"
                        ]
                        self.assertEqual(
                            said["winning"], [ABSENT | without(move, "in_place") for move in winning]
                        )

    def test_the_narrow_calls(self):
        for folder, case in cases():
            if {"state", "turn"} & case.keys() or not all(0 <= pile < 2**32 for pile in case["piles"]):
                continue
            if "answer" in case and not is_narrow(without(case["answer"], "state", "turn"), "piles"):
                case = {**case, "error": "needs_wide"}
            elif not all(is_narrow(move, "to") for move in case.get("moves", [])):
                case = {**without(case, "moves", "line"), "moves_error": "needs_wide"}
            with self.subTest(case["name"]):
                if said := self.ask("narrow", folder, case):
                    self.check_moves(said, case, lambda move: without(move, "add", "in_place"))

    def ask(self, calls, folder, case):
        """Checks the error or the value. Gives all that was said, unless that was an error."""
        query = [case.get(key, "") for key in ("game", "play", "metric", "turn")]
        numbers = [
            *map(str, case["piles"]),
            *(f"{name}={value}" for name, value in case.get("state", {}).items()),
        ]
        command = [sys.argv[1], calls, folder / case.get("file", ""), *query, *numbers]
        run = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
        said = json.loads(run.stdout)

        self.assertEqual(said.get("error"), case.get("error"))
        if "error" in case:
            self.assertTrue(run.stderr)
            self.assertIn(case.get("generate", ""), run.stderr)
            return None
        self.assertEqual(
            said["value"], without(case["answer"], "game", "play", "piles", "period", "state", "turn")
        )
        return said

    def check_moves(self, said, case, as_in_c):
        self.assertEqual(
            said.get("moves_error"), "too_many_moves" if "winning" in case else case.get("moves_error")
        )
        if "moves" in case:
            moves = [as_in_c(move) for move in case["moves"]]
            self.assertEqual((said["moves"], said["best"]), (moves, moves[:1]))
        if "line" in case:
            self.assertEqual(said["line"], [as_in_c(move) for move in case["line"]])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
