"""Of the other source files, a review reads only those that define something which may have changed."""

from __future__ import annotations

from checker.design.context import RunContext
from checker.readers.code.behaviour.result import ReadRequest
from checker.readers.code.cpp.names.index import TranslationUnit
from checker.readers.code.cpp.other_files import Opener, OtherFiles


class ChangedFiles(OtherFiles):
    def __init__(self, context: RunContext, own: TranslationUnit, open_: Opener, request: ReadRequest) -> None:
        super().__init__(context, own, open_)
        self._request = request

    def may_define(self, word: str, path: tuple[str, ...], *, is_member: bool, is_function: bool) -> list[str]:
        """A name that several files define stays unread."""
        if word not in self._request.changed:
            return []
        paths = super().may_define(word, path, is_member=is_member, is_function=is_function)
        return paths if len(paths) == 1 else []

    def of(self, unit: TranslationUnit) -> ChangedFiles:
        assert self.open
        return ChangedFiles(self._context, unit.original, self.open, self._request)
