import json

import pytest

PROJECT = {
    "rules/a.yaml": """
        inputs: {n: 1..99, k: 1..9}
        quantities:
          a: 2 * n
          b: a + k
          c: 3 * k
        rules:
          c: {holds: b > a}
        code:
          - file: models/a.py
            call: f(n, k)
            gives: {a: "result[0]", c: "result[1]"}
    """,
    "models/a.py": "def f(n, k):\n    return 3 * n, 3 * k\n",
}


def graph(project, *args):
    run = project.run("graph", *args)
    assert run.status == 0, run.err
    return run.out


def test_constraints_are_shown(project):
    rules = """
inputs: {n: 1..64, k: [a, b]}
assume: [n != 9]
quantities: {t: 2 * n}
rules:
  bound: {holds: t <= 128, when: k == "a"}
  rises: {of: t, increasing_in: n}
  same: {of: t / n, independent_of: n}
  whole: {of: t, continuous_in: n, within: 1%}
"""
    project.write({"rules/a.yaml": rules})
    nodes = json.loads(project.run("graph", "--format", "json").out)["nodes"]
    assert {it["id"].removeprefix("rules/a.yaml:"): it["constraint"] for it in nodes} == {
        "n": "1 ≤ n ≤ 64 and n % 1 == 0",
        "k": 'k == "a" or k == "b"',
        "t": "t == 2·n",
        "assumption:n != 9": "n ≠ 9",
        "rule:bound": 'k == "a" ⇒ t ≤ 128',
        "rule:rises": "n < n' ⇒ t ≤ t'",
        "rule:same": "n < n' ⇒ t/n == t'/n'",
        "rule:whole": "n' == n + 1 ⇒ jump(t) ≤ 1%; n' == next(n) ⇒ jump(t) ≤ 1%",
    }
    assert "n &lt; n&#39; ⇒ t ≤ t&#39;" in project.run("check", "--format", "html").out


def test_json_has_the_edges_sources_and_verdicts(project):
    result = json.loads(graph(project.write(PROJECT), "--format", "json"))
    nodes = {node["id"].removeprefix("rules/a.yaml:"): node for node in result["nodes"]}
    verdicts = {"n": "given", "k": "given", "a": "refuted", "b": "affected", "c": "proved", "rule:c": "proved"}
    assert {name: node["verdict"] for name, node in nodes.items()} == verdicts
    assert nodes["a"]["sources"] == [{"path": "models/a.py", "line": 2, "verdict": "refuted"}]
    assert {"from": "rules/a.yaml:b", "to": "rules/a.yaml:rule:c"} in result["edges"]
    assert len(result["edges"]) == 6


def test_impact_is_all_that_rests_on_a_name(project):
    result = json.loads(graph(project.write(PROJECT), "--impact", "a", "--format", "json"))
    assert [(node["name"], node["role"]) for node in result["nodes"]] == [
        ("a", "quantity"),
        ("b", "quantity"),
        ("c", "rule"),
    ]


def test_mermaid_is_the_default(project):
    text = graph(project.write(PROJECT))
    assert text.startswith("flowchart LR\n")
    assert '["a<br>rules/a.yaml:3<br>models/a.py: refuted"]:::refuted' in text
    assert text.count(" --> ") == 6


@pytest.mark.parametrize(
    ("form", "escaped"),
    [
        ("mermaid", "a#34;#93; #60;b#62;#92; #35;1#59; #38;lt#59; #96;"),
        ("dot", 'a\\"] <b>\\\\ #1; &amp;lt; `'),
    ],
)
def test_a_rules_name_stays_text(project, form, escaped):
    project.write({"rules/a.yaml": "inputs: {n: 1..9}\nrules:\n  'a\"] <b>\\ #1; &lt; `': {holds: n > 0}"})
    assert escaped in graph(project, "--format", form)


def test_an_unknown_name_gets_the_nearest(project):
    run = project.write({"rules/a.yaml": "inputs: {batch: 1..9}"}).run("graph", "--impact", "bach")
    assert run.status == 2
    assert "did you mean `batch`?" in run.err


def test_no_rule_file_is_an_error(project):
    run = project.run("graph")
    assert (run.status, run.out) == (2, "")
    assert "no rule file" in run.err
