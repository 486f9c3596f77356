import pytest

from checker.design.context import RunContext
from checker.design.errors import InvalidProject
from checker.terms.budgets import budget


def words(context, path):
    return context.read(path).split()


def test_a_file_is_parsed_once_and_every_caller_has_read_it(tmp_path):
    (tmp_path / "a.txt").write_text("one two")
    context = RunContext(tmp_path)
    first, second = context.fork(), context.fork()
    assert first.once(words, "a.txt") is second.once(words, "a.txt")
    assert first.asked == second.asked == {("read", "a.txt")}


def test_a_failed_parse_is_recorded_as_a_read(tmp_path):
    context = RunContext(tmp_path)
    with pytest.raises(InvalidProject):
        context.once(words, "missing.txt")
    assert context.asked == {("read", "missing.txt")}


def test_the_effort_multiplies_the_budgets_for_the_length_of_a_run(tmp_path):
    with RunContext(tmp_path, effort=3):
        assert budget(100) == 300
    assert budget(100) == 100
