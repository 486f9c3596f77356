"""Projects that differ in one size, to show that a file is parsed once and that a search for a module stays cheap."""

import subprocess
from pathlib import Path

from benchmarks.process import write_files

CPP_FUNCTIONS = 625  # of eight lines each
OUTSIDE_IMPORTS = 30

_FUNCTION = """\
int64_t Tiles{n}(int64_t rows, int64_t tile) {{
  int64_t padded = rows + {n};
  int64_t spare = tile - 1;
  int64_t covered = padded + spare;
  int64_t tiles = covered / tile;
  return tiles;
}}

"""


def cpp_entries(folder: Path, entries: int) -> Path:
    """A project for `check`, with so many entries on one C++ file of 5,000 lines. Each entry has one proof.

    The proofs are easy, so that the time is that of reading the code. Harder ones add the prover's time to each entry.
    """
    chosen = range(0, CPP_FUNCTIONS, CPP_FUNCTIONS // entries)[:entries]
    rules = [
        "inputs: {rows: 1..65536, tile: 1..512}\nquantities:\n",
        *(f"  tiles{n}: ceil((rows + {n}) / tile)\n" for n in chosen),
        "code:\n",
        *(f"  - {{file: tiling.cpp, call: 'Tiles{n}(rows, tile)', gives: {{tiles{n}: result}}}}\n" for n in chosen),
    ]
    code = "#include <cstdint>\n" + "".join(_FUNCTION.format(n=n) for n in range(CPP_FUNCTIONS))
    return write_files(folder, {"rules/tiling.yaml": "".join(rules), "tiling.cpp": code})


def outside_imports(folder: Path, files: int) -> Path:
    """A repository for `diff HEAD`, of so many files. Its model imports 30 libraries, and was respelled since."""
    model = "".join(f"import library{n}\n" for n in range(OUTSIDE_IMPORTS)) + "def tiles(rows, tile):\n    return {}\n"
    rules = (
        "inputs: {rows: 1..65536, tile: 1..512}\nquantities: {tiles: ceil(rows / tile)}\n"
        "code:\n  - {file: model.py, call: 'tiles(rows, tile)', gives: {tiles: result}}\n"
    )
    write_files(folder, {f"src/part{n // 400}/unit{n // 20}/module{n}.py": "" for n in range(files)})
    write_files(folder, {"rules/tiling.yaml": rules, "model.py": model.format("(rows + tile - 1) // tile")})
    settings = ("-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com", "-c", "commit.gpgsign=false")
    for command in (("init", "-q"), ("add", "."), ("commit", "-q", "-m", "Add the model")):
        subprocess.run(["git", *settings, *command], cwd=folder, check=True)
    return write_files(folder, {"model.py": model.format("-(-rows // tile)")})


def _table(rows: int) -> str:
    """It has a speed-up and a change in each row, and a total."""
    times = [(40 + 7 * n % 311, 20 + 3 * n % 97) for n in range(rows)]
    lines = [
        "| Case | Before (ms) | After (ms) | Speed-up | Change |\n|---|---|---|---|---|\n",
        *(f"| n{n} | {a}.0 | {b}.0 | {a / b:.2f}x | {b / a - 1:+.1%} |\n" for n, (a, b) in enumerate(times)),
        f"| Total | {sum(a for a, _ in times)}.0 | {sum(b for _, b in times)}.0 | | |\n",
    ]
    return "".join(lines)


def long_table(folder: Path, rows: int) -> Path:
    """A project with no rule file, and one table."""
    return write_files(folder, {"times.md": _table(rows)})


def many_documents(folder: Path, documents: int) -> Path:
    """A project with no rule file. Each document has a table, a labelled sum and a change."""
    text = "# Run {n}\n\nIt takes {n} hosts × 8 cards = {cards} cards. Start-up: 840 ms → 630 ms (−25%).\n\n"
    return write_files(
        folder, {f"run{n}.md": text.format(n=n, cards=8 * n) + _table(5) for n in range(2, documents + 2)}
    )


def many_names(folder: Path, names: int) -> Path:
    """A project with no rule file. One section lists values, and states each running total and its formula."""
    values = "".join(f"- w{n} = {n + 1}\n" for n in range(names))
    sums = "".join(f"`t{n} = t{n - 1} + w{n}`, so t{n} = {(n + 1) * (n + 2) // 2}.\n\n" for n in range(1, names))
    return write_files(folder, {"sums.md": f"# Sums\n\n{values}\n`t0 = 1 * w0 = 1`\n\n{sums}"})
