"""Random functions of two integers, in the part of C++ whose meaning `-fwrapv` fixes."""

import random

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
        target, value, test = self.pick(self.variables), self.expression(2), self.expression(1)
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
