"""Generated functions with long loops, against CPython and g++ at every input.

Run `python -m benchmarks.loop_programs [COUNT [FIRST_SEED]]`. For each function it compares the values that were read,
checks that the prover's lemmas admit the true results, and judges the verdicts on three bounds.
"""

import json
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.cpp_programs import run_with_gxx
from benchmarks.table import print_table
from checker.design.claims import Reading
from checker.design.context import RunContext
from checker.design.model import Model
from checker.readers.code.read import read_entry
from checker.readers.rule_file.load import load_design
from tests.readers.code.loop_programs import AGREES, DISAGREES, INPUTS, POINTS, UNDECIDED, Generator, in_cpython, judged

PROGRAMS = 300
PYTHON, CPP = "Python", "C++"


def judge(language: str, seeds: Sequence[int]) -> Counter[tuple[str, str]]:
    """Counts by what was compared and how that went. A function that disagrees is printed."""
    sources = [Generator(seed, language == CPP).function() for seed in seeds]
    truths = run_with_gxx(sources, POINTS) if language == CPP else map(in_cpython, sources)
    total: Counter[tuple[str, str]] = Counter()
    for seed, source, results in zip(seeds, sources, truths, strict=True):
        with TemporaryDirectory() as folder, RunContext(Path(folder)) as context:
            counts = judged(_reading(language, source, Path(folder), context), results, seed)
        if any(verdict == DISAGREES for _, verdict in counts):
            print(f"Seed {seed}: {dict(counts)}\n{source}")
        total += counts
    return total


def _reading(language: str, source: str, folder: Path, context: RunContext) -> Reading:
    file, header = ("f.cpp", "#include <algorithm>\n#include <cstdint>\n") if language == CPP else ("f.py", "")
    (folder / file).write_text(header + source)
    entry = {"file": file, "call": "f(a, b)", "gives": {"v": "result"}}
    (folder / "r.yaml").write_text(json.dumps({"inputs": INPUTS, "code": [entry]}))
    design = load_design("r.yaml", context)
    return read_entry(design.code[0], Model(design), context)


def main(count: int = PROGRAMS, first: int = 0) -> int:
    totals = {language: judge(language, range(first, first + count)) for language in (PYTHON, CPP)}
    verdicts = (AGREES, UNDECIDED, DISAGREES)
    rows = [
        [language, compared, *(counts[compared, it] for it in verdicts)]
        for language, counts in totals.items()
        for compared in ("values", "lemmas", "verdicts")
    ]
    print_table(["Language", "Compared", *verdicts], rows)
    return int(any(row[-1] for row in rows))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
