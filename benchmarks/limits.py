"""Go past each limit of docs/limits.md, under a cap on memory and CPU time.

Each project must end in a located refusal, a finding, or a verdict short of `proved`: never in a crash or at a cap.
"""

import argparse
import json
import re
import resource
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.process import CHECK, Measured, measure, write_files
from benchmarks.table import print_table

CAPS = {resource.RLIMIT_AS: 2 * 2**30, resource.RLIMIT_CPU: 30}
DEEP = 20_000

Files = dict[str, str]


def rules(text: str) -> Files:
    return {"rules/a.yaml": f"inputs: {{x: 1..1000000, y: 1..1000000, z: 1..1000000}}\n{text}\n"}


def claim(condition: str) -> Files:
    return rules(f"rules:\n  claim:\n    holds: {condition}")


def code(suffix: str, text: str, call: str = "call: 'f(x, y)', ") -> Files:
    entry = f"{{file: models/a.{suffix}, {call}gives: {{q: result}}}}"
    return rules(f"quantities: {{q: x - 7}}\ncode: [{entry}]") | {f"models/a.{suffix}": text}


def python(body: str) -> Files:
    return code("py", "def f(x, y):\n" + "".join(f"    {line}\n" for line in body.splitlines()))


def cpp(body: str, before: str = "") -> Files:
    return code("cpp", f"{before}\nlong f(long x, long y) {{\n{body}\n}}\n")


def document(text: str) -> Files:
    """The first line is wrong, so that skipping the rest is allowed but skipping the file is not."""
    return rules("quantities: {q: x - 7}") | {"specs/a.md": f"`q = x + 7`\n\n{text}\n"}


def nested(opening: str, inside: str, closing: str, depth: int = DEEP) -> str:
    return opening * depth + inside + closing * depth


def projects() -> Iterator[tuple[str, Files]]:
    """None of them is sound, so a clean pass is a false one."""
    filler = "# filler\n" * 2**20
    yield "size: rule file", rules(filler)
    yield "size: Python", python(filler)
    yield "size: document", document(filler)
    yield "size: one line of a document", document("q = " + "x + " * 500_000 + "1")
    yield "size: chain of equations", document("q = " * 3_000 + "1")
    yield "size: display formula", document("$$\nq = x\n" + "+ x\n" * DEEP + "$$")

    yield "nesting: formula", claim(nested("(", "x", ")") + " < 9")
    yield "nesting: signs", claim("x < " + "-" * DEEP + "9")
    yield "nesting: long sum", claim("x + " * DEEP + "1 < 9")
    yield "nesting: YAML", rules("constants: " + nested("[", "", "]"))
    yield "nesting: JSON data", code("json", nested("[", "", "]", 10 * DEEP), call="")
    yield "nesting: Python", python("return " + nested("(", "x", ")"))
    yield "nesting: long Python sum", python("return " + "x + " * DEEP + "1")
    yield "nesting: C++", cpp("return " + nested("(", "x", ")") + ";")
    yield "nesting: C++ blocks", cpp(nested("{", "return x;", "}"))
    yield "nesting: Markdown", document(">" * DEEP + " q = x\n\n" + nested("[", "q = x", "]"))
    yield "nesting: LaTeX", document("$$q = " + nested("\\frac{1}{", "x", "}") + "$$")

    yield "exponent: formula", claim("9**9**9 < x")
    yield "exponent: input", claim("x**y**z < 9")
    yield "exponent: range", {"rules/a.yaml": "inputs: {x: 1..9^9^9}\nrules: {claim: {holds: x < 9}}"}
    yield "exponent: literal", claim("1e999999999 < x")
    yield "exponent: long number", claim("9" * 100_000 + " < x")
    yield "exponent: polynomial", claim("(x + y + z + 1)**4000 < 9")
    yield "exponent: Python", python("return x + 9**9**9")
    yield "exponent: Python shift", python("return x + (1 << 10**12)")
    yield "exponent: repeated squares", python("a = 3\nfor _ in range(200):\n    a = a * a\nreturn a")
    yield "exponent: Python sequence", python("return len([0] * 10**10) + len('a' * 10**10)")
    yield "exponent: document", document("q = 9^9^9 · x, and 9^9^9 = 3.")

    bomb = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
    yield "aliases: rule file", rules("constants:\n" + re.sub("(?m)^a", "  a", bomb))
    yield "aliases: cycle", rules("constants: &loop {a: *loop}")
    yield "aliases: YAML data", code("yaml", bomb, call="")
    doubling = "".join(f"  f{n + 1}(a): f{n}(a) * f{n}(a + 1)\n" for n in range(40))
    yield "expansion: functions", rules(f"functions:\n  f0(a): a\n{doubling}rules: {{claim: {{holds: f40(x) < 9}}}}")
    yield (
        "expansion: macros",
        cpp("return M40;", "#define M0 x\n" + "".join(f"#define M{n + 1} M{n} + M{n}\n" for n in range(40))),
    )
    yield "expansion: includes", cpp("return x;", '#include "a.cpp"\n#include "a.cpp"')

    included = {f"more/{n}.yaml": f"include: [more/{n + 1}.yaml]" for n in range(2000)}
    yield "expansion: rule files", rules("include: [more/0.yaml]") | included
    yield "expansion: nested macros", cpp(f"return {nested('M(', 'x', ')', 5000)};", "#define M(a) (a)")
    helpers = "".join(f"h{n + 1} = h{n} + h{n}\n" for n in range(500))
    yield "expansion: helpers", document(f"```\nh0 = x\n{helpers}q = h500\n```")

    yield "iterations: endless loop", python("while True:\n    x += 1\nreturn x")
    yield "iterations: by an input", python("for i in range(y):\n    x = x * x % 1009 + i\nreturn x")
    yield (
        "iterations: nested loops",
        python("for i in range(4000):\n    for j in range(4000):\n        x = (x + i * j) % 1009\nreturn x"),
    )
    yield "iterations: comprehension", python("return sum(x % (i + 1) for i in range(10**9))")
    yield "iterations: C++", cpp("for (long i = 0; i < 1000000000000; ++i) { x = (x * 3 + i) % 1009; }\nreturn x;")
    yield "iterations: sum", claim("sum(x % i, i, 1, 10^12) < 9")
    calls = "".join(f"def g{n}(x):\n    return g{n + 1}(x)\n" for n in range(DEEP))
    yield "recursion: chain of calls", code("py", f"{calls}def f(x, y):\n    return g0(x)\n")
    yield "recursion: C++", cpp("return f(x + 1, y) + f(x + 2, y);")
    yield "recursion: endless", python("return f(x + 1, y)")
    yield "recursion: branching", python("return x if x < 2 else f(x - 1, y) + f(x - 2, y)")

    yield (
        "paths: 300 branches",
        python("".join(f"if (x + y) % {n + 2} == 1:\n    x += {n}\n" for n in range(300)) + "return x"),
    )
    yield (
        "paths: 2^40 lists",
        python("a = []\n" + "".join(f"if x % {n + 2} == 1:\n    a.append(y)\n" for n in range(40)) + "return len(a)"),
    )
    yield (
        "paths: 2^40 strings",
        python("a = ''\n" + "".join(f"a += 'b' if x % {n + 2} else 'c'\n" for n in range(40)) + "return a.count('b')"),
    )

    yield "paths: C++ index", cpp("long table[1000000] = {1, 2, 3};\nreturn table[x - 1];")

    yield "solver: Fermat", claim("x**5 + y**5 != z**5")
    yield "solver: factors", claim("x * y * z != 1000003 * 999983 + 2 or x == 1 or y == 1 or z == 1")


def outcome(run: Measured) -> tuple[str, bool]:
    """What the user was told, and whether that is an acceptable answer."""
    if run.status == 2:
        return f"refused: {run.err.splitlines()[0][:110]}", bool(re.match(r"\S+:\d+: ", run.err))
    if run.status not in (0, 1) or run.err:
        return f"ended with status {run.status} {run.err[:110]}", False
    report = json.loads(run.out)
    said = [finding["kind"] for finding in report["findings"]]
    said += [verdict for verdict in ("tested", "unknown") if report["summary"][verdict]]
    return ", ".join(dict.fromkeys(said)) or "passed", bool(said)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="try only the limits whose names match")
    pattern = parser.parse_args().pattern
    rows = []
    for name, files in projects():
        if re.search(pattern, name):
            with tempfile.TemporaryDirectory() as folder:
                run = measure([*CHECK, "--no-cache", "--format=json"], write_files(Path(folder), files), CAPS)
            said, acceptable = outcome(run)
            rows.append((name, said, f"{run.cpu_seconds:.1f}", f"{run.megabytes:.0f}", "" if acceptable else "missed"))
    print_table(["Limit", "Answer", "CPU seconds", "Peak MB", ""], rows)
    return int(any(row[-1] for row in rows))


if __name__ == "__main__":
    sys.exit(main())
