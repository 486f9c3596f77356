"""Generated float programs, against CPython and g++: no verdict may disagree with running them.

Run `python -m benchmarks.floats [COUNT [FIRST_SEED]]`. Each function is checked against the formula that it spells, so
only rounding can make the two differ. A witness must show a difference when the function is run. A `proved` must show
none at any tried point: all of a small range, or else small values, the neighbours of powers, and random multiples.
"""

import subprocess
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import checker.api
from benchmarks.float_programs import Program, random_program
from benchmarks.table import print_table
from checker.design.findings import Kind
from checker.prover.verdict import Verdict

PROGRAMS = 500
LEAST_DECIDED = 0.9
_ALL_POINTS = 4_000
_BATCH = 250

Point = tuple[int, int]


class Result(NamedTuple):
    program: Program
    verdict: Verdict
    fault: str


def judge(seeds: Sequence[int]) -> Iterator[Result]:
    """The C++ functions among them are compiled together."""
    programs = [random_program(seed) for seed in seeds]
    with TemporaryDirectory() as folder:
        binary = _compile(Path(folder), [it for it in programs if it.language != "python"])
        for program in programs:
            verdict, witnesses = _check(Path(folder) / str(program.seed), program)
            points = witnesses if verdict is Verdict.REFUTED else _points(program) if verdict is Verdict.PROVED else []
            results = zip(points, _run(program, points, binary), strict=True)
            wrong = [point for point, result in results if result != program.exact(*point)]
            fault = f"it differs from its formula at {wrong[0]}" if wrong else ""
            if verdict is Verdict.REFUTED:
                fault = "" if wrong and wrong == witnesses else f"it does not differ at {witnesses}"
            yield Result(program, verdict, fault)


def _check(root: Path, program: Program) -> tuple[Verdict, list[Point]]:
    (root / "rules").mkdir(parents=True)
    (root / "rules/f.yaml").write_text(program.rules)
    (root / program.file).write_text(program.source)
    report = checker.api.Project(root).check(cache=False)
    found: list[Any] = [it.witness for it in report.findings if it.kind in (Kind.ROUNDING, Kind.OVERFLOW)]
    return report.checks[0].verdict, [(it.get("n", 1), it.get("m", 1)) for it in found]


def _points(program: Program) -> list[Point]:
    most_n, most_m, random = program.most_n, program.most_m, Random(program.seed)
    if most_n * most_m <= _ALL_POINTS:
        return list(product(range(1, most_n + 1), range(1, most_m + 1)))
    powers = (base**k + shift for base in (2, 3, 5, 10) for k in range(41) for shift in (-1, 0, 1))
    points = [(n, 1) for n in (*range(1, 1000), *powers)]
    while len(points) < _ALL_POINTS:
        m = random.randint(1, min(most_m, 2 ** random.randint(1, 16)))
        unit = random.choice((1, 10, 100, 1000, 1024, 21)) * random.choice((1, m))
        n = random.randint(1, 2 ** random.randint(1, most_n.bit_length())) // unit * unit
        points.append((n + random.choice((0, 0, 1, -1, unit // 2)), m))
    return [(n, m) for n, m in points if 1 <= n <= most_n]


def _compile(folder: Path, programs: Sequence[Program]) -> Path:
    if programs:
        cases = "".join(f"case {it.seed}: y = f{it.seed}(n, m); break;\n" for it in programs)
        loop = f'while (scanf("%ld %ld %ld", &f, &n, &m) == 3) {{ switch (f) {{\n{cases}}} printf("%ld\\n", y); }}'
        main = f"#include <cstdio>\nint main() {{ long f, n, m, y = 0; {loop} }}\n"
        (folder / "all.cpp").write_text("".join(it.source for it in programs) + main)
        subprocess.run(["g++", "-w", "-ffp-contract=off", "all.cpp", "-o", "all"], cwd=folder, check=True)
    return folder / "all"


def _run(program: Program, points: Sequence[Point], binary: Path) -> list[int]:
    if program.language == "python":
        names: dict[str, Any] = {}
        exec(program.source, names)
        return [names[f"f{program.seed}"](*point) for point in points]
    lines = "".join(f"{program.seed} {n} {m}\n" for n, m in points)
    return list(
        map(int, subprocess.run([binary], input=lines, capture_output=True, text=True, check=True).stdout.split())
    )


def main(count: int = PROGRAMS, first_seed: int = 0) -> int:
    tally: Counter[tuple[str, Verdict]] = Counter()
    faults, seeds = 0, range(first_seed, first_seed + count)
    for start in range(0, count, _BATCH):
        for program, verdict, fault in judge(seeds[start : start + _BATCH]):
            tally[program.language, verdict] += 1
            if fault:
                faults += 1
                print(f"seed {program.seed}: {verdict}, but {fault}", program.rules, program.source, sep="\n")
    languages = sorted({language for language, _ in tally})
    print_table(["Floats", *Verdict], ([it, *(tally[it, verdict] for verdict in Verdict)] for it in languages))
    decided = sum(tally[it, verdict] for it in languages for verdict in (Verdict.PROVED, Verdict.REFUTED))
    print(f"{count} programs, {decided / count:.1%} decided, {faults} disagreements with running them")
    return int(bool(faults) or decided < LEAST_DECIDED * count)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
