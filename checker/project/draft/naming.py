"""Choose the parts of the code's values that become names of their own."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from checker.prover.portfolio import is_proved
from checker.prover.search import Effort
from checker.readers.code.catalogue import Listed
from checker.readers.code.summaries.source_text import name_for
from checker.readers.code.summaries.summary import Summary
from checker.terms.definedness import defined
from checker.terms.expr import FALSE, TRUE, Expr, Op
from checker.terms.location import Location
from checker.terms.loop import free_states
from checker.terms.walk import operands, postorder, unwrapped, written_inputs

MAX_NAMES = 150
# A variable with more values than this is a loop's.
_MAX_VALUES = 4
# In nodes: `m + n` may be written twice, and `m * n * k` gets a name.
_WORTH_SHARING = 5
_SHORT = 10  # A variable's earlier values get no names of their own while they are this short.
_LONGEST = 40
# The name of such a helper says how a value is computed, and not what it is.
_ARITHMETIC = re.compile(r"(?i)div|ceil|floor|align|round|^min$|^max$|clamp|clip|^operator|^__")


def choose_names(
    summary: Summary,
    results: dict[str, Expr],
    others: Sequence[Expr],
    allowed: Expr,
    function_at: Callable[[Location], Listed | None],
) -> dict[Expr, str]:
    """Names the outputs, the code's variables and helpers, parts that are used twice, and parts of long formulas.

    Only a part that always has a value can have a name.
    """
    nodes = [it for it in postorder(*results.values(), *others, children=operands) if not free_states(it)]
    variables = _variables(nodes, summary.function.path, summary.function.lines)
    variables = _helpers(nodes, summary, function_at) | variables
    last_values = set({variables[node]: node for node in nodes if node in variables}.values())
    users: dict[Expr, list[Expr]] = {}
    for node in nodes:
        for arg in operands(node) if node is unwrapped(node) else ():
            users.setdefault(unwrapped(arg), []).append(node)
    outputs = {unwrapped(value): name for name, value in reversed(results.items()) if _can_be_named(value)}
    sizes: dict[Expr, int] = {}
    chosen: list[Expr] = []
    for node in nodes:
        size = node.op.is_wrapper ^ 1
        size += sum(sizes.get(arg, 0) for arg in operands(node))
        is_shared = len(users.get(node, ())) > 1 and size >= _WORTH_SHARING
        is_long = size > _LONGEST and not node.op.is_wrapper
        is_step = node in last_values or (node in variables and size > _SHORT)
        is_wanted = node in outputs or ((is_step or is_shared or is_long) and len(chosen) < MAX_NAMES)
        if is_wanted and not _reads_an_index(node) and is_proved(defined(node), allowed, Effort.HUNT):
            chosen.append(node)
            size = 1
        sizes[node] = size
    names = {node: outputs[node] for node in chosen if node in outputs}
    # A variable's last value gets its plain name, and a part is named after what it is part of.
    for node in reversed(chosen):
        if node not in names:
            wish = variables.get(node) or _part_of(node, users, outputs | names)
            names[node] = summary.harness.fresh(name_for(wish), taken=names.values())
    return names


def _part_of(node: Expr, users: dict[Expr, list[Expr]], names: dict[Expr, str]) -> str:
    suffix = "test" if node.op.is_condition else "part"
    while node not in names and node in users:
        node = users[node][0]
    stem = re.sub(r"_(?:part|test)(?:_\d+)?$", "", names.get(node, ""))
    return f"{stem}_{suffix}" if stem else suffix


def _helpers(nodes: list[Expr], summary: Summary, function_at: Callable[[Location], Listed | None]) -> dict[Expr, str]:
    """The name of each helper or property that gives just one value, for that value."""

    def home(node: Expr) -> Listed | None:
        at = node.at or (node.args[0].at if node.op is Op.ITE else None)
        is_own = at is None or (at.path == summary.function.path and at.line in summary.function.lines)
        return None if is_own or at is None else function_at(at)

    homes = {node: home(node) for node in nodes if node.args and not node.op.is_wrapper}
    given: dict[Listed, set[Expr]] = {}
    for user, around in homes.items():
        for part in map(unwrapped, operands(user)):
            # An argument comes from the caller, which is no helper of the function that it is passed to.
            helper = homes.get(part)
            if helper and helper != around and (around is None or helper.word in around.uses):
                given.setdefault(helper, set()).add(part)
    names = {}
    for helper, values in given.items():
        # A part of the helper's value may be written elsewhere too.
        inner = set(postorder(*(arg for value in values for arg in operands(value)), children=operands))
        value, *more = values - inner
        if not more and not _ARITHMETIC.search(helper.word) and written_inputs(value):
            names[value] = helper.word
    return names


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
