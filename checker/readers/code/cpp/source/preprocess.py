"""The preprocessor: it follows includes, records macros and selects conditional text.

An `#if` that depends on a missing header is undecided. All its arms are kept, and each of their tokens is marked with
the `UndecidedIf`, so that only code which depends on them becomes unread.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from checker.design.declarations import SHIPPED_STUBS
from checker.design.findings import Assumption
from checker.readers.code.cpp.source.compile_commands import Flags, may_read
from checker.readers.code.cpp.source.compiler import (
    BUILT_IN,
    is_never_defined,
    may_be_predefined,
    predefined,
    switch_that_sets,
)
from checker.readers.code.cpp.source.conditions import decide
from checker.readers.code.cpp.source.headers import Headers, include_of, source_text, times_defined
from checker.readers.code.cpp.source.macros import Macro, Macros, TooLarge, parse_definition
from checker.readers.code.cpp.source.pragmas import acting_text, is_lasting
from checker.readers.code.cpp.source.standard import STANDARD_HEADERS, STANDARD_MACROS, is_system_macro
from checker.readers.code.cpp.source.stub_sets import lines_of_set, may_define, stands_for
from checker.readers.code.cpp.source.tokens import (
    ANOTHER_BUILD,
    MISSING_HEADER,
    SourceToken,
    UndecidedIf,
    closing,
    lines_of,
    text_at,
    tokens_of,
)
from checker.terms.location import Location

MAX_INCLUDE_DEPTH = 100
MAX_INCLUDES = 20_000

Line = Sequence[SourceToken]


@dataclass
class _Group:
    """One `#if` … `#endif`. `settled` says that an earlier arm, or an outer group, rules out the arms to come."""

    active: bool
    settled: bool
    undecided: UndecidedIf | None
    start: int = 0
    kept: UndecidedIf | None = None  # for an arm that is read although it is not active

    @property
    def is_read(self) -> bool:
        return self.active or self.kept is not None

    @property
    def mark(self) -> UndecidedIf | None:
        return self.kept or self.undecided


class Preprocessor:
    """`settings` holds the names that `given` sets: each has a number, False for undefined, or None if it varies.

    `defaults` has each macro whose definition rests on what a missing header does not define, with that assumption.
    `names_used` has every name that a directive tests or defines. A setting for any other name changes nothing.
    `taken_arms` has the line of each arm of the file itself that is active. The `kept_arms` are read even if not.
    """

    def __init__(self, headers: Headers, settings: Mapping[str, int | None], kept_arms: Iterable[range] = ()) -> None:
        self._kept_arms = {it.start: it.stop for it in kept_arms}
        self.taken_arms: set[int] = set()
        self._path = ""
        self._headers, self._settings = headers, settings
        self.macros = Macros(frozenset(settings))
        self.tokens: list[SourceToken] = []
        self.tested: set[str] = set()
        self.names_used: set[str] = set()
        self.missing: list[str] = []
        self.files: set[str] = set()
        self.defaults: dict[str, Assumption] = {}
        self.macros_tested: set[str] = set()
        self._lasting_pragmas: list[tuple[Location, str]] = []
        self._pragmas: list[str] = []  # that await their token
        self.is_packed = False
        self.has_math_h = False
        self._uses_system = False
        self._needs_options = False
        self._reading: list[str] = []
        self._pushed: dict[str, list[Macro | None]] = {}
        self._undefined: set[str] = set()
        self._ever_undefined: set[str] = set()
        self._once: set[str] = set()
        self._includes = 0
        self._stubs: Sequence[str] = ()
        self._stood_in: set[str] = set()  # the shipped sets that stood for a header
        self.switches: Sequence[str] = ()
        self._unsettled: frozenset[str] = frozenset()
        self._opt_outs: set[UndecidedIf] = set()

    @property
    def nearest_folders(self) -> list[str]:
        """Those in which the nearest header lies, where several of the project fit an include."""
        return sorted(self._headers.nearest, key=self._headers.nearest.__getitem__)

    def pragmas_over(self, path: str, last_line: int) -> list[str]:
        """Those that govern all later code, and may come before that line."""
        return [text for at, text in self._lasting_pragmas if at.path != path or at.line <= last_line]

    def run(self, path: str, flags: Flags, stubs: Sequence[str]) -> None:
        self.switches, self._unsettled = flags.switches, flags.unsettled
        self._read(lines_of(predefined(path.endswith(".c"), flags.switches) + STANDARD_MACROS, path), None)
        for directive in flags.directives:
            self._read(lines_of(directive, path), None)
        self._stubs, context = stubs, self._headers.context
        for stub in sorted(dict.fromkeys(stubs), key=lambda it: it not in SHIPPED_STUBS):
            if stub in SHIPPED_STUBS:
                self._read(lines_of_set(stub, path), None)
            else:
                self._read_file(stub, None)
        for forced in flags.forced:
            if may_read(context, forced) and context.is_file(forced):
                self._read_file(forced, None)
            else:
                self.missing.append(forced)
        self._path = path
        self._read_file(path, None)
        pairs = zip(self.tokens, self.tokens[2:], strict=False)
        self.is_packed |= any(word.text == "_Pragma" and text.text.startswith('"pack') for word, text in pairs)

    def _read_file(self, path: str, undecided: UndecidedIf | None) -> None:
        self._reading.append(path)
        self.files.add(path)
        self._read(lines_of(source_text(self._headers.context, path), path), undecided)
        self._reading.pop()

    def _read(self, lines: Sequence[Line], undecided: UndecidedIf | None) -> None:
        groups = [_Group(True, True, undecided)]
        text: list[SourceToken] = []
        for number, line in enumerate(lines):
            group = groups[-1]
            if line[0].text != "#":
                if group.is_read:
                    text += [token._replace(undecided=mark) for token in line] if (mark := group.mark) else line
                continue
            self._add(text)
            text = []
            directive = text_at(line, 1)
            if directive in ("if", "ifdef", "ifndef"):
                groups.append(_Group(False, not group.is_read, group.mark))
                self._enter_arm(groups[-1], lines, number)
            elif directive in ("elif", "elifdef", "elifndef", "else") and len(groups) > 1:
                self._enter_arm(group, lines, number)
            elif directive == "endif" and len(groups) > 1:
                groups.pop()
            elif group.is_read and directive == "error":
                self._needs_options |= not group.mark
            elif group.is_read and len(line) > 2:
                self._obey(line, group.mark)
        self._add(text)

    def _add(self, text: list[SourceToken]) -> None:
        start = len(self.tokens)
        self.tokens += self.macros.expand(text)
        if self._pragmas and len(self.tokens) > start:
            self.tokens[start], self._pragmas = self.tokens[start].after(" ".join(self._pragmas)), []

    def _enter_arm(self, group: _Group, lines: Sequence[Line], number: int) -> None:
        self._next_arm(group, lines, number)
        at, group.kept = lines[number][0].at, None
        if at.path == self._path and group.active:
            self.taken_arms.add(at.line)
        elif at.path == self._path and at.line in self._kept_arms:
            name = next((it.text for it in lines[number][2:] if it.is_word and it.text != "defined"), "else")
            group.kept = UndecidedIf(at, name, self._kept_arms[at.line], ANOTHER_BUILD)

    def _next_arm(self, group: _Group, lines: Sequence[Line], number: int) -> None:
        if group.active and not _balanced(self.tokens[group.start :] if group.undecided else ()):
            # Two arms that each open a bracket cannot both be kept.
            group.settled = True
        if group.settled:
            group.active = False
            return
        was_undecided = group.active
        verdict = True if lines[number][1].text == "else" else self._test(lines, number, group.undecided)
        if isinstance(verdict, UndecidedIf):
            if not group.undecided and verdict.source == MISSING_HEADER and _is_ifndef(verdict.name, lines[number]):
                self._opt_outs.add(verdict)
            group.undecided = verdict
        elif was_undecided and group.undecided:
            group.undecided = _another_arm(group.undecided)
        group.active, group.settled, group.start = verdict is not False, verdict is True, len(self.tokens)

    def _test(self, lines: Sequence[Line], number: int, within: UndecidedIf | None) -> bool | UndecidedIf:
        line = lines[number]
        directive, tokens = line[1], list(line[2:])
        if directive.text.endswith("def"):
            tokens = directive.beside("! defined" if directive.text.endswith("ndef") else "defined") + tokens[:1]
        tokens = [token._replace(undecided=within) for token in tokens]
        undecided_ifs: list[UndecidedIf] = []

        def value_of(name: SourceToken, *, defined: bool) -> list[SourceToken]:
            found = self._lookup(name, within, defined, lambda: _is_default(name.text, lines, number))
            if isinstance(found, UndecidedIf):
                undecided_ifs.append(found)
                return [name._replace(text="__unknown")]
            return tokens_of(f"({int(found)})", name.at)

        tokens = self._without_defined(tokens, lambda name: value_of(name, defined=True))
        tokens = self.macros.expand(tokens, is_test=True)
        tokens = self._without_defined(tokens, lambda name: value_of(name, defined=True))
        plain: list[SourceToken] = []
        for token in tokens:
            self.macros_tested |= token.hidden
            is_name = token.is_word and token.text not in ("true", "false", "__unknown")
            plain += value_of(token, defined=False) if is_name else [token]
        verdict = decide(plain)
        if verdict is None:
            return undecided_ifs[0] if undecided_ifs else UndecidedIf(directive.at, text_at(line, 2))
        return verdict

    def _without_defined(
        self, tokens: list[SourceToken], value_of: Callable[[SourceToken], list[SourceToken]]
    ) -> list[SourceToken]:
        for start in reversed(range(len(tokens) - 1)):
            is_query = tokens[start].text == "__has_include" and tokens[start + 1].text == "("
            if is_query or tokens[start].text == "defined":
                end = closing(tokens, start + 1) if tokens[start + 1].text == "(" else start + 1
                inside = tokens[start + 2 : end] or [tokens[start + 1]]
                if tokens[start].text == "defined":
                    tokens[start : end + 1] = value_of(inside[0])
                else:
                    found = self._headers.exists(include_of(inside, inside[0].at))
                    tokens[start : end + 1] = tokens[start].beside("1" if found else "__unknown")
        return tokens

    def _lookup(
        self, name: SourceToken, within: UndecidedIf | None, defined: bool, is_default: Callable[[], bool]
    ) -> int | UndecidedIf:
        self.names_used.add(name.text)
        if name.text in self._settings:
            self.tested.add(name.text)
            setting = self._settings[name.text]
            if setting is None:
                return UndecidedIf(name.at, name.text)
            return setting is not False if defined else setting
        macro = self.macros.table.get(name.text)
        if macro:
            return macro.undecided if macro.undecided and macro.undecided != within else defined
        return self._lookup_undefined(name, defined, is_default)

    def _lookup_undefined(self, name: SourceToken, defined: bool, is_default: Callable[[], bool]) -> int | UndecidedIf:
        """For a name that none of the files read so far defines."""
        word = name.text
        if word in BUILT_IN and defined:
            return True
        if switch := switch_that_sets(word, self.switches):
            return UndecidedIf(name.at, word, source=f"the compiler's option `{switch}`")
        if word in self._undefined or is_never_defined(word):
            return 0
        if word in BUILT_IN or may_be_predefined(word):
            return UndecidedIf(name.at, word, source="the compiler")
        if (self._uses_system or self.missing) and is_system_macro(word):
            return UndecidedIf(name.at, word, source="a header of the system")
        is_missing = self.missing or any(may_define(it, word) for it in self._stood_in)
        if not is_missing and not self._needs_options and word not in self._unsettled:
            return 0
        if defined and is_default():
            setter = "no option of the build" if word in self._unsettled else "no missing header"
            self.defaults[word] = Assumption(name.at, f"{setter} defines `{word}` before this default")
            return 0
        if word in self._unsettled:
            return UndecidedIf(name.at, word, source="a command that `compile_commands.json` lacks")
        return (
            UndecidedIf(name.at, word)
            if is_missing
            else UndecidedIf(name.at, word, source="the build that avoids `#error`")
        )

    def _obey(self, line: Line, undecided: UndecidedIf | None) -> None:
        directive, name = line[1].text, line[2].text
        if directive in ("define", "undef"):
            self.names_used.add(name)
        if directive == "undef":
            self._ever_undefined.add(name)
        if directive == "define" and undecided and self._is_only_opted_out(name, undecided):
            self.macros.table[name] = parse_definition(line[3:], None)
            text = f"no missing header defines `{undecided.name}`, so `{name}` is defined here"
            self.defaults[name] = Assumption(line[2].at, text)
        elif directive == "define":
            self.macros.table[name] = self._merged(name, parse_definition(line[3:], undecided))
        elif directive == "undef" and undecided:
            self.macros.table[name] = replace(self.macros.table.get(name, Macro(())), undecided=_another_arm(undecided))
        elif directive == "undef":
            self.macros.table.pop(name, None)
            self._undefined.add(name)
        elif directive == "pragma":
            self._pragma(line[2], text_at(line, 4).strip('"'), undecided)
            if is_lasting(text := acting_text([it.text for it in line[2:]])):
                self._lasting_pragmas.append((line[2].at, text))
            elif text:
                self._pragmas += [it.text for it in self.macros.expand(line[2:])]
        elif directive in ("include", "include_next", "import"):
            self._include(self.macros.expand(line[2:]) if line[2].is_word else line[2:], line[1], undecided)

    def _is_only_opted_out(self, name: str, undecided: UndecidedIf) -> bool:
        """Whether the project's one definition of a macro stands under `#ifndef OPT_OUT`, which it never sets."""
        context = self._headers.context
        is_new = undecided in self._opt_outs and name not in self.macros.table
        return is_new and times_defined(context, name) <= 1 and not times_defined(context, undecided.name)

    def _pragma(self, word: SourceToken, name: str, undecided: UndecidedIf | None) -> None:
        table = self.macros.table
        self.is_packed |= word.text == "pack"
        if word.text == "once":
            self._once.add(f"{word.at.path} {undecided}" if undecided else word.at.path)
        elif word.text == "push_macro":
            self._pushed.setdefault(name, []).append(table.get(name))
        elif word.text == "pop_macro" and self._pushed.get(name):
            self.names_used.add(name)
            earlier, current = self._pushed[name].pop(), table.pop(name, None)
            if undecided and earlier is not current:
                table[name] = replace(earlier or Macro(()), undecided=_another_arm(undecided))
            elif earlier:
                table[name] = earlier

    def _merged(self, name: str, macro: Macro) -> Macro:
        """Of the definitions in two arms, keep the one that shows best what a use of the macro may do."""
        earlier = self.macros.table.get(name)
        if not macro.undecided:
            return macro
        # After an `#undef`, earlier uses of the name meant another macro.
        arms = () if name in self._ever_undefined else (*(earlier.arms or (earlier,) if earlier else ()), macro)
        if earlier and (not macro.body or (earlier.acts and not macro.acts)):
            return replace(earlier, undecided=_another_arm(macro.undecided), arms=arms)
        return replace(macro, arms=arms)

    def _include(self, words: Line, directive: SourceToken, undecided: UndecidedIf | None) -> None:
        include = include_of(words, directive.at)
        path = self._headers.find(include, self._reading, is_next=directive.text == "include_next")
        if path is None and include.name in STANDARD_HEADERS:
            self._uses_system = True
            self.has_math_h |= include.name == "math.h"
        elif path is None and (
            sets := {it for it in self._stubs if it in SHIPPED_STUBS and stands_for(it, include.name)}
        ):
            self._stood_in |= sets
            self._uses_system = self.has_math_h = True
        elif path is None:
            self.missing.append(include.name)
        elif path not in self._once and f"{path} {undecided}" not in self._once and not self._is_guarded_and_open(path):
            self._includes += 1
            if len(self._reading) > MAX_INCLUDE_DEPTH or self._includes > MAX_INCLUDES:
                raise TooLarge(directive, f"includes nest more than {MAX_INCLUDE_DEPTH} deep, or never end")
            self._read_file(path, undecided)

    def _is_guarded_and_open(self, path: str) -> bool:
        """Whether the file is being read and has an include guard, which is then set even under an undecided `#if`."""
        if path not in self._reading:
            return False
        lines = lines_of(source_text(self._headers.context, path), path)
        first = [token.text for token in lines[0]]
        is_guard = text_at(lines[-1], 1) == "endif" and any(_is_default(word, lines, 0) for word in first[2:])
        # In a file that lies wholly under one `#if`, the pragma is its second line.
        is_wrapped = first[1:2] in (["if"], ["ifdef"], ["ifndef"]) and text_at(lines[-1], 1) == "endif"
        return is_guard or [token.text for token in lines[is_wrapped]] == ["#", "pragma", "once"]


def _another_arm(undecided: UndecidedIf) -> UndecidedIf:
    return undecided._replace(arm=undecided.arm + 1)


def _balanced(tokens: Sequence[SourceToken]) -> bool:
    return not sum((token.text in ("(", "{")) - (token.text in (")", "}")) for token in tokens)


def _is_ifndef(name: str, line: Line) -> bool:
    return [token.text for token in line[1:] if token.text not in "()"] in (
        ["ifndef", name],
        ["if", "!", "defined", name],
    )


def _is_default(name: str, lines: Sequence[Line], number: int) -> bool:
    """Whether the test is `#ifndef NAME` around a `#define NAME`: an include guard, or a default."""
    if not _is_ifndef(name, lines[number]):
        return False
    depth = 0
    for line in lines[number + 1 :]:
        directive = text_at(line, 1) if line[0].text == "#" else ""
        if directive == "define" and text_at(line, 2) == name:
            return True
        depth += directive.startswith("if") - (directive == "endif")
        if depth < 0 or (not depth and directive.startswith("el")):
            break
    return False
