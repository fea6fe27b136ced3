"""The examples of docs/python.md, and the docstrings."""

import doctest
import inspect
import re
from pathlib import Path

import pytest

import heapbase

PAGE = Path(__file__).resolve().parents[3] / "docs" / "python.md"


def test_the_examples_print_what_they_show():
    # Blanking the fences keeps the line numbers, and ends each example's output.
    text = re.sub(r"^```.*$", "", PAGE.read_text(encoding="utf-8"), flags=re.MULTILINE)
    examples = doctest.DocTestParser().get_doctest(text, {}, PAGE.name, str(PAGE), 0)
    result = doctest.DocTestRunner(verbose=False).run(examples)
    assert (result.failed, result.attempted) == (0, text.count(">>> "))
    assert result.attempted > 0


@pytest.mark.parametrize("name", heapbase.__all__)
def test_everything_public_has_a_docstring(name):
    item = getattr(heapbase, name)
    members = [member for key, member in vars(item).items() if key[0] != "_"] if inspect.isclass(item) else []
    routines = [member for member in members if inspect.isroutine(member) or inspect.isdatadescriptor(member)]
    assert [each for each in [item, *routines] if not each.__doc__] == []
