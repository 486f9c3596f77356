"""Kinds of change that are common in the histories of public projects."""

import pytest

from checker.checks.revisions.functions import shares, users


def python(code):
    return {"m.py": "def f(xs, i, j):\n" + "".join(f"    {line}\n" for line in code.split("\n"))}


def verdicts(report):
    return {it["subject"]: it["verdict"] for it in report["checks"]}


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ("return xs[i] * 2", "return xs[i + 1] * 2", "refuted"),
        ("return xs[i].rows * 2", "return xs[i].cols * 2", "refuted"),
        ("return xs[i] * 2 if i == j else 0", "return xs[j] * 2 if i == j else 0", "unknown"),
        ("return xs[0] * 2 if i == 0 else 0", "return xs[i] * 2 if i == 0 else 0", "unknown"),
        ("return xs[-1] * 2", "return xs[len(xs) - 1] * 2", "unknown"),
        ("return xs.get(i) * 2", "return xs[i] * 2", "unknown"),
    ],
)
def test_items_at_computed_indices_are_inputs(diff, old, new, verdict):
    assert verdicts(diff(python(old), python(new))) == {"f": verdict}


def test_a_generator_that_yields_fewer_items_has_changed(diff):
    code = "for k in range(1, i + 1):\n    if i % k == 0{}:\n        yield k * 2"
    assert verdicts(diff(python(code.format("")), python(code.format(" and k < i")))) == {"f": "refuted"}


def test_logged_text_may_still_fail(diff):
    code = 'import logging\nlogging.info(f"{{round({}, 2)}}")\nreturn i * j'
    assert verdicts(diff(python(code.format("i")), python(code.format("i / (j - 3)")))) == {"f": "refuted"}


def test_fields_that_were_regrouped_give_no_witness(diff):
    code = "struct Grid {{ {} }};\nlong cells(const Grid& g) {{ return {}; }}\n"
    old, new = code.format("long rows; long cols;", "g.rows + g.cols"), code.format("long n[2];", "g.n[0] + g.n[1]")
    report = diff({"m.cc": old}, {"m.cc": new})
    assert report.alarms == [("unchecked", "cells")]
    assert "g.rows" in report["findings"][0]["cause"]


def test_a_new_field_that_a_method_sets_is_not_taken_at_its_default(diff):
    code = "struct T {{ long n_; {} long size() {{ return n_ * 2{}; }} }};\n"
    new = code.format("long pad_{0}; void init() { pad_ = 8; }", " + pad_")
    assert verdicts(diff({"m.cc": code.format("", "")}, {"m.cc": new}))["T::size"] == "refuted"


def test_a_new_loop_does_not_shift_the_pairing_of_the_others(diff):
    loop = "    s = 0\n    for it in xs.{0}:\n        s = s * 3 % it.{0}\n    out.{0} = s\n"
    old, new = ({"m.py": "def f(xs, out):\n" + "".join(map(loop.format, names))} for names in ("b", "ab"))
    assert verdicts(diff(old, new)) == {"f": "proved"}


USERS = "K = {}\n\ndef base(n):\n    return n * {}\n" + "".join(
    f"\ndef {name}(n):\n    return {value}\n"
    for name, value in [("one", "base(n) + 1"), ("two", "base(n) + n + 2"), ("a", "K * n"), ("b", "K * n + 1")]
)


def test_callers_past_the_limit_on_work_are_named(project, commit, monkeypatch):
    monkeypatch.setattr(users, "USERS_WORK", 1)
    commit({"m.py": USERS.format(2, 2)})
    report = project.write({"m.py": USERS.format(2, 3)}).report("diff", "HEAD")
    assert (verdicts(report), report.alarms) == ({"base": "refuted", "one": "refuted"}, [("mismatch", "base")])


def test_users_of_a_constant_past_the_limit_on_work_are_a_warning(diff, monkeypatch):
    monkeypatch.setattr(users, "USERS_WORK", 1)
    report = diff({"m.py": USERS.format(2, 2)}, {"m.py": USERS.format(3, 2)})
    assert sorted(report.alarms) == [("mismatch", "a"), ("unchecked", "b")]


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ("return m.at(k) * 2;", "return m.at(k) + m.at(k);", "proved"),
        ("return m.at(k) * 2;", "return m.at(k) * 3;", "refuted"),
        ("return m[k] * 2;", "long v = m[k]; return v + v;", "proved"),
        ("return m[k] * 2;", "return m[k] * 3;", "refuted"),
        ("m[k] = k * 2; return 0;", "m[k] = k * 3; return 0;", "refuted"),
        ('s["a"] = k * 2; return 0;', 's["a"] = k * 3; return 0;', "refuted"),
        ('return s["a"] * 2;', 'return s["b"] * 2;', "unknown"),
        ("return m.size() * 2;", "return m.size() << 1;", "proved"),
        ("m[k] = 4; return m[k] * 2;", "m[k] = 4; return 8;", "unknown"),
        ("long a = m.size(); m[k]; return a * 2;", "m[k]; return m.size() * 2;", "unknown"),
        ("long a = m.at(k); fill(m); return a * 2;", "fill(m); return m.at(k) * 2;", "unknown"),
        ("long a = v[k]; fill(v); return a * 2;", "fill(v); return v[k] * 2;", "unknown"),
        ("long a = m.at(k); m.at(1) = 3; return a * 2;", "m.at(1) = 3; return m.at(k) * 2;", "unknown"),
        ("return v[k] * 2;", "return v[k + 1] * 2;", "refuted"),
    ],
)
def test_containers_that_are_inputs(diff, old, new, verdict):
    head = "#include <map>\n#include <string>\n#include <vector>\n"
    head += "long f(std::map<int, long>& m, std::map<std::string, long>& s, std::vector<long>& v, int k) { "
    assert verdicts(diff({"m.cc": f"{head}{old} }}\n"}, {"m.cc": f"{head}{new} }}\n"})) == {"f": verdict}


@pytest.mark.parametrize(
    ("parameter", "code"),
    [
        ("part=0.9", "assert 0.5 <= part < 1\nreturn n * {}"),
        ("part: float", "return n * {} if 0 < part < 1 else n"),
        ("part", "return n * {} if 0.5 <= part < 1 else n"),
        ("cfg", "return n * {} if 0.5 <= cfg.part < 1 else n"),
        ("part=0.9", "return n * {} if part == 0.5 else n"),
        ("part=0.9", "return n * {} if part % 1 else n"),
    ],
)
def test_a_branch_that_only_a_fraction_takes_is_read(diff, parameter, code):
    code = f"def f(n, {parameter}):\n    " + code.replace("\n", "\n    ") + "\n"
    assert verdicts(diff({"m.py": code.format(2)}, {"m.py": code.format(3)})) == {"f": "refuted"}


SYSTEM = """class System:
    def __init__(self, cfg):
        self.{name} = cfg["bw"]{stored}
        self.share = cfg["share"]

    def rate(self):
        return self.{name} * self.share{used}
"""


@pytest.mark.parametrize("name", ["bw", "bytes_per_second"])
@pytest.mark.parametrize(("stored", "verdict"), [(" * 1e9", "proved"), (" * 1e6", "refuted")])
def test_a_unit_that_moves_into_the_constructor(diff, name, stored, verdict):
    old, new = SYSTEM.format(name="bw", stored="", used=" * 1e9"), SYSTEM.format(name=name, stored=stored, used="")
    assert verdicts(diff({"m.py": old}, {"m.py": new})) == {"System.__init__": "refuted", "System.rate": verdict}


def test_a_unit_that_moves_into_a_setter_is_no_witness(diff):
    old, new = SYSTEM.format(name="bw", stored="", used=" * 1e9"), SYSTEM.format(name="bw", stored=" * 1e9", used="")
    report = diff(*({"m.py": it.replace("__init__", "configure")} for it in (old, new)))
    assert verdicts(report) == {"System.configure": "refuted", "System.rate": "unknown"}


def test_a_rounding_error_is_found_behind_a_coarser_rounding(diff):
    code = "return round({} / 1e18, 2)"
    report = diff(python(code.format("4 * i * j * j")), python(code.format("int(4.0 * i * j * j)")))
    (finding,) = report["findings"]
    i, j = finding["witness"]["i"], finding["witness"]["j"]
    assert finding["severity"] == "warning"
    assert round(4 * i * j * j / 1e18, 2) != round(int(4.0 * i * j * j) / 1e18, 2)


def test_a_product_that_leaves_through_a_call_has_a_row(diff):
    assert verdicts(diff(python("xs.resize(i * j)"), python("xs.resize(i * i)"))) == {"f": "refuted"}


def test_strings_that_are_comments_are_no_edit(diff):
    code = "for it in xs:\n    {}\n    i = j(i) * 2\nreturn i"
    (row,) = diff(python(code.format("'double it'")), python(code.format("# double it")))["checks"]
    assert (row["verdict"], row.get("assumes", [])) == ("proved", [])


def test_undecided_callers_share_one_note(diff):
    code = "import lib\ndef base(n): return n * {}\n"
    code += "".join(f"def {it}(n): return lib.{it}(base(n)) * 2\n" for it in "abc")
    report = diff({"m.py": code.format(2)}, {"m.py": code.format(3)})
    assert [it["severity"] for it in report["findings"]] == ["error", "note"]
    assert "`a`, `b`, `c`" in report["findings"][1]["message"]


def test_another_object_may_keep_the_old_name_of_a_renamed_attribute(diff):
    code = "class Link:\n    def __init__(self, cfg):\n        self.{} = cfg.bw * 8\n"
    assert verdicts(diff({"m.py": code.format("bw")}, {"m.py": code.format("rate")})) == {"Link.__init__": "proved"}


@pytest.mark.parametrize(("kind", "verdict"), [("int", "proved"), ("float", "refuted")])
def test_an_option_has_the_type_that_it_declares(diff, kind, verdict):
    code = f"def options(p): p.add_argument('--factor', type={kind}, default=4)\ndef f(args): return {{}}\n"
    old, new = ({"m.py": code.format(it)} for it in ("3 * args.factor", "int(3 * args.factor)"))
    assert verdicts(diff(old, new)) == {"f": verdict}


def test_an_edited_function_past_the_limit_on_work_is_a_warning(diff, monkeypatch):
    monkeypatch.setattr(shares, "EDITED_WORK", 1)
    monkeypatch.setattr(shares, "SHALLOW_WORK", 1)
    code = "def f(n): return n * {0}\ndef g(n): return n * n * {0}\n"
    report = diff({"m.py": code.format(2)}, {"m.py": code.format(3)})
    assert sorted(report.alarms) == [("mismatch", "g"), ("unchecked", "f")]


def test_a_python_function_past_the_limit_on_work_is_tried_again(diff, monkeypatch):
    monkeypatch.setattr(shares, "EDITED_WORK", 1)
    assert diff({"m.py": "def f(n): return n * 2\n"}, {"m.py": "def f(n): return n * 3\n"}).verdicts("f") == {"refuted"}
