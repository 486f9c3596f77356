"""Small slips in the formulas of code and documents."""

import re
from collections.abc import Iterator
from decimal import Decimal

from benchmarks.worked.edits import FILES, Edit, original
from benchmarks.worked.formulas import DIGITS, FUNCTIONS, TOKEN
from benchmarks.worked.rulebook import rulebook
from benchmarks.worked.statements import Span, read_statements

_CODE_FORMULA = re.compile(
    r"(?:\s[+*]?= |^\s+\w+=|^\s*return |^\s*if |^\s*while |^#define \S+ )(.+?)(?:[;:,]| \{|;  //.*)?$"
)
_CODE_NAME = r"(?<![\w.:<\"])(?!(?:if|else|and|or|self|chip|case|u?int\w*_t|float)\b)[A-Za-z_](?:[\w.]|::)*+(?![(<\"])"
_BRACKETS = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
_TERM = rf"(?:\\mathrm\{{[\w\\]+\}}|[\w.:]*{_BRACKETS}|[\w.]++(?![(<{{:])|⌈[^⌈⌉]*⌉|⌊[^⌊⌋]*⌋)"
_ARGUMENT = rf"((?:[^(),]|{_BRACKETS})+)"

# For each kind of slip, what is found and what may take its place.
_ANYWHERE = {
    "operator": {r"\bmin(?=\(|\\left)": ["max"], r"\bmax(?=\(|\\left)": ["min"]},
    "dropped term": {rf"\s*(?:[+*/·×−]|//|\\cdot| -) *{_TERM}": [""], rf"(?<![\w.}}]){_TERM} *[+*·×] *": [""]},
}
_IN_CODE = {
    "operator": {
        r" \+ ": [" - ", " * "],
        " - ": [" + "],
        r" \* ": [" + ", " / "],
        " //? ": [" * ", " % "],
        " % ": [" / "],
        " << ": [" >> "],
        " & ": [" | "],
        " && ": [" || "],
        " and ": [" or "],
    },
    "comparison": {
        " <= ": [" < ", " >= "],
        " < ": [" <= ", " > "],
        " >= ": [" > ", " <= "],
        " > ": [" >= ", " < "],
        " == ": [" != ", " < "],
    },
    "rounding": {
        " // ": [" / "],
        rf"ceil_div\({_ARGUMENT}, {_ARGUMENT}\)": [r"((\1) // \2)", r"((\1) / \2)", r"((\1) // \2 + 1)"],
        rf"CeilDiv\({_ARGUMENT}, {_ARGUMENT}\)": [r"(\1 / \2)", r"(\1 / \2 + 1)"],
        rf"AlignUp(?:<\w+>)?\({_ARGUMENT}, {_ARGUMENT}\)": [r"(\1)", r"(\1 / \2 * \2)", r"((\1 / \2 + 1) * \2)"],
        r"static_cast<uint64_t>": [""],
    },
}
_IN_DOCUMENTS = {
    "operator": {r" \+ ": [" − ", " × "], " [−-] ": [" + "], r"[·×]|\\cdot": ["+", "/"], r"(?<!TB)/": ["×"]},
    "comparison": {" ≤ ": [" < ", " ≥ "], " < ": [" ≤ ", " > "], " ≥ ": [" > ", " ≤ "], " > ": [" ≥ ", " < "]},
    "rounding": {
        "⌈([^⌈⌉]*)⌉": [r"⌊\1⌋", r"(\1)"],
        "⌊([^⌊⌋]*)⌋": [r"⌈\1⌉", r"(\1)"],
        r"\\lceil(.*?)\\rceil": [r"\\lfloor\1\\rfloor", r"(\1)"],
        r"\\lfloor(.*?)\\rfloor": [r"\\lceil\1\\rceil", r"(\1)"],
        "align_up": ["align_down"],
        "align8": [""],
    },
}


def mutants_of(path: str) -> list[Edit]:
    text = original(path)
    lines = text.split("\n")
    document = path.endswith(".md")
    places = list(_in_document(path, text) if document else _in_code(lines))
    names = [(line, name) for line, span in places for name in _names(lines[line - 1], span, document)]
    edits: dict[str, Edit] = {}
    for line, span in places:
        for kind, (start, end), new in _slips(line, lines[line - 1], span, names, document):
            changed = lines[line - 1][:start] + new + lines[line - 1][end:]
            edited = "\n".join([*lines[: line - 1], changed, *lines[line:]])
            edits.setdefault(edited, Edit(path, kind, line, edited))
    return list(edits.values())


def _in_code(lines: list[str]) -> Iterator[tuple[int, Span]]:
    for number, line in enumerate(lines, 1):
        if not line.lstrip().startswith(("//", "# ", '"""')) and (formula := _CODE_FORMULA.search(line)):
            yield number, formula.span(1)


def _in_document(path: str, text: str) -> Iterator[tuple[int, Span]]:
    return ((it.line, span) for it in read_statements(text, rulebook(FILES[path])) for span in it.spans)


def _names(text: str, span: Span, document: bool) -> list[re.Match[str]]:
    if not document:
        return list(re.compile(_CODE_NAME).finditer(text, *span))
    return [token for token in TOKEN.finditer(text, *span) if token["name"] and token[0] not in {*FUNCTIONS, "align8"}]


def _slips(
    line: int, text: str, span: Span, names: list[tuple[int, re.Match[str]]], document: bool
) -> Iterator[tuple[str, Span, str]]:
    for table in (_ANYWHERE, _IN_DOCUMENTS if document else _IN_CODE):
        for kind, patterns in table.items():
            for pattern, replacements in patterns.items():
                for found in re.compile(pattern).finditer(text, *span):
                    yield from ((kind, found.span(), found.expand(new)) for new in replacements)
    for found in re.compile(rf"(?<![\w.]){DIGITS}(?!x)").finditer(text, *span):
        yield from (("constant", found.span(), new) for new in _neighbours(found[0]))
    for found in _names(text, span, document):
        # The likeliest name to be written by mistake stands close by. In an exponent, it could give any size.
        others = [name[0] for at, name in sorted(names, key=lambda it: abs(it[0] - line)) if name[0] != found[0]]
        if text[found.start() - 1] != "^":
            yield "swapped name", found.span(), others[found.start() % 3]


def _neighbours(written: str) -> list[str]:
    """One more and one less in the last place, written in the same way."""
    digits, mark, exponent = written.partition("e")
    value = Decimal(digits.replace(",", ""))
    step = Decimal(1).scaleb(int(value.as_tuple().exponent))
    grouping = "," if "," in written else ""
    return [f"{other:{grouping}f}{mark}{exponent}" for other in (value + step, value - step) if other >= 0]
