"""Find the operator attributes that a C++ file registers with a default.

Operator registries share a few shapes, which are all a call named "attr" with the attribute's name first:

    .ATTR(epsilon, Float, 1e-5)                 the default follows the type
    ->Attr("epsilon").Optional().Float(1e-5)    the default is the only argument of a later call
    .Attr("epsilon: float = 1e-5")              the default is in the text
"""

import re
from collections.abc import Iterator

from checker.readers.constants.values import Holder, NamedValue
from checker.terms.location import Location

_STRING = r'"(?:[^"\\\n]|\\.)*"'
_LITERAL = rf"(?:[-+]?\.?\d[\w.+-]*|true|false|{_STRING})"
_REGISTRATION = re.compile(
    rf"""//[^\n]* | /\*.*?\*/ | {_STRING} | \b(?i:(?:add)?attr)(?:<[\w:]+>)?\(\s*(?:
        "(?P<in_text>\w+)\s*:[^"=]*=\s*(?P<text>[^"]+)"
        | "?(?P<name>\w+)"?\s*(?: (?:,\s*(?:{_STRING}\s*)+)?,\s*[A-Za-z][\w:]*\s*,\s*(?P<last>{_LITERAL})\s*\)
            | (?:,\s*(?:{_STRING}\s*)+)?\)(?P<chain>(?:\s*\.(?!Attr\b)\w+\([^()]*\))+) ))""",
    re.VERBOSE | re.DOTALL,
)
_CHAINED = re.compile(rf"\.(?!\w*(?:Than|Version|Comment|Doc))\w+\(\s*({_LITERAL})\s*\)")


def registered_attributes(text: str, path: str) -> Iterator[NamedValue]:
    if "attr" not in text.lower():
        return
    line, counted = 1, 0
    for match in _REGISTRATION.finditer(text):
        if name := match["in_text"] or match["name"]:
            line, counted = line + text.count("\n", counted, match.start()), match.start()
            chained = [] if "required" in match[0].lower() else _CHAINED.findall(match["chain"] or "")
            default = match["text"] or match["last"] or (chained[0] if len(chained) == 1 else "")
            yield NamedValue(name, default, Location(path, line), Holder.ATTRIBUTE)
