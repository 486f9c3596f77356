"""Random functions of two integers, in the part of C++ whose meaning `-fwrapv` fixes."""

import random
from typing import NamedTuple

TYPES = ["int8_t", "uint8_t", "short", "uint16_t", "int", "unsigned", "int64_t", "uint64_t", "size_t", "bool"]
LITERALS = ["0", "1", "2", "3", "7", "31", "255", "1000", "65536", "5u", "0x80000000", "9L", "0xFFFFFFFFFFul", "'a'"]


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.variables = ["a", "b"]
        self.helpers = []

    def expression(self, depth):
        if depth <= 0:
            return self.pick(self.variables if self.random.random() < 0.7 else LITERALS)
        x, y, z = (self.expression(depth - self.random.randint(1, 2)) for _ in range(3))
        type_ = self.pick(TYPES)
        forms = [
            f"({x} {self.pick('+-*+-*&|^')} {y})",
            f"{x} {self.pick([*'+-*+-*&|^<>', '==', '&&', '||'])} {y}",
            f"{x} ? {y} : {z}",
            f"{self.pick([*'-~!', f'({type_})'])} {x}",
            f"({x} {self.pick('/%')} {self.pick(['3', '16u', '-7L', f'((({y}) & 7) + 1)'])})",
            f"(({x}) {self.pick(['<<', '>>'])} {self.pick(['1', '5', '31', f'(({y}) & 3)'])})",
            f"({x} {self.pick(['<', '<=', '>', '>=', '==', '!=', '&&', '||'])} {y})",
            f"{self.pick('-~!+')}({x})",
            f"({x} < {y} ? {z} : {y})",
            self.pick([f"static_cast<{type_}>({x})", f"({type_}){x}", f"{type_}(+ {x})"]).replace(
                "unsigned(", "uint32_t("
            ),
            f"std::{self.pick(['min', 'max'])}<{type_}>({x}, {y})",
            *(f"{name}({x}, {y})" for name in self.helpers),
        ]
        return self.pick(forms)

    def statement(self, depth):
        target, value, test = self.pick(self.variables), self.assigned(self.expression(2)), self.expression(1)
        forms = [lambda: f"{target} {self.pick(['=', '+=', '-=', '*=', '&=', '^='])} {value};"] * 3
        if depth:
            jump, plain = self.pick(["break", "continue"]), lambda: self.statement(0)
            forms += [
                lambda: f"if ({test}) {{ {self.statement(depth - 1)} }} else {self.statement(0)}",
                lambda: f"if ({test}) return {value};",
                lambda: f"for (int i = 0; i < 3; ++i) {{ if ({test}) {jump}; {plain()} }}",
                lambda: f"switch ({target} & 3) {{ case 0: {plain()} case 2: {plain()} break; default: {plain()} }}",
                lambda: f"{{ auto& alias = {target}; alias = {value}; }}",
            ]
        return self.pick(forms)()

    def assigned(self, value):
        return value

    def body(self, statements):
        self.variables, lines = ["a", "b"], []
        for number in range(statements):
            lines.append(f"{self.pick([*TYPES, 'auto'])} v{number} = {self.expression(2)};")
            self.variables.append(f"v{number}")
            lines.append(self.statement(1))
        return "{\n" + "\n".join(lines) + f"\nreturn {self.expression(2)};\n}}\n"

    def program(self):
        helper = f"template <class T, class U> T g(T a, U b) {self.body(0)}"
        self.helpers.append("g")
        return f"{helper}{self.pick(TYPES[:-1])} f({self.pick(TYPES[:-1])} a, {self.pick(TYPES[:-1])} b) {self.body(2)}"


def program(seed):
    return Writer(seed).program()


class Entry(NamedTuple):
    """`source` is what specproof reads. What is `compiled` also has the missing header, and sets what is given.

    `width` is that of the values whose type only the header declares.
    """

    source: str
    given: dict
    compiled: str
    width: int


class EntryWriter(Writer):
    """A method whose state comes from `given`, among calls that cannot be read.

    The header keeps the promise of `given`: whatever it writes to given storage is the given value.
    """

    INTEGERS = TYPES[:-1]
    STORED = ("rows_", "shape_.m", "next_->m", "info_->rows", "g_tile")

    def expression(self, depth):
        if depth > 0 and self.random.random() < 0.12:
            return self.pick(["Cores()", "Cores()", "Take(1)", "Take(rows_)", "Shadow(b)", "Area(shape_)", "Junk(b)"])
        return super().expression(depth)

    def assigned(self, value):
        """An unread value that is only passed on into given storage must be the given one, so this one is computed."""
        return value.replace("Junk(b)", "(Junk(b) + 0)")

    def statement(self, depth):
        if self.random.random() < 0.5:
            return super().statement(depth)
        stored, free, test = self.pick(self.STORED), self.pick(["b", "used_", "shape_.n"]), self.expression(1)
        return self.pick(
            [
                f"{stored} = ({stored} + 15) / 16 * 16;",
                f"{self.pick(['++', '--'])}{stored};",
                f"if ({test}) Pad();",
                f"Grow({self.pick(['shape_', '*next_', 'other_'])});",
                "Raise(info_);",
                f"{{ auto* copy = {self.pick(['next_; copy->m', 'info_; copy->rows'])} += b; }}",
                f"{{ Shape copy = shape_; shape_.m += 1; {free} = copy.m; }}",
                f"{{ long rows_ = 3, size = 4; {free} += rows_ * size; }}",
                f"Query(&{stored});",
                f"if ({test}) Query({self.pick(['size', stored])});",
                f"{stored} = Fetch();",
                f"{stored} = Mix({stored});",
                f"Touch({free});",
                f"if ({test}) Touch({free});",
                f'LOG_INFO("%ld", {stored}, {free});',
                f"{{ long kept = {stored} + 0; Peek(kept); }}",
            ]
        )

    def entry(self):
        types = {name: self.pick(self.INTEGERS) for name in ("rows", "m", "tile", "size")}
        width, is_stated = self.pick([32, 64]), self.random.random() < 0.5
        self.variables = ["b", "size", "used_", "shape_.n", *self.STORED]
        body = "\n".join(self.statement(1) for _ in range(3))
        source = f"""
struct Shape {{ {types["m"]} m = 1; int n = 2; }};
{types["tile"]} g_tile = 64;
void Grow(Shape& shape_) {{ shape_.m += 3; }}
long Area(Shape shape_) {{ shape_.m += 1; return shape_.m * 2; }}
void Raise(Info* info) {{ info->rows += 5; }}
struct Tiling {{
    {types["rows"]} rows_; Shape shape_, other_; Shape* next_; Info* info_; int used_ = 0;
    void Pad() {{ this->rows_ = rows_ * 2 + 1; }}
    int Take(int n) {{ int at = used_; used_ += n; return at; }}
    long Shadow(long rows_) {{ long size = 2, g_tile = 1; return rows_ * size + g_tile; }}
    long Run(long b) {{
        {types["size"]} size{self.pick([" = 0", "; size = 1", " = Fetch()", "; Query(size)"])};
        {body}
        return {self.expression(2)};
    }}
}};"""
        header = f"""
long A; struct Info {{ int{width}_t rows; }};
int{width}_t Cores() {{ return A + 1; }} int{width}_t Fetch() {{ return A; }}
long Junk(long n) {{ return n * 7 + 1; }} long Mix(long n) {{ return n + 9; }} void Peek(long) {{}}
template <class T> void Query(T* out) {{ *out = A; }} template <class T> void Query(T& out) {{ out = A; }}
template <class T> void Touch(T& n) {{ n += 11; }} template <class... T> void LOG_INFO(T...) {{}}
"""
        driver = """
long f(long a, long b) {
    Tiling it; Shape next; Info info; it.next_ = &next; it.info_ = &info;
    A = a; it.rows_ = a; it.shape_.m = a; next.m = a; info.rows = a; g_tile = a;
    return it.Run(b);
}"""
        given = {**dict.fromkeys((*self.STORED, "size"), "a"), "Cores()": "a + 1"}
        for key in ("info_->rows", "Cores()") if is_stated else ():
            given[key] = {"value": given[key], "type": f"int{width}_t"}
        real = source.replace("size = 0;", "size = A;").replace("size; size = 1;", "size = A;")
        return Entry(source, given, header + real + driver, width)


def entry(seed):
    return EntryWriter(seed).entry()
