"""A wrong sum's message gives the value that the sum really has."""

from checker.checks.documents.run import check_plain_arithmetic
from checker.design.context import RunContext


def test_a_figure_that_ignores_the_units_is_not_given_as_the_right_value(tmp_path):
    (tmp_path / "doc.md").write_text("128 MiB / 4 KiB = 32\n")
    (finding,) = check_plain_arithmetic(["doc.md"], RunContext(tmp_path)).findings
    assert finding.message == "`128 MiB / 4 KiB` is 32768, not 32"


def test_the_value_has_as_many_digits_as_the_figure(tmp_path):
    (tmp_path / "doc.md").write_text("6 * 4186275840 * 12288 = 308646629068800\n")
    (finding,) = check_plain_arithmetic(["doc.md"], RunContext(tmp_path)).findings
    assert finding.message == "`6 * 4186275840 * 12288` is 308645745131520, not 308646629068800"


def test_sides_of_unlike_dimensions_get_no_value_and_no_fix(tmp_path):
    (tmp_path / "doc.md").write_text("20 MB * 500 GB/s = 40 us\n")
    (finding,) = check_plain_arithmetic(["doc.md"], RunContext(tmp_path)).findings
    assert finding.message == "`20 MB * 500 GB/s` does not have the dimension of 40 us"
    assert finding.fix is None


def test_a_step_that_converts_the_unit_is_not_counted_twice(tmp_path):
    (tmp_path / "doc.md").write_text("2048 KiB / 1024 = 3 MiB\n")
    (finding,) = check_plain_arithmetic(["doc.md"], RunContext(tmp_path)).findings
    assert finding.message == "`2048 KiB / 1024` is 2 MiB, not 3 MiB"
