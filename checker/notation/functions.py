"""The functions that a formula may call: the built-in ones, and a rule file's own, which are expanded at the call."""

import re
from collections.abc import Sequence

from checker.notation.vocabulary import FunctionDefinition, Vocabulary
from checker.terms.expr import Expr, Op, apply, index
from checker.terms.location import Location
from checker.terms.walk import postorder, rewrite, substitute

MAX_EXPANDED_NODES = 20_000
MANY = 10_000

# Each one's operation, and its least and greatest number of arguments.
BUILT_IN: dict[str, tuple[Op, int, int]] = {
    "floor": (Op.FLOOR, 1, 1),
    "ceil": (Op.CEIL, 1, 1),
    "round": (Op.ROUND, 1, 2),
    "trunc": (Op.TRUNC, 1, 1),
    "min": (Op.MIN, 2, MANY),
    "max": (Op.MAX, 2, MANY),
    "abs": (Op.ABS, 1, 1),
    "sqrt": (Op.SQRT, 1, 1),
    "log": (Op.LOG, 1, 2),
    "log2": (Op.LOG2, 1, 1),
    "exp": (Op.EXP, 1, 1),
    "sin": (Op.SIN, 1, 1),
    "cos": (Op.COS, 1, 1),
    "pow": (Op.POW, 2, 2),
    "align_up": (Op.ALIGN_UP, 2, 2),
    "align_down": (Op.ALIGN_DOWN, 2, 2),
    "sum": (Op.SUM, 4, 4),
}
_OTHER_NAMES = {"ceiling": "ceil", "ln": "log", "log_2": "log2", "alignup": "align_up", "aligndown": "align_down"}
_BASED_LOG = re.compile(r"log_?([1-9][0-9]{0,3})")


class CallError(Exception):
    """The arguments do not fit the function."""


def function_named(word: str, vocabulary: Vocabulary) -> str | None:
    if word in vocabulary.functions:
        return word
    name = _OTHER_NAMES.get(word.lower(), word.lower())
    own = [function for function in vocabulary.functions if function.lower() == word.lower()]
    if len(own) == 1 and len(word) > 1:
        return own[0]
    return name if name in BUILT_IN or _BASED_LOG.fullmatch(name) else None


def needs_no_brackets(name: str) -> bool:
    """Whether the function may be written without brackets, as in `log N`."""
    return name in ("log", "sqrt", "exp", "sin", "cos") or bool(_BASED_LOG.fullmatch(name))


def arity(name: str, vocabulary: Vocabulary) -> tuple[int, int]:
    if name in vocabulary.functions:
        return (len(vocabulary.functions[name].parameters),) * 2
    return BUILT_IN[name][1:] if name in BUILT_IN else (1, 1)


def call(name: str, args: Sequence[Expr], vocabulary: Vocabulary, at: Location | None) -> Expr:
    least, most = arity(name, vocabulary)
    if not least <= len(args) <= most:
        wanted = str(least) if least == most else f"{least} or {'more' if most == MANY else most}"
        raise CallError(f"`{name}` takes {wanted} argument{'s' * (most != 1)}, not {len(args)}")
    if name in vocabulary.functions:
        return _expand(name, vocabulary.functions[name], args)
    if name not in BUILT_IN:
        return apply(Op.LOG, args[0], int(name.lstrip("log_")), at=at)
    if name == "round" and len(args) == 2:
        shift = apply(Op.POW, 10, args[1], at=at)
        return apply(Op.DIV, apply(Op.ROUND, apply(Op.MUL, args[0], shift, at=at), at=at), shift, at=at)
    return apply(BUILT_IN[name][0], *args, at=at)


def _expand(name: str, function: FunctionDefinition, args: Sequence[Expr]) -> Expr:
    nodes = list(postorder(function.body, *args))
    if len(nodes) > MAX_EXPANDED_NODES:
        raise CallError(f"`{name}` expands to more than the limit of {MAX_EXPANDED_NODES} operations")
    # A sum in the body must not capture the index of a sum around the call.
    taken = [node.data for node in postorder(*args) if node.op is Op.INDEX]
    suffix = "_" * max(map(len, taken), default=0)
    body = rewrite(function.body, lambda node: index(node.data + suffix) if node.op is Op.INDEX else None)
    return substitute(body, dict(zip(function.parameters, args, strict=True)))
