"""Ask specproof and four peers whether three pairs of matmul models agree. Times are whole processes' CPU seconds."""

import json
import resource
import shutil
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.pairs import models
from benchmarks.pairs.ask import BUDGET_SECONDS, DIFFERENT, ELEMENT_SIZES, EQUAL, RANGES, UNDECIDED
from benchmarks.process import PROGRAM, write_files
from benchmarks.table import print_table
from checker.design.git import git

SPEED_TARGET = 20
DIFF, CHECK, CROSSHAIR = "`specproof diff`", "`specproof check`", "CrossHair `diffbehavior`"


class Pair(NamedTuple):
    title: str
    variant: str
    truth: str


class Answer(NamedTuple):
    text: str
    seconds: float


PAIRS = (
    Pair("An extra `/B`", "extra_divisor", DIFFERENT),
    Pair("`<` for `<=`", "strict_comparison", DIFFERENT),
    Pair("An equal rewrite", "equal_rewrite", EQUAL),
)


def ask_diff(variant: str) -> Answer:
    """The question that the peers get: the reference is committed, and the variant takes its place."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        _write_project(folder, "reference")
        git(folder, "init")
        git(folder, "add", ".")
        git(folder, "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.org", "commit", "-m", "reference")
        _write_project(folder, variant)
        return _ask_specproof("diff", "HEAD", name)


def ask_check(variant: str) -> Answer:
    """The same comparison, along with the search for jumps and undefined values that a check always makes."""
    with TemporaryDirectory() as name:
        _write_project(Path(name), "reference", variant)
        return _ask_specproof("check", name, "--no-cache")


def _write_project(folder: Path, *functions: str) -> None:
    inputs = {name: f"{low}..{high}" for name, (low, high) in RANGES.items()} | {"dt": list(ELEMENT_SIZES)}
    code = [
        {"file": "models.py", "call": f"{function}({', '.join(inputs)})", "gives": {"gm_bytes": "result"}}
        for function in functions
    ]
    shutil.copy(models.__file__, folder)
    write_files(folder, {"rules/pair.yaml": json.dumps({"inputs": inputs, "code": code})})


def _ask_specproof(*arguments: str) -> Answer:
    output, seconds = _run(PROGRAM, *arguments, "--format", "json")
    verdicts = {check["verdict"] for check in json.loads(output)["checks"]}
    return Answer(EQUAL if verdicts == {"proved"} else DIFFERENT if "refuted" in verdicts else UNDECIDED, seconds)


def ask_crosshair(variant: str) -> Answer:
    functions = [f"{models.__name__}.{model}" for model in ("reference", variant)]
    budget = f"--per_condition_timeout={BUDGET_SECONDS}"
    # It overruns its budget, and prints nothing until it ends.
    output, seconds = _run(sys.executable, "-m", "crosshair", "diffbehavior", budget, *functions, slack=120)
    return Answer(DIFFERENT if "Given:" in output else EQUAL if "All paths exhausted" in output else UNDECIDED, seconds)


def ask_library(library: str, variant: str) -> Answer:
    output, seconds = _run(sys.executable, "-m", "benchmarks.pairs.ask", library, variant)
    return Answer(output.strip() or UNDECIDED, seconds)


TOOLS: dict[str, Callable[[str], Answer]] = {
    DIFF: ask_diff,
    CHECK: ask_check,
    CROSSHAIR: ask_crosshair,
    "Hypothesis": partial(ask_library, "hypothesis"),
    "Z3": partial(ask_library, "z3"),
    "`sympy.simplify`": partial(ask_library, "sympy"),
}


def _run(*command: str, slack: int = 0) -> tuple[str, float]:
    """The output, which is empty if the budget ran out, and the time."""
    limit = BUDGET_SECONDS + slack
    before = _children_seconds()
    run = subprocess.run(
        command,
        cwd=Path(__file__).parents[1],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (limit, limit)),
    )
    if run.returncode >= 0 and not run.stdout:
        raise RuntimeError(run.stderr)
    return run.stdout, _children_seconds() - before


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> int:
    if not (find_spec("crosshair") and find_spec("hypothesis")):
        print("The peers are missing; install them with `pip install -e '.[bench]'`.", file=sys.stderr)
        return 2
    answers = {tool: [ask(pair.variant) for pair in PAIRS] for tool, ask in TOOLS.items()}
    totals = {tool: sum(answer.seconds for answer in answers[tool]) for tool in TOOLS}
    print_table(
        ["Tool", *(pair.title for pair in PAIRS), "Total"],
        [
            [tool, *(f"{it.text}, {it.seconds:.2f} s" for it in answers[tool]), f"{totals[tool]:.2f} s"]
            for tool in TOOLS
        ],
    )
    right = all([it.text for it in answers[tool]] == [pair.truth for pair in PAIRS] for tool in (DIFF, CHECK))
    for tool in (DIFF, CHECK):
        print(f"CrossHair takes {totals[CROSSHAIR] / totals[tool]:.1f} times as long as {tool}.")
    if not right or totals[CROSSHAIR] < SPEED_TARGET * totals[DIFF]:
        print(f"Missed: right on all three, {SPEED_TARGET} times sooner than CrossHair.")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
