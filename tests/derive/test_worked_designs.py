"""What is printed for each quantity of this repository's designs means what the rules say."""

import inspect
import random
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
import sympy

from checker.derive.derivation import derive
from checker.derive.runnable import sympy_expression
from checker.derive.subject import Request, find_subject
from checker.design.declarations import Role
from checker.project.load import load_rules, open_project
from checker.reports.derivation import latex, markdown, python
from checker.terms.evaluate import value_at

ROOT = Path(__file__).parents[2]
DESIGNS = ["rules/asw.yaml", "rules/topk.yaml", "rules/tridiagonal.yaml"]


@cache
def derivations(path):
    context = open_project(ROOT)
    designs = load_rules(context, [path])
    design = replace(next(it for it in designs if it.path == path), code=())
    names = [it.name for it in design.names.values() if it.role is Role.QUANTITY]
    return [derive(find_subject(Request(name), [design], context)) for name in names]


def points(derivation, count):
    """Allowed points: seeded ones of every magnitude, each regime's sample, and both sides of each edge."""
    generator, subject = random.Random(1), derivation.subject
    domains = {name: it.data.domain for name, it in subject.model.inputs.items()}

    def pick(domain):
        if domain.values:
            return generator.choice(domain.values)
        return domain.low + domain.step * generator.choice(
            [domain.size - 1, int(domain.size ** generator.random()) - 1]
        )

    chosen = [{name: pick(domain) for name, domain in domains.items()} for _ in range(count)]
    for regime in derivation.regimes:
        chosen += [regime.sample, *((regime.edge.jump.point, regime.edge.jump.next_point) if regime.edge else ())]
    whole = [{name: domain.smallest for name, domain in domains.items()} | point for point in chosen]
    return [point for point in whole if value_at(subject.allowed, point)]


@pytest.mark.slow
@pytest.mark.parametrize("path", DESIGNS)
def test_python_and_sympy_agree_exactly_with_the_rules(path):
    for derivation in derivations(path):
        subject, module = derivation.subject, {}
        exec(python.render(subject, None), module)
        function, expression = module[subject.name], sympy_expression(subject)
        tried = points(derivation, 40)
        assert len(tried) >= 5
        for place, point in enumerate(reversed(tried)):
            expected = value_at(subject.value, point)
            assert function(**{name: point[name] for name in inspect.signature(function).parameters}) == expected
            if place < 4:
                found = expression.subs({sympy.Symbol(name): value for name, value in point.items()})
                assert (str(found) if isinstance(expected, str) else found) == expected, (subject.name, point)


@pytest.mark.slow
@pytest.mark.parametrize("path", DESIGNS)
def test_each_point_is_in_exactly_one_regime(path):
    for derivation in derivations(path):
        assert not derivation.caveats, derivation.subject.name
        for point in points(derivation, 20):
            assert sum(bool(value_at(it.condition, point)) for it in derivation.regimes) == 1


@pytest.mark.slow
@pytest.mark.parametrize("form", [markdown, latex], ids=["markdown", "latex"])
@pytest.mark.parametrize("path", DESIGNS)
def test_printed_documents_are_proved(project, path, form):
    documents = {f"derived/{count}.md": it for count, it in enumerate(derivations(path))}
    project.write({file: form.render(it) for file, it in documents.items()})
    rules = (ROOT / path).read_text(encoding="utf-8")
    declarations = rules[rules.index("\ninputs:") : rules.index("\nrules:")]
    project.write({"rules/chip.yaml": (ROOT / "rules/chip.yaml").read_text(encoding="utf-8")})
    include = "include: [rules/chip.yaml]\n" if "include:" in rules else ""
    report = project.check({path: f"{include}docs: [derived/*.md]{declarations}"})
    assert [it for it in report["findings"] if it["kind"] != "jump"] == []
    for file, derivation in documents.items():
        rows = [it for it in report["checks"] if it["path"] == file]
        assert {it["verdict"] for it in rows} == {"proved"}, file
        assert sum(it["subject"] == derivation.subject.name for it in rows) > len(derivation.regimes), file
        assert {it["subject"] for it in rows} >= {it.name for it in (*derivation.constants, *derivation.steps)}
