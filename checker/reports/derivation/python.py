"""Write a derived value as a Python module that computes it."""

from __future__ import annotations

from checker.derive.questions import export
from checker.derive.questions.answers import NO_ANSWERS, Answers
from checker.derive.runnable import python_functions
from checker.derive.solve import Solution
from checker.derive.subject import Subject
from checker.reports.derivation import wording
from checker.reports.derivation.sections import sections
from checker.reports.derivation.text import section_lines
from checker.reports.harmless import COMMAND_BRACKET, harmless
from checker.terms.expr import TRUE


def render(subject: Subject, solution: Solution | None, answers: Answers = NO_ANSWERS) -> str:
    unit = wording.unit(subject)
    remarks = [f"{subject.name}{f' in {unit}' if unit else ''}, {wording.origin(subject)}. The arithmetic is exact."]
    if settings := wording.settings_text(subject):
        remarks.append(f"Set: {settings}.")
    if subject.when is not TRUE:
        remarks.append(f"It applies when {wording.written(subject.when)}.")
    if solution:
        remarks.append(f"{solution.unknown}_solves says whether {wording.written(solution.where)}.")
        remarks += wording.solution_remarks(solution)
    remarks += subject.remarks
    for section in sections(subject, answers):
        remarks += ["", section.title, *(f"  {line}" for line in section_lines(section))]
    # Python reads the file's encoding from a comment on its first two lines, so those hold no user's text.
    lines = ["Derived by specproof.", "", *remarks]
    # Only a string can hold such a bracket, and there the escape means the same.
    functions = COMMAND_BRACKET.sub(r"\\x5b", python_functions(subject, solution, export.functions(subject, answers)))
    if answers.curve:
        points = (
            f"    ({float(it.x)!r}, {float(it.y)!r}, {it.regime}),\n"
            for it in answers.curve.samples
            if it.y is not None and abs(it.y) < 10**300
        )
        functions += f"\n\n# The points of the plot, each with its regime.\nPLOT = [\n{''.join(points)}]\n"
    return "".join(f"# {harmless(line)}".rstrip() + "\n" for line in lines) + "\n" + functions
