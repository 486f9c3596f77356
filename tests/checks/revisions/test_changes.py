import pytest


def rules(inputs="n: 0..100", gives="y: result", call="f(n)", more=""):
    entry = f"code:\n  - file: models/a.py\n    call: {call}\n    gives: {{{gives}}}\n"
    return {"rules/a.yaml": f"inputs: {{{inputs}}}\n{more}\n{entry}"}


def code(*lines, parameters="n"):
    return {"models/a.py": f"def f({parameters}):\n" + "".join(f"    {line}\n" for line in lines)}


def test_an_equal_rewrite_is_proved(diff):
    report = diff(rules() | code("return (n + 15) // 16"), code("return -(-n // 16)"))
    assert report["findings"] == []
    assert [(it["subject"], it["path"], it["against"], it["verdict"]) for it in report["checks"]] == [
        ("y", "models/a.py", "HEAD:models/a.py", "proved")
    ]


def test_a_change_has_a_witness_and_both_revisions_lines(diff):
    report = diff(rules() | code("return 1 if n <= 64 else 2"), code("# Two passes.", "return 1 if n < 64 else 2"))
    (finding,) = report["findings"]
    assert (finding["kind"], finding["subject"], finding["witness"]) == ("mismatch", "y", {"n": 64})
    assert [(it["path"], it["line"], it["source"].strip()) for it in finding["sides"]] == [
        ("models/a.py", 3, "return 1 if n < 64 else 2"),
        ("HEAD:models/a.py", 2, "return 1 if n <= 64 else 2"),
    ]


def test_what_inherits_a_change_is_listed_under_it(diff):
    before = rules(gives="c: c, b: b, a: a, d: d") | code("a = n // 4", "b = a + 1", "c = a * b", "d = a + n")
    report = diff(before, code("a = n // 8", "b = a + 1", "c = a * b", "d = a - n"))
    assert [(it["subject"], it["affects"]) for it in report["findings"]] == [("a", ["b", "c"]), ("d", [])]
    assert report["summary"]["refuted"] == 4


@pytest.mark.parametrize(
    ("before", "after", "message"),
    [
        ("return 1", "return n / n", "was 1 at HEAD, but now has no value"),
        ("assert n > 0; return 1", "return 1", "had no value at HEAD, but now is 1"),
    ],
)
def test_failing_on_one_side_is_a_change_with_one_finding(diff, before, after, message):
    (finding,) = diff(rules(gives="y: result, z: n") | code(before), code(after))["findings"]
    assert (finding["kind"], finding["witness"], len(finding["affects"])) == ("mismatch", {"n": 0}, 1)
    assert message in finding["message"]


def test_a_number_that_became_a_word_is_a_change(diff):
    assert diff(rules() | code("return n"), code("return 'many' if n > 3 else 'few'")).alarms == [("mismatch", "y")]


def test_a_changed_constant_is_the_one_finding(diff):
    before = rules(gives="tiles: result, tile: tile") | code("tile = 16", "return -(-n // tile)")
    report = diff(before, code("tile = 32", "return -(-n // tile)"))
    assert [(it["subject"], it["affects"]) for it in report["findings"]] == [("tile", ["tiles"])]


def test_failing_alike_is_no_change(diff):
    report = diff(rules() | code("return 64 // n"), code("if n == 0: raise ValueError", "return 64 // n"))
    assert (report["findings"], report.verdicts("y")) == ([], {"proved"})


def test_rules_and_jumps_are_not_checked(diff):
    wrong = "quantities: {y: n}\nrules: {small: {holds: y < 0}}"
    assert diff(rules(more=wrong) | code("return 1 if n < 9 else 50"), {})["findings"] == []


def test_a_name_on_one_side_is_a_note(diff):
    report = diff(rules(gives="y: result, old: n") | code("return n"), rules(gives="y: result, new: n"))
    assert [(it["subject"], it["severity"]) for it in report["findings"]] == [("new", "note"), ("old", "note")]
    assert report["summary"]["proved"] == 1


@pytest.mark.parametrize("bodies", [("return lookup(n)", "return n"), ("return n", "return lookup(n)")])
def test_unreadable_code_is_never_unchanged(diff, bodies):
    before, after = (code("from elsewhere import lookup", body) for body in bodies)
    report = diff(rules() | before, after)
    assert (report.alarms, report.verdicts("y")) == ([("unchecked", "y")], {"unknown"})


def test_only_inputs_that_both_allow_are_compared(diff):
    report = diff(rules("n: {range: 0..64, step: 2}") | code("return n / 2"), rules() | code("return min(n, 64) // 2"))
    assert (report.alarms, report.verdicts("y")) == ([], {"proved"})
    assert "only those that both revisions allow" in report["findings"][0]["message"]


def test_ranges_with_nothing_in_common_prove_nothing(diff):
    report = diff(rules("n: 200..300") | code("return n"), rules())
    assert (report.alarms, report.verdicts("y")) == ([("unchecked", "y")], {"unknown"})


def test_a_renamed_input_is_known_by_its_aka(project, diff):
    report = diff(rules() | code("return 2 * n"), rules("rows: 0..100", call="f(rows)"))
    assert report.alarms == [("unchecked", "y")]
    assert "aka: [n]" in report["findings"][0]["hint"]
    report = project.write(rules("rows: {range: 0..100, aka: [n]}", call="f(rows)")).report("diff", "HEAD")
    assert (report["findings"], report.verdicts("y")) == ([], {"proved"})


def test_a_new_input_that_matters_is_a_change(diff):
    after = rules("n: 0..100, pad: 0..9", call="f(n, pad)") | code("return n + pad", parameters="n, pad")
    assert diff(rules() | code("return n"), after)["findings"][0]["witness"] == {"n": 0, "pad": 1}


def test_a_constant_that_became_an_input_is_compared_at_its_old_value(diff):
    before = rules(call="f(n, c)", more="constants: {c: 32}") | code("return n * c", parameters="n, c")
    report = diff(before, rules("n: 0..100, c: 1..64", call="f(n, c)"))
    assert (report.alarms, report.verdicts("y")) == ([], {"proved"})


def test_a_changed_unit_is_converted(diff):
    before = rules(more="quantities: {y: {unit: ms}}") | code("return n")
    assert diff(before, rules(more="quantities: {y: {unit: us}}") | code("return 1000 * n"))["findings"] == []


def test_two_files_that_give_one_name_are_each_compared_with_their_own_past(diff):
    entries = [f"  - {{file: models/{it}.py, call: f(n), gives: {{y: result}}}}\n" for it in "ab"]
    before = {
        "models/b.py": "def f(n):\n    return n + 1\n",
        "rules/a.yaml": "inputs: {n: 0..9}\ncode:\n" + "".join(entries),
    }
    report = diff(
        before | code("return n"), {"rules/a.yaml": "inputs: {n: 0..9}\ncode:\n" + "".join(reversed(entries))}
    )
    assert (report["findings"], report["summary"]["proved"]) == ([], 2)


def test_an_entry_that_was_split_is_compared_in_each_part(diff):
    split = """
        inputs: {n: 0..100}
        code:
          - {file: models/a.py, call: f(n), gives: {y: result}, when: n < 50}
          - {file: models/b.py, call: g(n), gives: {y: result}, when: n >= 50}
    """
    report = diff(
        rules() | code("return n"), {"rules/a.yaml": split, "models/b.py": "def g(n):\n    return min(n, 99)\n"}
    )
    assert [it["witness"] for it in report["findings"]] == [{"n": 100}]


def test_a_moved_rule_file_is_still_compared(project, git, commit):
    commit(rules() | code("return n"))
    git("mv", "rules/a.yaml", "rules/b.yaml")
    assert project.write(code("return n + 1")).report("diff", "HEAD").alarms == [("mismatch", "y")]
