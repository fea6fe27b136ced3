"""Generating tables: options, progress and interruption."""

import os
import signal
import threading
import time
import warnings
from pathlib import Path

import pytest

import heapbase

# Solved by the general kernel, in many steps.
SLOW = ("chomp", 11, 11)


def test_options():
    table = heapbase.generate("subtract:3,1", start=[9, 0, 4], play="misere", metric="grundy", threads=1)
    assert table.path == Path("tablebases/subtract_1_3-2x9-misere-grundy.hbt")
    assert heapbase.generate("nim", 2, 2, folder="a/b").path.parent == Path("a/b")
    assert heapbase.generate("nim", 2, 2, output=Path("mine.hbt")).path == Path("mine.hbt")


@pytest.mark.parametrize(
    ("request_", "code"),
    [
        ({"game": "hopscotch"}, "unknown_game"),
        ({"piles": 0}, "invalid_request"),
        ({"piles": -1}, "invalid_request"),
        ({"height": 2.5}, "invalid_request"),
        ({"height": 2**32 + 2}, "invalid_request"),
        ({"threads": 0}, "invalid_request"),
        ({"play": "fair"}, "invalid_request"),
        ({"metric": "speed"}, "invalid_request"),
        ({"piles": 100, "height": 100}, "too_large"),
        ({"piles": None, "height": None, "start": [1, 2]}, "rising_row"),
    ],
)
def test_a_refused_request_writes_nothing(request_, code):
    with pytest.raises(heapbase.Error) as raised:
        heapbase.generate(**{"game": "waldo", "piles": 2, "height": 2, **request_})
    assert raised.value.code == code
    assert os.listdir() == []


@pytest.mark.parametrize(
    "options", [{"height": None}, {"start": [1]}, {"folder": "a", "output": "b"}, {"progress": "yes"}]
)
def test_wrong_usage(options):
    with pytest.raises(TypeError):
        heapbase.generate("nim", **{"piles": 2, "height": 2, **options})


def test_another_file_is_replaced_only_by_force():
    Path("mine.hbt").write_text("notes")
    with pytest.raises(heapbase.RequestError) as raised:
        heapbase.generate("nim", 2, 2, output="mine.hbt")
    assert raised.value.code == "occupied"
    assert len(heapbase.generate("nim", 2, 2, output="mine.hbt", force=True)) == 6


def test_a_damaged_table_is_replaced_with_a_warning():
    path = heapbase.generate("nim", 2, 2).path
    intact = path.read_bytes()
    path.unlink()
    path.write_bytes(intact[:-1])
    with pytest.warns(UserWarning, match="damaged"):
        heapbase.generate("nim", 2, 2)
    assert path.read_bytes() == intact


def test_progress_is_reported_on_the_calling_thread():
    calls = []

    def record(solved, positions):
        calls.append((solved, positions, threading.get_ident()))

    table = heapbase.generate("waldo", 8, 8, progress=record)
    assert calls == sorted(calls)
    assert calls[-1] == (len(table), len(table), threading.get_ident())

    calls.clear()
    heapbase.generate("waldo", 8, 8, progress=record)
    assert calls == []


def test_progress_is_shown_only_if_asked_for(capfd):
    heapbase.generate("nim", 2, 2)
    heapbase.generate("nim", 2, 3, progress=False)
    assert capfd.readouterr() == ("", "")
    heapbase.generate("waldo", 8, 8, progress=True)
    out, err = capfd.readouterr()
    assert (out, err.split("\r")[-1].rstrip(" \n")) == ("", "waldo 8x8 [####################] 100% of 12,870")
    assert err.endswith("\n")


@pytest.mark.parametrize("box", [("nim", 1, 1), SLOW])
def test_an_exception_from_progress_is_raised(box):
    with pytest.raises(ZeroDivisionError):
        heapbase.generate(*box, progress=lambda solved, positions: solved / 0)


@pytest.mark.skipif(os.name != "posix", reason="sends SIGINT")
def test_ctrl_c_stops_a_run_and_the_same_call_resumes_it():
    reports = {}

    def press_ctrl_c():
        while not reports:
            time.sleep(0.001)
        os.kill(os.getpid(), signal.SIGINT)

    # A shell starts a background job with SIGINT ignored.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        threading.Thread(target=press_ctrl_c, daemon=True).start()
        # This progress function runs no bytecode, so only generate itself can notice the signal.
        with pytest.raises(KeyboardInterrupt):
            heapbase.generate(*SLOW, threads=1, progress=reports.__setitem__)
    finally:
        signal.signal(signal.SIGINT, handler)
    assert heapbase.Folder().tables == []

    later = {}
    resumed = heapbase.generate(*SLOW, progress=later.__setitem__)
    assert max(reports) < min(later) < len(resumed)
    assert resumed.path.read_bytes() == heapbase.generate(*SLOW, output="unbroken.hbt").path.read_bytes()


def test_a_function_s_table_is_kept_only_for_its_version():
    def solves(version):
        reports = []
        game = heapbase.Game("steps", moves=lambda piles: [(heap - 1,) for heap in piles], version=version)
        heapbase.generate(game, 1, 9, progress=lambda *report: reports.append(report))
        return bool(reports)

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        assert [solves(version) for version in [None, None, "1", "1", "2"]] == [True, True, True, False, True]
    with pytest.raises(TypeError, match="version"):
        heapbase.Game("text", rules="a -> a - 1", version="1")


def test_a_file_that_changes_is_noticed():
    table, folder = heapbase.generate("nim", 3, 30), heapbase.Folder()
    assert folder.probe("nim", [1]).win is False
    table.path.chmod(0o644)
    table.path.write_bytes(b"")
    for use in [lambda: table.probe_batch([[1]]), table.grid, table.to_numpy, lambda: list(table)]:
        with pytest.raises(heapbase.BadTableError) as caught:
            use()
        assert (caught.value.code, caught.value.index) == ("changed", None)
    heapbase.generate("nim", 2, 40)
    assert (folder.find("nim", [1]).height, len(folder.skipped)) == (40, 1)


def test_a_name_means_one_game():
    for take in [1, 2]:
        table = heapbase.generate(heapbase.Game("t", rules=f"a -> a - {take}"), 1, 9, folder=f"apart{take}")
        table.path.rename(f"{take}.hbt")
    with pytest.raises(heapbase.RequestError) as caught:
        heapbase.Folder(".").probe("t", [4])
    assert caught.value.code == "ambiguous_game"
