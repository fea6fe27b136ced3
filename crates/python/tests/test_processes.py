"""Pickles, other processes and the command."""

import json
import multiprocessing
import os
import pickle
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import heapbase

COMMAND = Path(sysconfig.get_path("scripts")) / "heapbase"


def lower(piles):
    return [(heap - 1,) for heap in piles]


@pytest.mark.parametrize("protocol", [0, pickle.HIGHEST_PROTOCOL])
def test_everything_pickles_after_a_change_of_directory(protocol):
    def copy(thing):
        return pickle.loads(pickle.dumps(thing, protocol))

    nothing = heapbase.Folder()
    games = [
        "nim",
        heapbase.Game("text", rules="a -> a - 1"),
        heapbase.Game("code", moves=lower, version="1"),
    ]
    tables, folder = [heapbase.generate(game, 1, 9) for game in games], heapbase.Folder()
    os.mkdir("elsewhere")
    os.chdir("elsewhere")
    for game, table in zip(games, tables, strict=True):
        assert copy(table).moves([5]) == copy(folder.find(game, [5])).moves([5]) == copy(table.moves([5]))
        assert copy(folder).probe(copy(game), [5]) == copy(table.probe([5])) == table.probe([5])
    values, solution = copy(tables[0].probe_batch([[1], [5], [0]])), heapbase.solve("nim", [5, 2])
    assert (len(values), values.margin.tolist()) == (3, [0, 4, 0])
    assert (copy(solution), copy(solution).winning) == (solution, solution.winning)
    assert copy(nothing).path.is_absolute()


def test_a_pool_of_processes(nim):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.map(nim.best_move, [[11, 5], [0]]) == [nim.best_move([11, 5]), None]


@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
def test_a_forked_worker_does_what_its_parent_has_done():
    code = """
import multiprocessing, os, heapbase

def work(folder):
    for game, metric in [("nim", "margin"), ("waldo", "outcome"), ("kayles", "grundy")]:
        table = heapbase.generate(game, total=30, metric=metric, folder=folder)
        table.check(deep=True)
        heapbase.compress(table.path).check(sample=10)
        heapbase.solve(game, [9, 5], play="misere", folder="none")
    heapbase.generate("waldo", 20, 20, metric="outcome", compress=True, folder=folder).check(deep=True)

work("parent")
with multiprocessing.get_context("fork").Pool(1) as pool:
    pool.apply_async(work, ["child"]).get(60)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_result_is_neither_true_nor_false(nim):
    lost = [14, 11, 5]
    results = [nim.probe(lost), heapbase.solve("nim", lost), nim.probe_batch([lost])]
    for result in [*results, nim.select(total=1, piles=2)]:
        with pytest.raises(TypeError, match="neither true nor false"):
            bool(result)


def test_the_command(nim):
    def run(*arguments, text=""):
        return subprocess.run([COMMAND, *arguments], input=text, capture_output=True, text=True)

    assert json.loads(run("probe", nim.path, text="14 11 5").stdout)["margin"] == 6
    assert [run("--version").stdout, run("probe", nim.path, "31").returncode, run("nonsense").returncode] == [
        f"heapbase {heapbase.__version__}\n",
        1,
        2,
    ]
