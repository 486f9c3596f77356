"""Another source file is cut into declarations without lexing its bodies."""

from checker.readers.code.cpp.source.skim import skim

SOURCE = r"""
#define OPEN { \
    int hidden() {
// int commented() {
namespace a { namespace {
int inner() { return '}'; }
}
/* } */ int Plan::Size(int n = 1'000) const { puts("} \" {"); puts(R"x(})")x"); return n; }
int table[] = {1, Fill(2)};
}
extern "C" { static void last() {} }
"""


def test_braces_in_comments_literals_and_directives_do_not_count():
    found = [(it.name, it.at.line, it.namespaces, it.is_internal) for it in skim(SOURCE, "m.cpp")]
    assert found == [
        ("inner", 6, ("a",), True),
        ("Size", 8, ("a",), False),
        ("", 9, ("a",), False),
        ("last", 11, (), True),
    ]


def test_a_declaration_names_the_words_of_its_body():
    _, size, table, _ = skim(SOURCE, "m.cpp")
    assert (size.names("puts"), size.names("put"), "Fill" in table.head) == (True, False, True)
