"""Find the defaults in a Python file, each with the text that describes it.

They are those of parameters, of command-line flags, and of the fields of a settings class. A description is an entry of
a docstring in the Google, NumPy or Sphinx style, a `help=` or `description=`, or a string right below a field.
"""

import ast
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from checker.readers.code.comments import SourceLine
from checker.readers.code.python.comments import docstring_lines
from checker.readers.constants.values import Holder, NamedValue
from checker.terms.location import Location

Described = tuple[NamedValue, Sequence[SourceLine]]
_Function = ast.FunctionDef | ast.AsyncFunctionDef

_ENTRY = re.compile(
    r"""(?P<indent>\s*)(?: [:@]param\s+(?:[\w.\[\], ]+\s)?(?P<tagged>\w+)\s*:?
    | (?:[-*]\s+)?[`*]*(?P<name>\w+)[`*]*\s*(?=[(:：]|--?\s) )""",
    re.VERBOSE,
)
_SETTINGS = re.compile(r"(?i)config|settings|options|params|args|arguments|dataclass|BaseModel|\battrs?\b|\bdefine\b")
_DESCRIPTIONS = ("help", "description", "doc")


def python_defaults(body: list[ast.stmt], lines: list[str], path: str) -> Iterator[Described]:
    for node in (node for statement in body for node in ast.walk(statement)):
        if isinstance(node, _Function):
            yield from _documented(_parameters(node, path), node, lines)
        elif isinstance(node, ast.ClassDef):
            yield from _of_class(node, lines, path)
        elif isinstance(node, ast.Call):
            yield from _flags(node, lines, path)


def _parameters(function: _Function, path: str) -> list[NamedValue]:
    signature = function.args
    positional = zip(reversed(signature.posonlyargs + signature.args), reversed(signature.defaults), strict=False)
    pairs = (*positional, *zip(signature.kwonlyargs, signature.kw_defaults, strict=True))
    return [_named(it.arg, default, Holder.PARAMETER, path) for it, default in pairs if default]


def _of_class(cls: ast.ClassDef, lines: list[str], path: str) -> Iterator[Described]:
    """A class's docstring describes its constructor's parameters, or else its fields."""
    constructor = next((it for it in cls.body if isinstance(it, _Function) and it.name == "__init__"), None)
    is_settings = _SETTINGS.search(" ".join([cls.name, *map(ast.unparse, cls.bases + cls.decorator_list)]))
    fields = list(_fields(cls, lines, path)) if is_settings else []
    yield from fields
    values = _parameters(constructor, path) if constructor else [value for value, _ in fields]
    yield from (it for it in _documented(values, cls, lines) if it[1])


def _fields(cls: ast.ClassDef, lines: list[str], path: str) -> Iterator[Described]:
    for statement, following in pairwise([*cls.body, ast.Pass()]):
        match statement:
            case ast.AnnAssign(ast.Name(name), _, ast.expr() as value) | ast.Assign([ast.Name(name)], value):
                description = docstring_lines([following], lines)
                if isinstance(value, ast.Call) and ast.unparse(value.func).lower().endswith(("field", ".ib", "attrib")):
                    description = _description(value, lines) or description
                    value = _keyword(value, "default") or next(iter(value.args), value)
                yield _named(name, value, Holder.FIELD, path), description


def _flags(call: ast.Call, lines: list[str], path: str) -> Iterator[Described]:
    """Calls such as argparse's `add_argument` and click's `option`. A flag's spellings share its first description."""
    if not (isinstance(call.func, ast.Attribute) and call.func.attr.endswith(("argument", "option"))):
        return
    texts = (it.value for it in call.args if isinstance(it, ast.Constant) and isinstance(it.value, str))
    # The default of a switch is often documented for the feature that it turns off.
    default = None if _keyword(call, "action") else _keyword(call, "default")
    for count, name in enumerate(sorted(texts, key=lambda it: not it.startswith("--"))):
        if default:
            yield _named(name, default, Holder.FLAG, path), [] if count else _description(call, lines)
        else:
            yield NamedValue(name, "", Location(path, call.lineno), Holder.FLAG), []


def _named(name: str, value: ast.expr, holder: Holder, path: str) -> NamedValue:
    return NamedValue(name, ast.unparse(value), Location(path, value.lineno), holder)


def _keyword(call: ast.Call, name: str) -> ast.expr | None:
    return next((it.value for it in call.keywords if it.arg == name), None)


def _description(call: ast.Call, lines: list[str]) -> list[SourceLine]:
    values = [_keyword(call, name) for name in _DESCRIPTIONS]
    if isinstance(metadata := _keyword(call, "metadata"), ast.Dict):
        pairs = zip(metadata.keys, metadata.values, strict=True)
        values += (it for key, it in pairs if isinstance(key, ast.Constant) and key.value in _DESCRIPTIONS)
    for node in values:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            # The string may be written in several pieces, so its columns are known only if it is found whole.
            written = range(node.lineno, (node.end_lineno or node.lineno) + 1)
            line = next((it for it in written if re.search("(?i)default|默认", lines[it - 1])), node.lineno)
            column = lines[line - 1].find(node.value)
            return [SourceLine.at(node.value, line, column) if column >= 0 else SourceLine(node.value, line, ())]
    return []


def _documented(values: list[NamedValue], owner: _Function | ast.ClassDef, lines: list[str]) -> Iterator[Described]:
    entries = _entries(docstring_lines(owner.body, lines)) if values else {}
    return ((value, entries.get(value.name, [])) for value in values)


def _entries(docstring: list[SourceLine]) -> dict[str, list[SourceLine]]:
    """The first entry for each name, with the lines that are indented under it."""
    entries: dict[str, list[SourceLine]] = {}
    for count, line in enumerate(docstring):
        if entry := _ENTRY.match(line.text):
            under = []
            for later in filter(lambda it: it.text.strip(), docstring[count + 1 :]):
                indent = len(later.text) - len(later.text.lstrip())
                # Of parameters that are described further in, the defaults are their own.
                if indent <= len(entry["indent"]) or re.match(
                    r"\s*(?:[-*] |(?![Dd]efault)\w+(?: \(.*\))?:)", later.text
                ):
                    break
                under.append(later.after(indent))
            entries.setdefault(entry["tagged"] or entry["name"], [line.after(entry.end()), *under])
    return entries
