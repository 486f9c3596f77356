"""Take apart a source expression in either language, such as `cfg.get("heads")`, to name the input for it."""

import re

STRING_METHODS = ("lower", "upper", "strip", "startswith", "endswith")
_LOOK_UP = re.compile(r"""(?:\.get\(|getattr\(([\w.]+), )["'](\w+)["'][^()]*\)""")
# Arguments, and an index that is no fixed number or string.
_BRACKETED = re.compile(r"""(?<=[\w>]) ?\([^()]*\)|\(\)|<[^<>()]*>|(?<=[\w\]])\[(?!-?\d+\]|["'])[^\[\]]*\]""")
_NO_CALL = re.compile(
    rf"\b(?:len|sizeof|isinstance|hasattr|{'|'.join(STRING_METHODS)})\(|(?:(?<=\.)|(?<=->))(?:size|length|empty)\((?=\))"
)


def is_call(source: str) -> bool:
    """Whether the expression may give another value each time. A look-up, such as `len(x)` or `x.size()`, does not."""
    return bool(re.search(r"[\w>)\]]\s*\(", _NO_CALL.sub("[", _LOOK_UP.sub(r"\1.\2", source))))


def words_of(source: str) -> list[str]:
    """The words along its path: `self`, `cfg` and `heads` for `self.cfg.get("heads", 8)`."""
    source = re.sub(r"^\w+_cast<[^()]*>\((.*)\)$", r"\1", source)
    if reduced := re.fullmatch(r"(len|sum)\(([\w.\[\]'\"]+)\)", source):
        *owners, word = words_of(reduced[2])
        return [*owners, f"{word}_{'count' if reduced[1] == 'len' else 'sum'}"]
    chain = re.sub(r"\.(?:lower|upper|strip)\(\)|\b(?:nullptr|NULL|None|is|not)\b", "", source)
    chain, count = _LOOK_UP.sub(r"\1.\2", re.sub(r"^isinstance\(([^,]*),.*", r"\1", chain)), 1
    while count:
        chain, count = _BRACKETED.subn("", chain)
    words = re.findall(r"[^\W\d]\w*|(?<=\[)\d+", chain)
    if len(words) > 1 and words[-1].isdigit():
        return [*words[:-2], "_".join(words[-2:])]
    return words or ["value"]


def name_for(word: str) -> str:
    """A name for a value: `budget` for `get_budget`, and `BlockDim` for `CalcBlockDim`."""
    verbs = "[gG]et|[cC]alculate|[cC]alc|[cC]ompute"
    name = re.sub(rf"^(?:{verbs})(?:_|(?=[A-Z]))", "", word.strip("_"))
    return name if name.isidentifier() else re.sub(r"\W+", "_", f"value_{name}")
