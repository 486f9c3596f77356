"""Generate functions `f(a, b)` with long loops, in Python and in C++, and judge what is read and proved of them."""

from collections import Counter
from random import Random

from checker.prover.loop_lemmas import Detail
from checker.prover.loop_search import search_lemmas
from checker.prover.portfolio import prove
from checker.prover.search import Effort
from checker.terms.conditions import is_met
from checker.terms.domain import Domain
from checker.terms.evaluate import evaluate
from checker.terms.expr import Op, all_of, apply, variable
from checker.terms.loop import has_loops
from checker.terms.values import NoValue, Undecidable

INPUTS = {"a": "0..400", "b": "1..9"}
POINTS = [(a, b) for a in range(401) for b in range(1, 10)]
AGREES, UNDECIDED, DISAGREES = "agrees", "undecided", "disagrees"
TYPES = ("int64_t", "uint64_t", "uint32_t", "int32_t", "uint16_t")


class Generator:
    """Every loop ends, since the body never assigns what its test reads. Only Python may divide by zero."""

    def __init__(self, seed, is_cpp):
        self.random, self.is_cpp = Random(seed), is_cpp
        self.type = self.random.choice(TYPES)
        self.counters = []
        self.serial = 0

    def pick(self, *options):
        return self.random.choice(options)

    def amount(self, depth=2):
        if not depth or self.random.random() < 0.3:
            return self.pick("a", "b", "x", "y", "z", *self.counters * 3, str(self.random.randint(1, 9)))
        left, right, small = self.amount(depth - 1), self.amount(depth - 1), self.pick("b", "3", "7", "16")
        if not self.is_cpp and self.random.random() < 0.04:
            small = right
        over = "/" if self.is_cpp else "//"
        extreme = self.pick("min", "max")
        return self.pick(
            f"({left} + {right})",
            f"({left} - {right})",
            f"({left} % 11 * {right} % 97)",
            f"({left} % {small})",
            f"({left} {over} {small})",
            f"std::{extreme}<{self.type}>({left}, {right})" if self.is_cpp else f"{extreme}({left}, {right})",
        )

    def test(self):
        if self.random.random() < 0.4:
            return f"{self.amount(1)} % {self.pick('b', '2', '5')} {self.pick('== 0', '!= 0', '== 1', '< 2')}"
        return f"{self.amount(1)} {self.pick('<', '<=', '>', '>=', '==')} {self.amount(1)}"

    def block(self, head, lines):
        word, _, rest = head.partition(" ")
        inside = [f"    {line}" for line in lines]
        if not self.is_cpp:
            return [f"{head}:", *inside]
        return [f"{word} ({rest}) {{" if rest else f"{word} {{", *inside, "}"]

    def line(self, text):
        return [f"{text};" if self.is_cpp else text]

    def declared(self, name, value):
        return self.line(f"{self.type} {name} = {value}" if self.is_cpp else f"{name} = {value}")

    def statement(self, may_continue):
        name, other = self.random.sample("xyz", 2)
        kind, counter = self.random.randrange(12), self.counters[-1]
        if kind < 2:
            return self.line(
                f"{name} {self.pick('+=', '-=')} {self.pick('1', '3', 'b', counter, self.amount(1) + ' % 9')}"
            )
        if kind < 3:
            return self.line(f"{name} = {self.amount()} % 1000")
        if kind < 5:
            cost = f"({counter} * {self.pick('7', 'b', 'a')} % 41)"
            keep = [*self.line(f"{name} = {cost}"), *self.line(f"{other} = {counter}")]
            return self.block(f"if {cost} {self.pick('<', '>', '>=')} {name}", keep)
        if kind < 7:
            otherwise = self.block("else", self.statement(may_continue)) if self.pick(True, False) else []
            return [*self.block(f"if {self.test()}", self.statement(may_continue)), *otherwise]
        if kind < 9:
            jump = self.pick("break", f"return {self.amount(1)}", "continue" if may_continue else "break")
            return self.block(f"if {self.test()}", self.line(jump))
        if kind < 10 and len(self.counters) < 2:
            return self.loop(self.pick(f"{counter} % 13", "b"))
        if kind < 11 and not self.is_cpp:
            return [f"xs.append({self.pick('b', counter, self.amount(1))})"]
        return self.line(
            f"{name} = {'std::' * self.is_cpp}max{f'<{self.type}>' * self.is_cpp}({name}, {self.amount(1)} % 500)"
        )

    def body(self, counter, may_continue):
        self.counters.append(counter)
        lines = [line for _ in range(self.random.randint(1, 3)) for line in self.statement(may_continue)]
        self.counters.pop()
        return lines

    def loop(self, limit):
        self.serial += 1
        i, top, step = f"i{self.serial}", f"top{self.serial}", self.pick("1", "1", "2", "b")
        kind, over = self.random.randrange(11), "/" if self.is_cpp else "//"
        if kind < 3:
            head = f"for {self.type} {i} = 0; {i} < {limit}; {i} += {step}"
            return self.block(head if self.is_cpp else f"for {i} in range(0, {limit}, {step})", self.body(i, True))
        if kind < 4:
            test = f"{i} >= 1 {'&&' if self.is_cpp else 'and'} {i} <= {limit}"
            start, ending = limit, self.line(f"{i} -= {step}")
        elif kind < 5:
            start, test, ending = limit, f"{i} > 0", self.line(f"{i} = {i} {over} {self.pick(2, 3)}")
        elif kind < 6:
            start, test, ending = (
                limit,
                f"{i} % (b * {self.pick(1, 2 if self.counters else 40)}) != 0",
                self.line(f"{i} {self.pick('+=', '-=')} 1"),
            )
        elif kind < 7:
            start, test = "0", f"{i} < {limit}"
            ending = self.line(f"{i} += 1 + ({self.test()})")
        elif kind < 9:
            start, ending = self.pick("48", "96", "(b * 8)"), self.line(f"{i} -= {self.pick(4, 8)}")
            test = self.pick(f"{i} * b > {limit}", f"{i} != 0", f"{i} * 5 + b > {limit} + 9")
        elif kind < 10:
            start, test, ending = self.pick("0", "b"), f"{step} + {i} < {limit}", self.line(f"{i} += {step}")
        else:
            middle = f"({i} + {top}) {over} 2"
            halves = [*self.block(f"if {middle} * b < a", self.line(f"{i} = {middle} + 1"))]
            halves += self.block("else", self.line(f"{top} = {middle}"))
            loop = self.block(f"while {i} < {top}", [*self.body(i, False), *halves])
            return [*self.declared(i, "0"), *self.declared(top, limit), *loop, *self.line(f"z += {i}")]
        loop = self.block(f"while {test}", [*self.body(i, False), *ending])
        return [*self.declared(i, start), *loop, *(self.line(f"y += {i}") if self.pick(True, False) else [])]

    def function(self):
        lines = [line for name in "xyz" for line in self.declared(name, self.pick("0", "1", "20", "a", "b"))]
        results = ["x", "y", "z", "x + y", "y - z"]
        if not self.is_cpp:
            lines.append(f"xs = {self.pick('[]', '[1, 2]', '[b] * a')}")
            results += ["len(xs) + sum(xs)", "max(xs) + xs[-1]", "sum(it + 1 for it in xs) + min(xs, default=0)"]
        lines += [line for _ in range(self.pick(1, 1, 1, 2)) for line in self.loop("a")]
        lines += self.line(f"return {self.pick(*results)}")
        text = "".join(f"    {line}\n" for line in lines)
        return f"int64_t f({self.type} a, {self.type} b) {{\n{text}}}\n" if self.is_cpp else f"def f(a, b):\n{text}"


def in_cpython(source):
    """The result at each point, or None where it raises."""
    namespace = {}
    exec(source, namespace)

    def result(a, b):
        try:
            return namespace["f"](a, b)
        except (ArithmeticError, ValueError, IndexError):
            return None

    return [result(*point) for point in POINTS]


def judged(reading, results, seed):
    """How the value, the loops' lemmas and some verdicts compare with the true results: a count for each."""
    if "v" not in reading.claims:
        return Counter({("values", UNDECIDED): 1})
    value, truths, random = reading.values["v"], dict(zip(POINTS, results, strict=True)), Random(seed)
    points = [(0, 1), (400, 9), *random.sample(POINTS, 10)]
    counts = Counter([("values", _worst([_compared(value, point, truths[point]) for point in points]))])
    a, b = variable("a", Domain(0, 400)), variable("b", Domain(1, 9))
    for point, detail in zip(points[2:], Detail, strict=False):
        if has_loops(value) and truths[point] is not None:
            happens = all_of(*(apply(Op.EQ, *it) for it in zip((a, b, value), (*point, truths[point]), strict=True)))
            effort = Effort.FULL if detail is Detail.CANDIDATES else Effort.QUICK
            counts["lemmas", DISAGREES if search_lemmas(is_met(happens), detail, effort).proved else AGREES] += 1
    known = {point: result for point, result in truths.items() if result is not None}
    low, high = min(known.values(), default=0), max(known.values(), default=0)
    claims = [
        (apply(Op.GE, value, low), lambda v, *_: v >= low),
        (apply(Op.LT, value, high), lambda v, *_: v < high),
        (apply(Op.LE, value, a + b + 20), lambda v, a, b: v <= a + b + 20),
    ]
    for claim, holds in claims if known else ():
        outcome, failing = (
            prove(claim, effort=Effort.HUNT),
            {point for point, result in known.items() if not holds(result, *point)},
        )
        at = outcome.witness and (outcome.witness.get("a", 0), outcome.witness.get("b", 1))
        is_right = (at or (0, 1)) in failing if outcome.refuted else not failing
        counts[
            "verdicts", UNDECIDED if not (outcome.refuted or outcome.proved) else AGREES if is_right else DISAGREES
        ] += 1
    return counts


def _compared(value, point, truth):
    try:
        ours = evaluate(value, dict(zip("ab", point, strict=True)))
    except Undecidable:
        return UNDECIDED
    except NoValue:
        ours = None
    return AGREES if ours == truth else DISAGREES


def _worst(verdicts):
    return next(it for it in (DISAGREES, UNDECIDED, AGREES) if it in verdicts)
