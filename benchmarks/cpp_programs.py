"""Generated C++ with `given` and calls that cannot be read, against g++: a value is what g++ computes, or is unread.

Run `python -m benchmarks.cpp_programs [COUNT [FIRST_SEED]]`. Many programs go into one compilation.
"""

import json
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.table import print_table
from checker.design.context import RunContext
from checker.design.model import Model
from checker.readers.code.candidates import read_variants
from checker.readers.code.read import read_code
from checker.readers.rule_file.load import load_design
from checker.terms.evaluate import value_at
from tests.readers.code.cpp.generated import Entry, entry

PROGRAMS = 1_000
BATCH = 100
INPUTS = {"a": "0..2^30", "b": "-300..300"}
POINTS = [(a, b) for a in (0, 1, 17, 200, 70_000, 2**30) for b in (-300, -1, 0, 5)]
AGREES, UNREAD, DISAGREES = "agrees with g++", "unread", "disagrees"

HEADERS = "algorithm array bit cassert climits cmath cstdint cstdio cstring functional limits map numeric set string"
HEADERS += " memory optional tuple type_traits utility vector"


def run_with_gxx(programs: Sequence[str], points: Sequence[tuple[int, int]]) -> list[list[int]]:
    """What each program's `f(a, b)` gives at each point, from one compilation."""
    includes = "".join(f"#include <{name}>\n" for name in HEADERS.split())
    spaces = "".join(f"namespace p{number} {{\n{text}\n}}\n" for number, text in enumerate(programs))
    table = ", ".join(f"{{{a}L, {b}L}}" for a, b in points)
    calls = "".join(
        f'for (auto& it : points) std::printf("%s ", std::to_string(p{number}::f(it[0], it[1])).c_str()); puts("");'
        for number in range(len(programs))
    )
    with TemporaryDirectory() as folder:
        Path(folder, "all.cpp").write_text(f"{includes}{spaces}long points[][2] = {{{table}}};\nint main() {{{calls}}}")
        built = subprocess.run(
            ["g++", "-std=c++20", "-w", "-fwrapv", "all.cpp", "-o", "all"], cwd=folder, capture_output=True, text=True
        )
        assert built.returncode == 0, built.stderr
        printed = subprocess.run([Path(folder, "all")], capture_output=True, text=True, check=True).stdout
    return [[int(word) for word in line.split()] for line in printed.splitlines()]


def judge(seeds: Sequence[int]) -> Iterator[str]:
    entries = [entry(seed) for seed in seeds]
    for made, results in zip(entries, run_with_gxx([it.compiled for it in entries], POINTS), strict=True):
        values = _values_read(made)
        yield UNREAD if values is None else AGREES if values == results else DISAGREES


def _values_read(made: Entry) -> list[object] | None:
    """The values of the reading that takes the width which the missing header has."""
    code = {"file": "m.cpp", "call": "Tiling().Run(b)", "given": made.given, "gives": {"x": "result"}}
    with TemporaryDirectory() as folder:
        Path(folder, "rules.yaml").write_text(json.dumps({"inputs": INPUTS, "code": [code]}))
        Path(folder, "m.cpp").write_text(made.source)
        context = RunContext(Path(folder))
        design = load_design("rules.yaml", context)
        variants, _ = read_variants(lambda candidates: read_code(design.code[0], Model(design), context, candidates))
    reading = variants[0 if made.width == 64 else -1].reading
    return None if reading.unread else [value_at(reading.values["x"], {"a": a, "b": b}) for a, b in POINTS]


def main(count: int = PROGRAMS, first_seed: int = 0) -> int:
    tally: Counter[str] = Counter()
    for start in range(first_seed, first_seed + count, BATCH):
        seeds = range(start, min(start + BATCH, first_seed + count))
        for seed, outcome in zip(seeds, judge(seeds), strict=True):
            tally[outcome] += 1
            if outcome == DISAGREES:
                print(f"seed {seed} disagrees with g++:", entry(seed).source, flush=True)
    print_table(["Programs", AGREES, UNREAD, DISAGREES], [[count, tally[AGREES], tally[UNREAD], tally[DISAGREES]]])
    return int(bool(tally[DISAGREES]))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
