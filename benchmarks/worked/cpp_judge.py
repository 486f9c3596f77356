"""Run edited C++ models, built by g++. Many edits share one program, each in a namespace of its own."""

import re
import subprocess
from collections.abc import Sequence
from pathlib import Path

from benchmarks.worked.edits import FILES, HEADER, NO_RETURN, Edit, Judgement, Point, original
from benchmarks.worked.rulebook import rulebook

_PRELUDE = """
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <sys/time.h>
template <typename T> void Show(const char* name, T value) { printf("%s %La\\n", name, (long double)value); }
"""
_MAIN = """
int main(int, char** arguments) {
    // An edit that loops for ever is stopped by the processor time that it takes, whatever the load.
    const itimerval limit{{0, 0}, {0, 300000}};
    setitimer(ITIMER_VIRTUAL, &limit, nullptr);
    int64_t inputs[16];
    for (int count; scanf("%d", &count) == 1; runs[atoi(arguments[1])](inputs))
        for (int i = 0; i < count; ++i) scanf("%ld", inputs + i);
}
"""


class CppJudge:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._commands: dict[Edit, list[str]] = {}

    def prepare(self, edits: Sequence[Edit]) -> list[Edit]:
        batch = [*edits, *map(Edit.none, sorted({edit.path for edit in edits}))]
        program = self._folder / f"edits-{len(self._commands)}"
        while batch and (refused := _build(batch, program)):
            batch = [edit for place, edit in enumerate(batch) if place not in refused]
        self._commands |= {edit: [str(program), str(place)] for place, edit in enumerate(batch)}
        return [edit for edit in edits if edit in self._commands]

    def judge(self, edit: Edit, points: Sequence[Point]) -> Judgement:
        given, expected = self._run(edit, points), self._run(Edit.none(edit.path), points)
        if len(given) != len(expected):
            return NO_RETURN
        return Judgement(frozenset(line.split()[0] for line, it in zip(expected, given, strict=True) if line != it))

    def _run(self, edit: Edit, points: Sequence[Point]) -> list[str]:
        """A line for each value at each point; none if the program crashes, throws or never ends."""
        names = rulebook(FILES[edit.path]).inputs
        inputs = "\n".join(" ".join(map(str, (len(names), *(point[name] for name in names)))) for point in points)
        run = subprocess.run(self._commands[edit], input=inputs, capture_output=True, text=True, cwd=self._folder)
        return [] if run.returncode else run.stdout.splitlines()


def _build(batch: Sequence[Edit], program: Path) -> set[int]:
    """The places of the edits that g++ refuses."""
    units = [f'#line 1 "edit{place}"\nnamespace edit{place} {{\n{_unit(edit)}\n}}' for place, edit in enumerate(batch)]
    table = f"void (*runs[])(const int64_t*) = {{{', '.join(f'edit{place}::Run' for place in range(len(batch)))}}};"
    source = "\n".join((_PRELUDE, *units, '#line 1 "main"', table, _MAIN))
    command = ["g++", "-std=c++17", "-w", "-fwrapv", "-x", "c++", "-", "-o", str(program)]
    build = subprocess.run(command, input=source, capture_output=True, text=True)
    refused = {int(place) for place in re.findall(r"^edit(\d+):\d+:\d+: error", build.stderr, re.MULTILINE)}
    if build.returncode and not refused:
        raise RuntimeError(build.stderr)
    return refused


def _unit(edit: Edit) -> str:
    """The edited source, and a function that shows all that the rule file's entries want of it."""
    path = edit.checked_file
    source = "\n".join(edit.text if file == edit.path else original(file) for file in (HEADER, path))
    source = re.sub(r"^#(include|pragma).*", "", source, flags=re.MULTILINE)
    book = rulebook(FILES[path])
    body = [f"const int64_t {name} = inputs[{place}];" for place, name in enumerate(book.inputs)]
    for entry in (entry for entry in book.code if entry["file"] == path):
        shown = []
        for name, wanted in entry["gives"].items():
            show = f'Show("{name}", {wanted});'
            if "call" in entry and not wanted.startswith("result"):
                source = _before_last_return(source, entry["call"].partition("(")[0].split("::")[-1], show)
            else:
                shown.append(show)
        body.append(f"{{ const auto result = {entry.get('call', 0)}; {' '.join(shown)} }}")
    return f"{source}\nvoid Run(const int64_t* inputs) {{ {' '.join(body)} }}"


def _before_last_return(source: str, function: str, statement: str) -> str:
    place = source.rindex("return ", 0, source.index("\n}", source.index(f" {function}(")))
    return f"{source[:place]}{statement} {source[place:]}"
