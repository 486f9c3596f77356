"""Makes the subject of `derive FILE::FUNCTION` from the function's summary, with the inputs that `diff` gives it."""

from __future__ import annotations

from dataclasses import replace

from checker.derive.overflow import without_overflow
from checker.derive.settings import parse_ranges, parse_settings, unknown_name
from checker.derive.subject import Request, Subject, plain_path, subject_in
from checker.design.context import RunContext
from checker.design.errors import SpecproofError
from checker.design.model import Model
from checker.readers.code.frontend import frontend_for
from checker.readers.code.names import suggestion
from checker.readers.code.summaries.ranges import FullRanges
from checker.readers.code.summaries.summary import InputOrigin, Summary
from checker.terms.expr import Expr
from checker.terms.facts import Sort, sort_of
from checker.terms.location import Location
from checker.terms.walk import operands, postorder, substitute, written_inputs


def function_subject(request: Request, context: RunContext) -> Subject:
    if request.source is not None:
        raise SpecproofError("--from does not go with FILE::FUNCTION, which names the code itself")
    summary = _summary(plain_path(request.name), context)
    function, design = summary.function, summary.harness.design()
    paths = {name: it.path for name, it in summary.inputs.items()} | {
        name: it.path for name, it in summary.outputs.items()
    }
    at = Location(function.path, function.lines.start)
    names = {name: replace(it, at=at, aka=(paths[name],) if name in paths else ()) for name, it in design.names.items()}
    design = replace(design, path=f"{function.path}::{function.name}", names=names)
    ranged = parse_ranges(request.ranges, design)
    model = Model(replace(design, names=names | ranged))
    moved: dict[Expr, Expr] = {}
    narrowed = {name: model.inputs[name] for name in ranged}
    model.add_reading(summary.reading.rewritten(lambda it: substitute(it, narrowed, moved)))
    name = _output(summary, request.output)
    settings, _ = parse_settings(request.settings, model.design)
    subject = subject_in(model, name, settings, function.path, request)
    subject, overflows = without_overflow(subject, restrict=True)
    remarks = (*subject.remarks, *overflows, *summary.remarks, *_remarks(summary, name))
    return replace(subject, function=function.name, remarks=remarks)


def _summary(target: str, context: RunContext) -> Summary:
    file, _, name = target.partition("::")
    if not file or not name:
        raise SpecproofError(f"write the function as FILE::FUNCTION, such as models/cost.py::evaluate, not `{target}`")
    if not context.is_file(file):
        suffix = "." + file.rpartition(".")[2]
        raise SpecproofError(f"there is no file {file}{suggestion(file, context.ending_with(suffix))}")
    if (frontend := frontend_for(file, context)) is None:
        raise SpecproofError(f"{file} is not Python, C or C++ by its suffix")
    summary = frontend.summarise(frontend.find(file, name.removesuffix("()")), FullRanges())
    if not summary.outputs:
        why = next((f": `{source}` is left out, as {why}" for source, why in summary.left_out.items()), "")
        raise SpecproofError(f"`{name}` gives no number, Boolean or string that can be read{why}")
    return summary


def _output(summary: Summary, wanted: str | None) -> str:
    """The one that was asked for, or else the number that takes most to compute, as a total does."""
    outputs = summary.outputs.values()
    if wanted is None:

        def weight(value: Expr) -> tuple[bool, int]:
            return sort_of(value) is Sort.NUMBER, sum(1 for _ in postorder(value, children=operands))

        return max(outputs, key=lambda it: weight(it.claim.value)).name
    if found := next((it.name for it in outputs if wanted in (it.name, it.path)), None):
        return found
    if why := summary.left_out.get(wanted):
        raise SpecproofError(f"--value {wanted}: it is left out, as {why}")
    raise SpecproofError(f"--value: {unknown_name(wanted, summary.outputs)}; it gives {', '.join(summary.outputs)}")


def _remarks(summary: Summary, name: str) -> list[str]:
    used = written_inputs(summary.outputs[name].claim.value)
    calls = [it for it in summary.inputs.values() if it.origin is InputOrigin.CALL and it.name in used]
    remarks = [f"`{it.path}` is not looked into: its value is the input {it.name}." for it in calls]
    remarks += [f"`{source}` is left out, as {why}." for source, why in summary.left_out.items()]
    if others := [it for it in summary.outputs if it != name]:
        remarks.append(f"The function also gives {', '.join(others)}; choose one with --value.")
    return remarks
