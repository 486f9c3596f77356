import pytest

from checker.design.errors import InvalidProject
from checker.design.sources import Sources
from checker.terms.budgets import budget


def words(sources, path):
    return sources.read(path).split()


def test_a_file_is_parsed_once_and_every_caller_has_read_it(tmp_path):
    (tmp_path / "a.txt").write_text("one two")
    sources = Sources(tmp_path)
    first, second = sources.fork(), sources.fork()
    assert first.once(words, "a.txt") is second.once(words, "a.txt")
    assert first.asked == second.asked == {("read", "a.txt")}


def test_a_failed_parse_is_recorded_as_a_read(tmp_path):
    sources = Sources(tmp_path)
    with pytest.raises(InvalidProject):
        sources.once(words, "missing.txt")
    assert sources.asked == {("read", "missing.txt")}


def test_the_effort_multiplies_the_budgets_for_the_length_of_a_run(tmp_path):
    with Sources(tmp_path, effort=3):
        assert budget(100) == 300
    assert budget(100) == 100
