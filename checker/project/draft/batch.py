"""Draft a rule file for each model function of a set of files. A file or a function that fails costs only itself.

The helpers of a function that could not be drafted, or that its draft does not read, are drafted in the next round.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from typing import NamedTuple

from checker.design.context import RunContext
from checker.design.errors import InvalidProject, SpecproofError
from checker.project.draft.make import Draft, make_draft
from checker.project.load import rule_paths
from checker.project.pool import map_in_order
from checker.readers.code.catalogue import Catalogue, Listed, list_file
from checker.readers.code.frontend import Frontend, frontend_for
from checker.readers.rule_file.load import load_design
from checker.reports.wording import headline

# In milliseconds
_LISTING_COST = 5
_DRAFTING_COST = 500

Progress = Callable[[str], None]


class Attempt(NamedTuple):
    """A draft that passes its check, or else why there is none."""

    function: Listed
    draft: Draft | None
    why_not: str = ""


class Batch:
    """`unlisted` says why each file that was skipped could not be read. `covered` is what rule files cover already."""

    def __init__(self, context: RunContext, paths: Sequence[str], jobs: int, progress: Progress | None) -> None:
        self._context, self._jobs = context, jobs
        self._progress = progress or (lambda _: None)
        found = map_in_order(
            partial(_listed, context), paths, jobs=jobs, cost=lambda _: _LISTING_COST, on_wait=self._progress
        )
        self.unlisted = [it for it in found if isinstance(it, str)]
        self.catalogue = Catalogue(function for it in found if not isinstance(it, str) for function in it)
        self.covered: set[Listed] = set()
        with suppress(SpecproofError):
            for path in rule_paths(context):
                # A rule file that is invalid covers nothing, and `check` says why.
                with suppress(InvalidProject):
                    self.covered |= self.catalogue.covered_by([load_design(path, context)])

    def draft(self, on_done: Callable[[Attempt], None]) -> None:
        catalogue, done = self.catalogue, set(self.covered)

        def note(_: Listed, attempt: Attempt) -> None:
            done.update([attempt.function, *self._helpers_read(attempt)])
            on_done(attempt)

        with ExitStack() as open_file:
            drafter = _Drafter(self._context, open_file)
            while functions := catalogue.model_functions([it for it in catalogue.functions if it not in done]):
                show = partial(self._show, {it: place for place, it in enumerate(functions, 1)})
                map_in_order(
                    drafter.attempt,
                    functions,
                    jobs=self._jobs,
                    cost=lambda _: _DRAFTING_COST,
                    on_wait=show,
                    on_done=note,
                )

    def _show(self, places: dict[Listed, int], function: Listed) -> None:
        self._progress(f"{places[function]} of {len(places)}: {function.path}::{function.name}")

    def _helpers_read(self, attempt: Attempt) -> Iterable[Listed]:
        """A helper that only passes a call on has no line in any value, so it counts with the one that it calls."""
        if attempt.draft is None:
            return ()
        lines, catalogue = attempt.draft.lines, self.catalogue
        helpers = catalogue.reached_from([attempt.function])
        read = {it for it in helpers if any((it.path, line) in lines for line in range(it.line, it.last_line + 1))}
        return [it for it in helpers if not read.isdisjoint(catalogue.reached_from([it]))]


def _listed(context: RunContext, path: str) -> list[Listed] | str:
    try:
        return list_file(context, path)
    except InvalidProject as invalid:
        return str(invalid)


class _Drafter:
    """Keeps what was parsed and proved only while it stays in one file, so that a long run does not fill the memory."""

    def __init__(self, context: RunContext, open_file: ExitStack) -> None:
        self._context, self._open_file = context, open_file
        self._frontends: dict[str, Frontend | None] = {}

    def attempt(self, listed: Listed) -> Attempt:
        try:
            frontend = self._frontend(listed.path)
            namesakes = [it for it in frontend.functions(listed.path) if it.short_name == listed.word]
            function = next((it for it in namesakes if listed.line in it.lines), None)
            draft = make_draft(function or frontend.find(listed.path, listed.name), frontend)
        except SpecproofError as error:
            return Attempt(listed, None, str(error).partition("\n")[0])
        except RecursionError:
            return Attempt(listed, None, "it is nested too deeply to read")
        except Exception as error:
            if os.environ.get("SPECPROOF_DEBUG"):
                raise
            return Attempt(listed, None, f"specproof failed on it with {error!r}; please report that")
        errors = [it for it in draft.report.findings if it.severity == "error"]
        return (
            Attempt(listed, None, f"its draft does not pass: {headline(errors[0])}")
            if errors
            else Attempt(listed, draft)
        )

    def _frontend(self, path: str) -> Frontend:
        if path not in self._frontends:
            self._open_file.close()
            context = self._open_file.enter_context(self._context.on(self._context.files))
            self._frontends = {path: frontend_for(path, context)}
        frontend = self._frontends[path]
        assert frontend is not None
        return frontend
