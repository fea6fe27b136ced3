"""Measures Table.probe_batch on random positions of waldo 10x10. Needs a release build: `pip install .`

It fails if an array of NumPy's default integers and layout is probed slower than the bar.
"""

import statistics
import sys
import tempfile
import timeit
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

import heapbase

ROWS = 5_000_000
RUNS = 5
BAR = 10e6
DEFAULT = "int64"


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        table = heapbase.generate("waldo", piles=10, height=10, folder=folder)
        every = np.array([piles + (0,) * (10 - len(piles)) for piles, _ in table], dtype=np.int64)
        rows = every[np.random.default_rng(1).integers(len(every), size=ROWS)]
        arrays: dict[str, ArrayLike] = {
            DEFAULT: rows,
            "uint8": rows.astype(np.uint8),
            "int64, column-major": np.asfortranarray(rows),
            "int32, byte-swapped": rows.astype(np.dtype(np.int32).newbyteorder()),
        }
        print(f"{table}: {ROWS:,} rows, median of {RUNS} runs")
        rates = {}
        for name, array in arrays.items():
            seconds = timeit.repeat(partial(table.probe_batch, array), number=1, repeat=RUNS)
            rates[name] = ROWS / statistics.median(seconds)
            print(f"{name:20} {rates[name] / 1e6:6.1f} million positions a second")
    return 0 if rates[DEFAULT] >= BAR else 1


if __name__ == "__main__":
    sys.exit(main())
