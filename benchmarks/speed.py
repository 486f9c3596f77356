"""Whole-process times of `specproof check`, in units of `python -c "import sympy"` timed in the same run."""

import argparse
import compileall
import json
import shutil
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from operator import attrgetter
from pathlib import Path
from statistics import median

from benchmarks.process import CHECK, Measured, measure, write_files
from benchmarks.table import print_table
from checker.project.cache import FOLDER

CHECKOUT = Path(__file__).parent.parent
UNIT = '`python -c "import sympy"`'
UNCHANGED, COLD = "root project, nothing changed", "root project, `--no-cache`"
UNCHANGED_TARGET, EDITED_TARGET, COLD_TARGET = 0.5, 3, 8
SHORT, LONG, GROWTH_TARGET, MEGABYTES_TARGET = 200, 2000, 12, 500

# Each edit respells a formula, so that the project stays sound.
EDITS = {
    "models/asw.py": ("(value + divisor - 1) // divisor", "-(-value // divisor)"),
    "models/topk/host.cpp": ("std::max(valueRow, indexRow)", "valueRow < indexRow ? indexRow : valueRow"),
    "models/tridiagonal.cpp": ("std::min(levels, kUbLevels)", "levels < kUbLevels ? levels : kUbLevels"),
}

# A link of each chain as the rules and the document spell it, and as the code does. `{q}` is the quantity before it.
CHAINS = {
    "sums": [("{q} + {n} * x", "{n} * x + {q}"), ("{q} + y", "y + {q}")],
    "rounding and maxima": [
        ("{q} + {n} * x", "{n} * x + {q}"),
        ("ceil({q} / 2)", "({q} + 1) // 2"),
        ("max({q}, {n} * y)", "{q} if {q} > {n} * y else {n} * y"),
    ],
}


def chain(links: list[tuple[str, str]], length: int) -> dict[str, str]:
    """A project in which each quantity reads the one before it, in the rules, in code and in a document."""
    steps = [
        (f"q{n}", *(spelling.format(q=f"q{n - 1}" if n > 1 else "x", n=n) for spelling in links[n % len(links)]))
        for n in range(1, length + 1)
    ]
    rules = [
        "inputs: {x: 1..4096, y: 1..4096}\nquantities:\n",
        *(f"  {name}: {formula}\n" for name, formula, _ in steps),
        "code:\n  - file: models/chain.py\n    call: chain(x, y)\n    gives:\n",
        *(f"      {name}: {name}\n" for name, _, _ in steps),
    ]
    return {
        "rules/chain.yaml": "".join(rules),
        "models/chain.py": "def chain(x, y):\n" + "".join(f"    {name} = {code}\n" for name, _, code in steps),
        "specs/chain.md": "".join(f"The next step is `{name} = {formula}`.\n\n" for name, formula, _ in steps),
    }


def checked(folder: Path, *flags: str, proofs: int = 1) -> Measured:
    """A time counts only if the run did its work."""
    run = measure([*CHECK, "--format=json", *flags], folder)
    if run.status or json.loads(run.out)["summary"]["proved"] < proofs:
        sys.exit(f"The project in {folder} was not proved:\n{run.err}{run.out[:2000]}")
    return run


def one_round(root: Path, chains: dict[tuple[str, int], Path]) -> Iterator[tuple[object, Measured]]:
    """Every run once, so that a change in the machine's load reaches them all alike."""
    yield UNIT, measure([sys.executable, "-c", "import sympy"], root)
    yield COLD, checked(root, "--no-cache")
    for path, (old, new) in EDITS.items():
        text = (root / path).read_text(encoding="utf-8")
        if old not in text:
            sys.exit(f"{path} no longer holds `{old}`; choose another edit")
        shutil.rmtree(root / FOLDER, ignore_errors=True)
        checked(root)
        yield UNCHANGED, checked(root)
        write_files(root, {path: text.replace(old, new)})
        yield path, checked(root)
        write_files(root, {path: text})
        yield UNIT, measure([sys.executable, "-c", "import sympy"], root)
    for (name, length), folder in chains.items():
        yield (name, length), checked(folder, "--no-cache", proofs=2 * length)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5, help="each figure is the median of this many rounds")
    parser.add_argument("--cpu", action="store_true", help="go by CPU time, for a machine that is busy")
    options = parser.parse_args()
    runs: defaultdict[object, list[Measured]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "root")
        for folder in ("rules", "specs", "models"):
            shutil.copytree(CHECKOUT / folder, root / folder)
        chains = {
            (name, length): write_files(Path(scratch, f"{name} {length}"), chain(links, length))
            for name, links in CHAINS.items()
            for length in (SHORT, LONG)
        }
        # As pip does on installing; an editable install may never have been compiled.
        compileall.compile_dir(CHECKOUT / "checker", quiet=1)
        for _ in range(options.rounds):
            for key, run in one_round(root, chains):
                runs[key].append(run)
    clock = attrgetter("cpu_seconds" if options.cpu else "seconds")
    return report({key: (median(map(clock, its)), max(run.megabytes for run in its)) for key, its in runs.items()})


def report(figures: dict[object, tuple[float, float]]) -> int:
    unit = figures[UNIT][0]
    rows: list[tuple[str, object, float | None]] = [(UNIT, UNIT, None), (UNCHANGED, UNCHANGED, UNCHANGED_TARGET)]
    rows += [(f"root project, `{path}` edited", path, EDITED_TARGET) for path in EDITS]
    rows.append((COLD, COLD, COLD_TARGET))
    for name in CHAINS:
        rows.append((f"chain of {SHORT} ({name})", (name, SHORT), None))
        rows.append((f"chain of {LONG:,} ({name})", (name, LONG), GROWTH_TARGET * figures[name, SHORT][0] / unit))
    table = []
    for label, key, target in rows:
        seconds, megabytes = figures[key]
        met = (target is None or seconds / unit <= target) and megabytes <= MEGABYTES_TARGET
        limit = "" if target is None else f"{target:.3g}"
        table.append(
            (label, f"{seconds:.2f}", f"{seconds / unit:.2f}", limit, f"{megabytes:.0f}", "" if met else "missed")
        )
    print_table(["Run", "Seconds", "Units", "At most", "Peak MB", ""], table)
    for name in CHAINS:
        growth = figures[name, LONG][0] / figures[name, SHORT][0]
        print(f"{name}: {LONG:,} quantities take {growth:.1f} times as long as {SHORT}.")
    return int(any(row[-1] for row in table))


if __name__ == "__main__":
    sys.exit(main())
