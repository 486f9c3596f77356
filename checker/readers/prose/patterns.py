"""Regular expressions that are compiled when they are first used.

The reader has some 300, and those with Chinese characters are slow to compile. One document needs about half of them.
"""

import re
from typing import Any, cast


class _Deferred:
    def __init__(self, text: str, flags: int) -> None:
        self.pattern, self._flags = text, flags

    def __getattr__(self, name: str) -> Any:
        """Python only asks for what the object lacks, so each method is looked up once."""
        if name.startswith("_"):
            raise AttributeError(name)
        method = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, method)
        return method


def regex(text: str, flags: int = 0) -> re.Pattern[str]:
    """It has the methods of a compiled pattern, but cannot be passed to the functions of `re`."""
    return cast("re.Pattern[str]", _Deferred(text, flags))
