"""A source file under `docs` is read for its docstrings and comments, and never for its code."""

import pytest

RULES = "docs: [{}]\ninputs: {{n: 1..100}}\nquantities: {{size: 3 * n}}\n"
ENTRY = "code: [{{file: {}, call: size_of(n), gives: {{size: result}}}}]\n"


def checked(project, name, text, entry=""):
    return project.check({"rules/r.yaml": (RULES + entry).format(name, name), name: text})


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("m.py", '"""The model.\n\nsize = {} * n\n"""\nsize = 0\n', 3),
        ("m.py", "size = 0\n# So size = {} * n.\n", 2),
        ("m.py", "x = 'size = 9 * n'  # size = {} * n\n", 1),
        ("m.py", 'class A:\n    def f(self):\n        """Here $size = {} \\\\cdot n$."""\n', 3),
        ("m.cpp", 'auto s = "// size = 9 * n";\n// size = {} * n\nint size = 0;\n', 2),
        ("m.h", "/**\n * The buffer.\n *\n * size = {} * n\n */\n", 4),
        ("m.cu", "/// \\f$size = {} \\cdot n\\f$\n// size = n + 1;\n", 1),
    ],
)
def test_a_comment_is_a_statement(project, name, text, line):
    report = checked(project, name, text.format(3))
    assert (report["findings"], report.verdicts("size", name)) == ([], {"proved"})
    (finding,) = checked(project, name, text.format(4))["findings"]
    assert (finding["kind"], finding["locations"][0]["line"]) == ("mismatch", line)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("m.py", 'def size_of(n):\n    r"""The size.\n\n    .. math:: {} \\cdot n\n    """\n    return 3 * n\n'),
        ("m.py", 'def size_of(n):\n    """The size.\n\n    $$ {} n $$\n    """\n    return 3 * n\n'),
        ("m.cpp", "/// The size.\n///\n/// \\f[ {} \\cdot n \\f]\nint size_of(int n) {{ return 3 * n; }}\n"),
    ],
)
def test_a_lone_display_states_the_result(project, name, text):
    report = checked(project, name, text.format(3), ENTRY)
    assert [it["verdict"] for it in report["checks"] if it["path"] == name] == ["proved", "proved"]
    assert checked(project, name, text.format(4), ENTRY).alarms == [("mismatch", "size")]


def test_of_two_displays_neither_states_the_result(project):
    text = 'def size_of(n):\n    """The parts.\n\n    $$ n $$\n\n    $$ 2 n $$\n    """\n    return 3 * n\n'
    assert checked(project, "m.py", text, ENTRY).of_kind("mismatch") == []


def test_code_is_never_fixed(project):
    text = "# At n = 10, size = 31.\n"
    report = project.write({"rules/r.yaml": RULES.format("m.py"), "m.py": text}).report("check", "--fix")
    assert report.alarms == [("arithmetic", "size")]
    assert (project.root / "m.py").read_text() == text
