"""Word the `unchecked` findings for code that could not be read or compared."""

from checker.design.claims import Reading, Unread
from checker.design.declarations import Name, Snippet
from checker.design.findings import Finding, Kind, Severity, Side
from checker.design.model import Model


def unread_value(name: str, reading: Reading) -> Finding:
    why = reading.unread[name]
    message = f"`{name}` cannot be read: {why.reason}"
    if why.given and why.given not in message:
        message += f" (`{why.given}` needs a `given`)"
    sides = (Side("code", why.at), Side("wanted", reading.entry.gives[name].at))
    return Finding(Kind.UNCHECKED, Severity.ERROR, name, message, sides, hint=_hint(why, reading))


def unread_part(why: Unread, reading: Reading) -> Finding:
    """The warning for code that could not be read although every wanted value could, such as the test of a guard."""
    return Finding(Kind.UNCHECKED, Severity.WARNING, "", why.reason, (Side("code", why.at),), hint=_hint(why, reading))


def _hint(why: Unread, reading: Reading) -> str:
    """Every mend that the entry needs, with all of its keys as one table."""
    mends = [*reading.mends, why]
    # Advice that spells out a `given` of its own is left to do so.
    keys = {it.key: "0" if it.leave_out else "FORMULA" for it in mends if it.key and "`given: " not in it.hint}
    advice = list(dict.fromkeys(it.hint for it in (why, *mends) if it.hint))
    if not keys:
        return " ".join(advice)
    table = ", ".join(f"{_as_key(key)}: {value}" for key, value in keys.items())
    opening = "Say what it is" if len(keys) == 1 else "Say what these are"
    place = "beside this entry's other keys" if reading.entry.given else "in this entry"
    return " ".join([f"{opening}, {place}: `given: {{{table}}}`.", *advice])


def _as_key(source: str) -> str:
    is_plain = not any(sign in source for sign in ",[]{}#:'\"*&!?%@`|>")
    return source if is_plain else "'" + source.replace("'", "''") + "'"


def never_assigned(name: str, reading: Reading) -> Finding:
    wanted = reading.entry.gives[name]
    message = f"`{name}` was not checked: the code assigns `{wanted.text}` for no allowed input"
    sides = (Side("code", reading.claims[name].at), Side("wanted", wanted.at))
    return Finding(Kind.UNCHECKED, Severity.ERROR, name, message, sides)


def nowhere_defined(declared: Name, reading: Reading) -> Finding:
    message = f"`{declared.name}` was not compared: its formula has no value for any input on which the code gives it"
    sides = (Side("rule", declared.defined_at), Side("code", reading.claims[declared.name].at))
    return Finding(Kind.UNCHECKED, Severity.ERROR, declared.name, message, sides)


def unused_given(key: Snippet) -> Finding:
    message = f"`given` sets `{key.text}`, which the code never reads"
    hint = "Spell it as the code does, or take it out."
    return Finding(Kind.UNCHECKED, Severity.WARNING, "", message, (Side("given", key.at),), hint=hint)


def without_formula(model: Model, name: str) -> list[Finding]:
    """For a name whose formula has no value. A cycle, a unit fault and unread code have findings of their own."""
    given = {wanted for reading in model.readings for wanted in reading.entry.gives}
    for used in model.graph.rests_on(name):
        declared = model.design.names[used]
        if declared.formula is None and declared.domain is None and used not in given:
            message = f"`{name}` was not compared: its formula needs `{used}`, which no formula or code defines"
            sides = (Side("rule", model.design.names[name].defined_at), Side("undefined name", declared.at))
            return [Finding(Kind.UNCHECKED, Severity.ERROR, name, message, sides)]
    return []
