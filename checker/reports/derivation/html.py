"""Write a derivation as one HTML file that works offline and has no script, with the plot beside the steps."""

from __future__ import annotations

from markupsafe import Markup, escape

from checker.derive.derivation import MAX_PRINTED_SIZE, Derivation
from checker.derive.questions.answers import Answers
from checker.derive.settings import domain_text
from checker.derive.steps import Step
from checker.reports.derivation import wording
from checker.reports.derivation.sections import Equation, Line, Phrase, Section, Table, sections
from checker.reports.derivation.svg import picture
from checker.reports.harmless import harmless
from checker.reports.page.templates import fill
from checker.reports.wording import quoted_parts
from checker.terms.expr import TRUE, Expr
from checker.terms.printing.mathml import MathML

_MATHML = MathML(MAX_PRINTED_SIZE)


def render(derivation: Derivation, answers: Answers) -> str:
    solution = derivation.solution
    solved = [Section("Solution", [Line([it]) for it in wording.solution_lines(solution)])] if solution else []
    return fill(
        "derivation.html",
        derivation=derivation,
        subject=derivation.subject,
        wording=wording,
        quoted_parts=quoted_parts,
        sections=[*sections(derivation.subject, answers), *solved],
        picture=answers.curve and Markup(picture(derivation, answers.curve, answers.best_along(answers.curve.along))),
        phrase=_phrase,
        step_formula=_step,
        domain_text=domain_text,
        is_table=lambda block: isinstance(block, Table),
        relation=Equation,
        always=TRUE,
    )


def _math(*parts: str, sign: str = "=") -> Markup:
    """The printer has escaped the users' text."""
    return Markup(f'<math displaystyle="true">{harmless(f"<mo>{sign}</mo>".join(parts))}</math>')


def _step(step: Step) -> list[Markup]:
    name, formula, *substituted = wording.step_equation(step, _MATHML)
    formula = _MATHML.choice(wording.case_arms(step, _MATHML)).text if step.cases else formula
    return [_math(name), *(_math("", it) for it in (formula, *substituted))]


def _phrase(phrase: Phrase) -> Markup:
    return Markup("").join(map(_part, phrase))


def _part(part: str | Expr | Equation) -> Markup:
    if isinstance(part, Equation):
        return _math(*wording.equation(part.name, part.value, notation=_MATHML), sign=part.sign.replace("~", "∼"))
    return escape(harmless(part)) if isinstance(part, str) else _math(wording.written(part, _MATHML))
