"""Time whole runs of `specproof`, and compare them with their targets.

Runs on the root project are measured in units of `python -c "import sympy"`, timed in the same round. A large project
is measured against a small one of the same shape.
"""

import argparse
import compileall
import json
import shutil
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from operator import attrgetter
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.process import PROGRAM, Measured, measure, write_files
from benchmarks.repository import repository
from benchmarks.scaling import cpp_entries, long_table, many_documents, many_names, outside_imports
from benchmarks.table import print_table
from checker.project.cache import FOLDER

CHECKOUT = Path(__file__).parent.parent
UNIT = '`python -c "import sympy"`'
UNCHANGED, COLD = "root project, nothing changed", "root project, `--no-cache`"
UNCHANGED_TARGET, EDITED_TARGET, COLD_TARGET, MEGABYTES_TARGET = 0.4, 2, 5, 500

# Each edit respells a formula or adds words, so that the project stays sound.
EDITS = {
    "models/asw.py": ("(value + divisor - 1) // divisor", "-(-value // divisor)"),
    "models/topk/host.cpp": ("std::max(valueRow, indexRow)", "valueRow < indexRow ? indexRow : valueRow"),
    "models/tridiagonal.cpp": ("std::min(levels, kUbLevels)", "levels < kUbLevels ? levels : kUbLevels"),
    "specs/topk.md": ("\n## ", "\nThis sentence is new.\n\n## "),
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


def chain(links: list[tuple[str, str]], folder: Path, length: int) -> Path:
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
    files = {
        "rules/chain.yaml": "".join(rules),
        "models/chain.py": "def chain(x, y):\n" + "".join(f"    {name} = {code}\n" for name, _, code in steps),
        "specs/chain.md": "".join(f"The next step is `{name} = {formula}`.\n\n" for name, formula, _ in steps),
    }
    return write_files(folder, files)


_RULES = """\
inputs: {{rows: 1..65536, tile_{n}: 1..512}}
quantities:
  tiles_{n}: ceil((rows + {n}) / tile_{n})
  padded_{n}: tiles_{n} * tile_{n}
rules:
  covers: {{holds: padded_{n} >= rows}}
"""
_PAGE = """\
# Kernel {n}, part {part}

The kernel cuts its `rows` into tiles, and each core takes the next tile that is free. The last tile may be short, so
it is padded before it is copied. Padding costs bandwidth, but it keeps every copy aligned.

## Tiling

The number of tiles is `tiles_{n} = ceil((rows + {n}) / tile_{n})`, and so `padded_{n} = tiles_{n} * tile_{n}`.

- Two buffers let a copy overlap with the computation.
- They take 2 × {part} = {double} slots.

| Stage | Unit | Waits for |
|---|---|---|
| copy in | DMA | a free buffer |
| compute | vector | the copy |
"""


def many_designs(folder: Path, designs: int) -> Path:
    """So many rule files, and two documents about each. Every design governs every document, as it does by default."""
    rules = {f"rules/kernel{n}.yaml": _RULES.format(n=n) for n in range(designs)}
    pages = {
        f"specs/kernel{n}_{part}.md": _PAGE.format(n=n, part=part, double=2 * part)
        for n in range(designs)
        for part in (1, 2)
    }
    return write_files(folder, rules | pages)


class Growth(NamedTuple):
    """One shape of project at two sizes. The larger may take `target` times as long. `proofs` is a lower bound.

    The smaller may take so many `units`. A `scan` that may use the cache has run once before it is timed.
    """

    label: str
    write: Callable[[Path, int], Path]
    sizes: tuple[int, int]
    target: float
    proofs: Callable[[int], int]
    command: tuple[str, ...] = ("check", "--no-cache")
    units: float | None = None
    megabytes: int = MEGABYTES_TARGET


GROWTHS = [
    Growth("{:,} rule files, and twice as many documents", many_designs, (5, 50), 10, lambda size: 7 * size),
    Growth("a table of {:,} rows", long_table, (500, 5000), 12, lambda size: 2 * size),
    Growth("{:,} documents, with no rule file", many_documents, (50, 500), 12, lambda size: 10 * size),
    Growth("{:,} values and formulas in one section", many_names, (200, 2000), 12, lambda size: size * 9 // 10),
    Growth("{:,} entries on one C++ file of 5,000 lines", cpp_entries, (5, 50), 2, lambda size: size),
    Growth("`diff`, 30 outside imports, {:,} files", outside_imports, (2000, 20_000), 2, lambda _: 1, ("diff", "HEAD")),
    *(
        Growth(f"{name}, {{:,}} source files", repository, (2000, 20_000), 12, proofs, command, units, 1000)
        for name, proofs, command, units in (
            ("`diff` of five files", lambda _: 5, ("diff", "HEAD"), 10),
            ("`scan --no-cache`", lambda size: size // 2, ("scan", "--no-cache"), 60),
            ("`scan` again", lambda size: size // 2, ("scan",), 3),
        )
    ),
    *(
        Growth(f"chain of {{:,}} ({name})", partial(chain, links), (200, 2000), 12, lambda size: 2 * size)
        for name, links in CHAINS.items()
    ),
]


def checked(folder: Path, *command: str, proofs: int = 1) -> Measured:
    """A time counts only if the run did its work."""
    run = measure([PROGRAM, *command, "--format=json"], folder)
    if run.status or json.loads(run.out)["summary"]["proved"] < proofs:
        sys.exit(f"The project in {folder} was not proved:\n{run.err}{run.out[:2000]}")
    return run


def root_runs(root: Path) -> Iterator[tuple[str, Measured]]:
    """Each edit starts from a cache that has seen only the unedited project."""
    yield UNIT, measure([sys.executable, "-c", "import sympy"], root)
    yield COLD, checked(root, "check", "--no-cache")
    shutil.rmtree(root / FOLDER, ignore_errors=True)
    checked(root, "check")
    # Writing the folder's markers again would void the cache. Its entries have digests for names.
    entries = {file: file.read_bytes() for file in (root / FOLDER).iterdir() if file.name.isalnum()}
    for path, (old, new) in EDITS.items():
        text = (root / path).read_text(encoding="utf-8")
        if old not in text:
            sys.exit(f"{path} no longer holds `{old}`; choose another edit")
        yield UNCHANGED, checked(root, "check")
        write_files(root, {path: text.replace(old, new)})
        yield _edited(path), checked(root, "check")
        write_files(root, {path: text})
        for file, content in entries.items():
            file.write_bytes(content)
        yield UNIT, measure([sys.executable, "-c", "import sympy"], root)


def _edited(path: str) -> str:
    return f"root project, `{path}` edited"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5, help="each figure is the median of this many rounds")
    parser.add_argument("--cpu", action="store_true", help="go by the CPU time of all processes, for a busy machine")
    parser.add_argument("--only", default="", metavar="TEXT", help="of the generated projects, only those so labelled")
    options = parser.parse_args()
    growths = [growth for growth in GROWTHS if options.only in growth.label]
    runs: defaultdict[str, list[Measured]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "root")
        for folder in ("rules", "specs", "models"):
            shutil.copytree(CHECKOUT / folder, root / folder)
        shapes = dict.fromkeys((growth.write, size) for growth in growths for size in growth.sizes)
        folders = {(write, size): write(Path(scratch, str(place)), size) for place, (write, size) in enumerate(shapes)}
        projects = [(growth, size, folders[growth.write, size]) for growth in growths for size in growth.sizes]
        # As pip does on installing; an editable install may never have been compiled.
        compileall.compile_dir(CHECKOUT / "checker", quiet=1)
        for growth, _, project in projects:
            if growth.command == ("scan",):
                checked(project, "scan")
        # Each round makes every run once, so that a change in the machine's load reaches them all alike.
        for _ in range(options.rounds):
            for label, run in root_runs(root):
                runs[label].append(run)
            for growth, size, project in projects:
                runs[growth.label.format(size)].append(checked(project, *growth.command, proofs=growth.proofs(size)))
    clock = attrgetter("cpu_seconds" if options.cpu else "seconds")
    figures = {label: (median(map(clock, its)), max(run.megabytes for run in its)) for label, its in runs.items()}
    return report(figures, growths)


def report(figures: dict[str, tuple[float, float]], growths: list[Growth]) -> int:
    """`figures` has each run's seconds and megabytes."""
    rows: list[tuple[str, str, float | None]] = [(UNIT, UNIT, None), (UNCHANGED, UNIT, UNCHANGED_TARGET)]
    rows += [(_edited(path), UNIT, EDITED_TARGET) for path in EDITS]
    rows.append((COLD, UNIT, COLD_TARGET))
    for growth in growths:
        small, large = map(growth.label.format, growth.sizes)
        rows += [(small, UNIT, growth.units), (large, small, growth.target)]
    table = []
    most_megabytes = {growth.label.format(size): growth.megabytes for growth in growths for size in growth.sizes}
    for label, against, target in rows:
        seconds, megabytes = figures[label]
        ratio = seconds / figures[against][0]
        met = (target is None or ratio <= target) and megabytes <= most_megabytes.get(label, MEGABYTES_TARGET)
        measured = f"{ratio:.2f} {'units' if against == UNIT else 'times the row above'}"
        table.append(
            (label, f"{seconds:.2f}", measured, f"{target or ''}", f"{megabytes:.0f}", "" if met else "missed")
        )
    print_table(["Run", "Seconds", "Ratio", "At most", "Peak MB", ""], table)
    return int(any(row[-1] for row in table))


if __name__ == "__main__":
    sys.exit(main())
