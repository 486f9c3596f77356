"""Tell a rule file from another tool's YAML by its top-level keys, without loading a YAML parser."""

import re
from difflib import get_close_matches

SECTIONS = ("include", "docs", "inputs", "constants", "functions", "assume", "quantities", "rules", "code")

_TOP_KEY = re.compile(r"""(?m)^["']?(\w[\w .-]*)["']?[ \t]*:""")
_LIST_START = r"(?:[ \t]*(?:#.*)?\n)*[ \t]*- "


def is_foreign(text: str) -> bool:
    """Whether it is a list, or most of its keys are unlike a rule file's. A misspelt key counts as one of ours."""
    if re.match(rf"(?:---.*\n)?{_LIST_START}", text):
        return True
    keys = _TOP_KEY.findall(text)
    if re.search(rf"(?m)^rules:{_LIST_START}", text):
        # Semgrep and others keep a list there. Ours is a mapping.
        keys = ["" if key == "rules" else key for key in keys]
    ours = [key for key in keys if get_close_matches(key.lower(), SECTIONS, n=1, cutoff=0.75)]
    return 2 * len(ours) < len(keys)
