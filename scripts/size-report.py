#!/usr/bin/env python3
"""Turn what a generation cost into time for each move and memory for each position.

Usage: scripts/size-report.py nim|waldo PILES HEIGHT KIB SECONDS...
"""

import sys
from math import comb
from statistics import median


def moves(game: str, piles: int, height: int) -> int:
    """Count the distinct moves of all the positions in a box."""
    if game == "nim":
        # A heap of h gives h moves to each position that holds one.
        return comb(height + 1, 2) * comb(piles - 1 + height, height)
    return sum(
        count * last * comb(height - last + count - 1, count - 1)
        for count in range(1, piles + 1)
        for last in range(1, height + 1)
    )


def main() -> None:
    game = sys.argv[1]
    piles, height, kib = map(int, sys.argv[2:5])
    seconds = median(map(float, sys.argv[5:]))
    positions = comb(piles + height, piles)
    print(
        f"{game} {piles}x{height}: {positions:,} positions, {seconds:.3f} s,"
        f" {1e9 * seconds / moves(game, piles, height):.3f} ns a move,"
        f" {kib / 1024:.0f} MiB or {1024 * kib / positions:.3f} bytes a position beyond the page cache"
    )


if __name__ == "__main__":
    main()
