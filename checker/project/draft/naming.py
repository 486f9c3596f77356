"""Choose the parts of the code's values that become names of their own."""

from collections import Counter
from collections.abc import Sequence

from checker.prover.portfolio import prove
from checker.readers.code.summaries.source_text import name_for
from checker.readers.code.summaries.summary import Summary
from checker.terms.definedness import defined
from checker.terms.expr import FALSE, TRUE, Expr, Op
from checker.terms.walk import operands, postorder, unwrapped, written_inputs

MAX_NAMES = 80
# A variable with more values than this is a loop's.
_MAX_VALUES = 4
_WORTH_SHARING = 20


def choose_names(summary: Summary, results: dict[str, Expr], others: Sequence[Expr], allowed: Expr) -> dict[Expr, str]:
    """Names the outputs, the code's variables, and large parts that are used twice, if they always have a value."""
    nodes = list(postorder(*results.values(), *others, children=operands))
    variables = _variables(nodes, summary.function.path, summary.function.lines)
    uses = Counter(unwrapped(arg) for node in nodes if node is unwrapped(node) for arg in operands(node))
    names = {unwrapped(value): name for name, value in reversed(results.items()) if _can_be_named(value)}
    sizes: dict[Expr, int] = {}
    wishes: dict[Expr, str] = {}
    for node in nodes:
        sizes[node] = 1 + sum(sizes[arg] for arg in operands(node))
        if node in names or node in variables or (uses[node] > 1 and sizes[node] > _WORTH_SHARING):
            wishes[node], sizes[node] = variables.get(node, "part"), 1
    # A variable's last value gets its plain name.
    for value, wish in reversed(wishes.items()):
        if value not in names and len(names) < MAX_NAMES and not _reads_an_index(value):
            names[value] = summary.harness.fresh(name_for(wish), taken=names.values())
    return {value: name for value, name in names.items() if prove(defined(value), allowed).proved}


def _can_be_named(value: Expr) -> bool:
    """An input has a name already. True and false are shared by every formula, so no one name fits them."""
    return unwrapped(value).op is not Op.INPUT and unwrapped(value) not in (TRUE, FALSE)


def _variables(nodes: list[Expr], file: str, lines: range) -> dict[Expr, str]:
    """The code's name for each value. A variable that is set in both arms of an `if` names the choice, not the arms."""
    variables: dict[Expr, str] = {}
    for node in nodes:
        if node.op is Op.NAMED and _can_be_named(node):
            is_own = node.at is not None and node.at.path == file and node.at.line in lines
            if is_own or (len(node.data) > 2 and unwrapped(node) not in variables):
                variables[unwrapped(node)] = node.data.rpartition(".")[2]
        elif node.op is Op.ITE:
            arms = [unwrapped(arm) for arm in node.args[1:]]
            if len(spellings := {variables.get(arm) for arm in arms}) == 1 and (spelling := spellings.pop()):
                variables = {value: it for value, it in variables.items() if value not in arms} | {node: spelling}
    counts = Counter(variables.values())
    return {
        value: spelling
        for value, spelling in variables.items()
        if counts[spelling] == 1 or (counts[spelling] <= _MAX_VALUES and written_inputs(value))
    }


def _reads_an_index(value: Expr) -> bool:
    """Whether the value reads the index of a sum around it, outside which it would mean nothing."""
    nodes = list(postorder(value, children=operands))
    bound = {node.args[1].data for node in nodes if node.op is Op.SUM}
    return any(node.op is Op.INDEX and node.data not in bound for node in nodes)
