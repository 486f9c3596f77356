"""Which functions `diff` compares with no rule file, how it pairs them, and how it groups and shows what it finds."""

import pytest

SIZE = "def size(n):\n    return n * 4\n"
DOUBLED = SIZE.replace("4", "8")


def severities(report):
    return [(it["kind"], it["severity"], it["subject"]) for it in report["findings"]]


def rows(report):
    return {it["subject"]: it["verdict"] for it in report["checks"]}


def test_two_commits_are_compared_whatever_the_work_tree_holds(project, git, commit):
    commit({"a.py": SIZE, "b.py": SIZE.replace("size", "other")})
    git("branch", "base")
    commit({"a.py": DOUBLED})
    git("branch", "topic")
    git("checkout", "-q", "base")
    commit({"b.py": DOUBLED.replace("size", "other")})
    project.write({"a.py": "not python("})
    assert rows(project.report("diff", "base..topic")) == {"size": "refuted", "other": "refuted"}
    report = project.report("diff", "base...topic")
    assert rows(report) == {"size": "refuted"}
    assert report["findings"][0]["sides"][0]["source"] == "    return n * 8"


def test_test_files_are_left_out_unless_they_are_named(project, diff):
    paths = ["models/a.py", "models/test_b.py", "tests/c.py", "contest.py"]
    assert len(diff(dict.fromkeys(paths, SIZE), dict.fromkeys(paths, DOUBLED))["checks"]) == 2
    for glob, expected in (("tests/*.py", ["tests/c.py"]), ("models", paths[:2]), ("test_*", paths[1:2]), ("none", [])):
        assert [it["path"] for it in project.report("diff", "HEAD", "--only", glob)["checks"]] == expected


def test_entries_get_a_note_for_what_they_miss_and_all_compares_it(project, diff):
    code = "def f(n):\n    return size(n) + 1\n\n\ndef g(n):\n    return n * 3\n\n\n" + SIZE
    rules = {"rules/a.yaml": "inputs: {n: 1..9}\ncode: [{file: a.py, call: f(n), gives: {y: result}}]\n"}
    report = diff({"a.py": code, **rules}, {"a.py": code.replace("n * 4", "n << 2").replace("3", "5")})
    assert (severities(report), rows(report)) == ([("unchecked", "note", "g")], {"y": "proved"})
    everything = project.report("diff", "HEAD", "--all")
    assert rows(everything) == {"f": "proved", "g": "refuted", "size": "proved", "y": "proved"}


def test_a_constant_is_followed_through_imports(diff):
    files = {
        "pkg/__init__.py": "from .chip import CORES\n",
        "pkg/chip.py": "CORES = 32\n",
        "a.py": "from pkg import CORES\n\n\ndef share(n):\n    return n // CORES\ndef rest(n):\n    return n % CORES\n",
        "b.py": "import a\n\n\ndef twice(n):\n    return a.share(n) * 2\n\n\ndef alone(n):\n    return n * 2\n",
    }
    (finding,) = diff(files, {"pkg/chip.py": "CORES = 40\n"})["findings"]
    assert (finding["subject"], finding["locations"][0]["path"]) == ("share", "pkg/chip.py")
    assert sorted(finding["affects"]) == ["rest", "twice"]


@pytest.mark.parametrize(("caller", "subjects"), [("1 + size(n)", ["size"]), ("size(n) + 2", ["size", "total"])])
def test_an_edited_caller_is_reported_only_for_a_change_of_its_own(diff, caller, subjects):
    total = "\n\ndef total(n):\n    return {}\n"
    report = diff({"a.py": SIZE + total.format("size(n) + 1")}, {"a.py": DOUBLED + total.format(caller)})
    assert [it["subject"] for it in report["findings"]] == subjects
    assert report["findings"][0]["affects"] == ["total"]


def test_a_helper_whose_callers_are_unchanged_is_a_note(diff):
    total = "\n\ndef total(n):\n    return size(n) * {}\n"
    report = diff({"a.py": SIZE + total.format(2)}, {"a.py": DOUBLED + total.format(1)})
    assert (severities(report), rows(report)) == (
        [("mismatch", "note", "size")],
        {"size": "refuted", "total": "proved"},
    )


@pytest.mark.parametrize(
    ("before", "after", "condition"),
    [
        ("(n - 1) // 8 + 1", "max(n - 1, 0) // 8 + 1", "only where an input is 0"),
        ("n + 1", "n * (n + 1) // n", "where n == 0"),
        ("n * n // 3", "int(n * n / 3)", "only past 2^53"),
    ],
)
def test_a_change_at_the_edges_is_a_warning(diff, before, after, condition):
    (finding,) = diff(*({"a.py": f"def f(n):\n    return {it}\n"} for it in (before, after)))["findings"]
    assert (finding["kind"], finding["severity"]) == ("mismatch", "warning")
    assert condition in finding["condition"]


def test_the_condition_of_a_change_is_exact_where_that_is_proved(diff):
    before, after = ({"a.py": f"def f(n):\n    return {it}\n"} for it in ("(n + 15) // 16", "n // 16 + 1"))
    assert diff(before, after)["findings"][0]["condition"] == "whenever n % 16 == 0"


NEW_OPTIONS = {
    "parameter": (SIZE, "def size(n, width=WIDTH):\n    return n * width\n"),
    "passed by all callers": (SIZE, "def size(n, width):\n    return n * width\n\n\nBIG = size(9, WIDTH)\n"),
    "key": ("def size(c):\n    return c['n'] * 4\n", "def size(c):\n    return c['n'] * c.get('width', WIDTH)\n"),
    "argparse": (
        "def size(args):\n    return args.n * 4\n",
        "def options(p):\n    p.add_argument('--width', default=WIDTH)\n"
        "def size(args):\n    return args.n * args.width\n",
    ),
    "computed by the constructor": (
        "class A:\n    def __init__(self, n):\n        self.n = n\n"
        "    def size(self):\n        return self.n * 4 + 1\n",
        "class A:\n    def __init__(self, n, width=WIDTH):\n        self.n = n\n        self.row = n * width\n\n"
        "    def size(self):\n        return self.row + 1\n",
    ),
}


@pytest.mark.parametrize("case", NEW_OPTIONS)
def test_something_new_is_compared_at_its_default(project, diff, case):
    before, after = NEW_OPTIONS[case]
    report = diff({"a.py": before}, {"a.py": after.replace("WIDTH", "4")})
    assert (report.alarms, report["checks"][-1]["verdict"]) == ([], "proved")
    report = project.write({"a.py": after.replace("WIDTH", "8")}).report("diff", "HEAD")
    assert [subject.rpartition(".")[2] for _, subject in report.alarms] == ["size"]


def test_a_changed_default_is_a_change(diff):
    before, after = ({"a.py": f"def f(n, tile={it}):\n    return n // tile\n"} for it in (16, 32))
    (finding,) = diff(before, after)["findings"]
    assert "the default of tile is 32, but was 16" in finding["message"]


def test_a_function_that_is_renamed_and_moved_is_paired(project, git, commit):
    commit({"a.py": "def size(n, w):\n    rows = (n + 15) // 16\n    return rows * w * 4\n"})
    git("rm", "-q", "a.py")
    project.write({"b.py": "def bytes_of(count, w):\n    rows = (count + 15) // 16\n    return rows * 4 * w\n"})
    report = project.report("diff", "HEAD")
    assert (report.alarms, rows(report)) == ([], {"bytes_of": "proved"})
    said = " ".join(it["message"] for it in report["findings"])
    assert "`count` for `n`" in said and "`size` in a.py" in said


@pytest.mark.parametrize(
    ("before", "after", "said"),
    [
        ("return {'a': n * 2}", "return {'a': n + n, 'b': n}", "new output: `result['b']`"),
        ("return n * 2, n", "return (n * 2,)", "lost an output: `result[1]`"),
        ("return n * 2", "assert n < 99\n    return n * 2", "new guard"),
        ("if n > 9:\n        raise ValueError(n)\n    return n * 2", "return n * 2", "raises ValueError"),
        ("return 8 // n", "return 8 // n if n else 0", "divides by zero"),
    ],
)
def test_outputs_and_guards_on_one_side_are_notes(diff, before, after, said):
    report = diff(*({"a.py": f"def f(n):\n    {it}\n"} for it in (before, after)))
    assert (severities(report), rows(report)) == ([("unchecked", "note", "f")], {"f": "proved"})
    assert said in report["findings"][0]["message"]


def test_a_status_guard_in_cpp_is_a_note(diff):
    code = "bool Plan(short n, int& tiles) { GUARD tiles = n / 16; return true; }"
    report = diff({"a.cpp": code.replace("GUARD", "")}, {"a.cpp": code.replace("GUARD", "if (n > 99) return false;")})
    assert (severities(report), rows(report)) == ([("unchecked", "note", "Plan")], {"Plan": "proved"})


def test_a_bad_file_and_an_endless_function_cost_only_themselves(diff, monkeypatch):
    monkeypatch.setattr("checker.readers.code.behaviour.recorder.MAX_STEPS", 200)
    endless = (
        "def big(n):\n    return sum(i * j * n for i in range(250) for j in range(250) for k in range(250)) + {}\n"
    )
    before = {"a.py": SIZE, "b.py": SIZE, "c.py": endless.format(1)}
    report = diff(before, {"a.py": DOUBLED, "b.py": "def size(n:\n", "c.py": endless.format(2)})
    assert sorted(report.alarms) == [("mismatch", "size"), ("unchecked", "b.py"), ("unchecked", "big")]
    assert "1 file could not be read." in report["notices"]


def test_a_change_of_layout_is_proved_and_new_functions_are_named(diff):
    after = b"\xef\xbb\xbfdef size(n):\r\n    return (n * 4)  # bytes\r\ndef more(n):\r\n    return n + 1\r\n".decode()
    report = diff({"a.py": SIZE}, {"a.py": after})
    assert (rows(report), report["notices"]) == ({"size": "proved"}, ["New, and so not compared: `more`."])


def test_the_output_is_the_same_on_several_cores(project, commit):
    commit({f"m{number}.py": SIZE * 9 for number in range(6)})
    project.write({f"m{number}.py": SIZE * 8 + DOUBLED for number in range(6)})
    assert project.run("diff", "HEAD", "-j1") == project.run("diff", "HEAD", "-j3")


def test_tables_keep_the_users_text_as_text(project, commit):
    code = "def f(n):\n    return {{'<b>|@x': n {} 2}}\n"
    commit({"a|b.py": code.format("*")})
    project.write({"a|b.py": code.format("|")})
    row = project.run("diff", "HEAD", "--format", "markdown").out.split("\n")[4]
    assert row.startswith(r"| `f` | `a\|b.py:1` | **changed** |") and row.replace(r"\|", "").count("|") == 5
    page = project.run("diff", "HEAD", "--format", "html").out
    assert page.index('<table id="functions">') < page.index('id="finding-1"') and "<b>|@x" not in page
