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
from benchmarks.table import print_table

SPEED_TARGET = 20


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


def ask_specproof(variant: str) -> Answer:
    inputs = {name: f"{low}..{high}" for name, (low, high) in RANGES.items()} | {"dt": list(ELEMENT_SIZES)}
    code = [
        {"file": "models.py", "call": f"{model}({', '.join(inputs)})", "gives": {"gm_bytes": "result"}}
        for model in ("reference", variant)
    ]
    with TemporaryDirectory() as folder:
        shutil.copy(models.__file__, folder)
        Path(folder, "pair.yaml").write_text(json.dumps({"inputs": inputs, "code": code}), encoding="utf-8")
        program = str(Path(sys.executable).with_name("specproof"))
        output, seconds = _run(program, "check", folder, "--rules", "pair.yaml", "--no-cache", "--format", "json")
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
    "specproof": ask_specproof,
    "CrossHair `diffbehavior`": ask_crosshair,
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
    right = [answer.text for answer in answers["specproof"]] == [pair.truth for pair in PAIRS]
    speedup = totals["CrossHair `diffbehavior`"] / totals["specproof"]
    print(f"CrossHair takes {speedup:.1f} times as long as specproof.")
    if not right or speedup < SPEED_TARGET:
        print(f"Missed: right on all three, {SPEED_TARGET} times sooner than CrossHair.")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
