"""Build the statements of one chain, with their operands, premise and caveats."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial
from itertools import takewhile
from operator import is_not

from checker.design.declarations import Condition, Role
from checker.notation.parser import parse_prefix
from checker.notation.tokens import TokenKind
from checker.readers.prose.formulas.chains import ORDERS, lone_name
from checker.readers.prose.formulas.operands import Unreadable, read_term
from checker.readers.prose.formulas.runs import OPERATORS, Run
from checker.readers.prose.lexicon import modifiers
from checker.readers.prose.premises.conditions import Conditional, negated
from checker.readers.prose.premises.sentences import Mention
from checker.readers.prose.scanning.masking import MASK
from checker.readers.prose.scanning.stream import TokenStream
from checker.readers.prose.statement import Form, Link, Operand, Premise, Statement
from checker.readers.prose.statements.divisions import REMARK, with_integer_division
from checker.readers.prose.statements.sums import find_sums
from checker.readers.prose.wording.caveats import caveat_of, doubtful_value
from checker.readers.prose.wording.qualifiers import unclear_words
from checker.readers.prose.wording.stance import Stance
from checker.terms.expr import Op, apply
from checker.terms.printing.text import show
from checker.terms.walk import references


class Claims:
    """The statements of one mention. `base` is the premise from its headings and directives.

    With `is_report`, as in an issue, values that were observed are taken as examples.
    """

    def __init__(
        self, stream: TokenStream, mention: Mention, base: Premise, stance: Stance, *, is_report: bool
    ) -> None:
        self._stance = stance
        self._stream, self._mention, self._base, self._is_report = stream, mention, base, is_report
        self._chain = chain = mention.chain
        self._names = stream.names
        text = stream.source(chain.start, max(chain.end, chain.runs[-1].start))
        if chain.is_elliptical:
            text = " = ".join(stream.source(run.start, run.end) for run in chain.runs)
        self._blank = Statement(Form.SKIPPED, stream.at(chain.runs[chain.is_elliptical].start), text)

    def statements(self) -> list[Statement]:
        form, runs = self._mention.form, self._chain.runs
        if form is not None:
            return [*([replace(self._blank, form=form)] if self._declared(*runs) else []), *self._sums(0, len(runs))]
        first_order = next((at for at, it in enumerate(self._chain.relations) if it in (*ORDERS, "is")), len(runs) - 1)
        made = [
            *self._equations(first_order + 1),
            *self._inequality(first_order),
            *self._sums(first_order + 1, len(runs)),
        ]
        if not made and self._declared(*runs) and not (self._chain.worded and self._chain.is_order):
            made = [replace(self._blank, subject=self._subject(*runs), reason=self._why_no_claim())]
        if REMARK.match(self._stream.after(self._chain.end)):
            made = list(map(with_integer_division, made))
        return list(map(self._unless_aim, made)) if self._stance.aim else made

    def _why_no_claim(self) -> str:
        if unreadable := next((it for it in self._terms if isinstance(it, Unreadable)), None):
            return str(unreadable)
        if self._chain.relations[0] == "is":
            return "“is” before a lone figure may only describe the name"
        return "no quantity or constant stands alone on one side"

    def _unless_aim(self, statement: Statement) -> Statement:
        if statement.form not in (Form.EQUATION, Form.INEQUALITY, Form.UNREADABLE):
            return statement
        return replace(self._blank, subject=statement.subject, reason=f"it states an aim (“{self._stance.aim}”)")

    @cached_property
    def _unclear(self) -> str:
        stream, chain, stance = self._stream, self._chain, self._stance
        contrast = stance.contrast if self._mention.branches else ""
        return doubtful_value(stream, chain) or unclear_words(stream, chain) or stance.denial or contrast

    @cached_property
    def _caveat(self) -> str:
        if self._chain.is_elliptical:
            return ""
        # A report is expected to quote what is wrong or past.
        if not self._is_report and modifiers.REJECTION.match(self._stream.after(self._chain.end)):
            return "the text denies it"
        if not self._is_report and self._stance.is_unreal:
            return "it may be about the past, or about another design"
        if self._mention.is_aside:
            return "it may only say which case is meant"
        return caveat_of(self._stream, self._chain)

    @cached_property
    def _terms(self) -> list[Operand | Unreadable]:
        runs = self._chain.runs
        terms: list[Operand | Unreadable] = []
        for run in runs:
            try:
                term = read_term(self._stream, run)
                terms.append(term if run is runs[0] else replace(term, unit=term.unit or runs[0].unit))
            except Unreadable as error:
                terms.append(error)
        return terms

    def _declared(self, *runs: Run) -> list[str]:
        return [name for run in runs for name in self._names.named_in(run.core) if self._names.role(name)]

    def _is_subject(self, run: Run) -> bool:
        return self._names.role(lone_name(run)) in (Role.QUANTITY, Role.CONSTANT)

    def _equations(self, count: int) -> Iterator[Statement]:
        runs = self._chain.runs[:count]
        if count < 2:
            return
        helpers = [run for run in runs[:-1] if lone_name(run) and not self._declared(run)]
        yield from (self._helper(runs.index(run), count) for run in helpers)
        places = [
            place for place, run in enumerate(runs) if run not in helpers and (place == count - 1 or not _is_word(run))
        ]
        lone = [at for at in places if self._is_subject(runs[at]) and isinstance(self._terms[at], Operand)]
        values = [place for place in places if place not in lone]
        if len(lone) > 1 and values and all(self._is_numeric(place) for place in values):
            for place in {lone_name(runs[at]): at for at in lone}.values():
                yield from self._equation(place, values)
        elif len(places) > 1 and (head := self._head(places, lone)) is not None:
            yield from self._equation(head, [place for place in places if place != head])
        else:
            yield from self._sums(0, count)

    def _is_numeric(self, place: int) -> bool:
        term = self._terms[place]
        return isinstance(term, Operand) and term.is_numeric

    def _head(self, places: list[int], lone: list[int]) -> int | None:
        """The side that the statement is about: a name by itself, or else a readable formula with a quantity in it."""
        runs, first = self._chain.runs, places[0]
        roles = {self._names.role(name) for place in places for name in self._declared(runs[place])}
        if roles == {Role.CONSTANT, Role.INPUT} and not any(map(self._is_numeric, places)):
            return None
        has_quantity = Role.QUANTITY in map(self._names.role, self._declared(runs[first]))
        if lone and (lone[0] == first or (isinstance(self._terms[first], Operand) and not has_quantity)):
            return lone[0]
        is_readable = all(isinstance(self._terms[place], Operand) for place in places)
        if is_readable and self._declared(runs[first]) and (Role.QUANTITY in roles or roles == {Role.CONSTANT}):
            return first
        return None

    def _helper(self, place: int, count: int) -> Statement:
        name = lone_name(self._chain.runs[place])
        later = [at for at in range(place + 1, count) if self._declared(self._chain.runs[at]) or self._is_numeric(at)]
        value = next(iter(later), place + 1)
        helper = replace(self._blank, form=Form.HELPER, subject=name, premise=self._premise(name, [], Form.HELPER))
        term = self._terms[value]
        if isinstance(term, Unreadable) or self._caveat or self._unclear:
            return helper
        return replace(helper, links=(self._link(place, value, term),))

    def _link(self, head: int, place: int, term: Operand) -> Link:
        between = self._chain.relations[min(head, place) : max(head, place)]
        return Link("≈" if "≈" in between else "=", term)

    def _equation(self, head: int, places: list[int]) -> Iterator[Statement]:
        runs, head_term = self._chain.runs, self._terms[head]
        assert isinstance(head_term, Operand)
        subject = self._subject(runs[head], *runs)
        links: list[Link] = []
        for place in places:
            term = self._terms[place]
            if isinstance(term, Unreadable):
                yield from self._unreadable(subject, runs[place], str(term))
                starts_row = not links and runs[place].end in self._stream.line_starts
                if starts_row or any(self._is_numeric(later) for later in places if later > place):
                    continue
                break
            if runs[place].tokens[0].spells("\\cases") and runs[place].tokens[-1].spells("\\end"):
                yield from self._cases(subject, head_term, self._link(head, place, term), runs[place])
            else:
                links.append(self._link(head, place, term))
        if links:
            yield self._claim(Form.EQUATION, subject, head_term, links)

    def _subject(self, left: Run, *runs: Run) -> str:
        named = [*self._declared(left), *self._declared(*runs)]
        return next((name for name in named if self._names.role(name) is not Role.INPUT), named[0])

    def _claim(self, form: Form, subject: str, head: Operand, links: list[Link]) -> Statement:
        premise = self._premise(subject, links, form)
        if form is Form.EQUATION and any(subject in references(link.term.expr) for link in links[:1]):
            premise = replace(premise, doubt=premise.doubt or f"the earlier value of {subject}")
        claim = replace(self._blank, form=form, subject=subject, head=head, links=tuple(links), premise=premise)
        return replace(claim, caveat=self._caveat, unclear=self._unclear)

    def _cases(self, subject: str, head: Operand, link: Link, run: Run) -> Iterator[Statement]:
        """Each row is a statement under its own condition."""
        rows = parse_prefix(run.tokens, self._names.vocabulary, locate=self._stream.locate).rows
        tests = {test: Condition(test, show(test), test.at or head.at) for test, _ in rows if test is not None}
        for test, value in rows or [(None, link.term.expr)]:
            at = value.at or link.term.at
            term = replace(link.term, text=show(value), at=at, readings=(value,))
            row = self._claim(Form.EQUATION, subject, head, [link._replace(term=term)])
            own = [tests[test]] if test is not None else map(negated, tests.values())
            earlier = tuple(tests[it] for it in takewhile(partial(is_not, test), tests))
            premise = replace(row.premise, conditions=(*row.premise.conditions, *own), earlier=earlier)
            yield replace(row, at=at, text=f"{head.text} {link.relation} {term.text}", premise=premise)

    def _unreadable(self, subject: str, run: Run, reason: str) -> Iterator[Statement]:
        stream = self._stream
        count = run.end - run.start + (stream[run.end].kind is TokenKind.WORD and not stream.is_cut(run.end))
        is_prose = all(token.kind is TokenKind.WORD or token.spells("-") for token in run.tokens) and bool(run.tokens)
        if is_prose and (count > 1 or not run.tokens[0].text.isascii()) and not self._calculates_in_words(run):
            yield replace(self._blank, subject=subject, reason="it explains the name in words")
        elif self._chain.worded or stream.word(run.start) == MASK or self._caveat:
            yield replace(self._blank, subject=subject, reason=reason)
        else:
            at = stream.at(run.start) if run.tokens else self._blank.at
            yield replace(self._blank, form=Form.UNREADABLE, at=at, subject=subject, reason=reason)

    def _calculates_in_words(self, run: Run) -> bool:
        """Whether the rest of the clause has an operator, or relates two names."""
        stream, end = self._stream, run.end
        while not stream.is_cut(end) and not (stream.cue(end) and stream[end].kind is not TokenKind.WORD):
            end += 1
        named = [name for name in self._names.named_in(stream.tokens[run.end : end]) if self._names.role(name)]
        return len(named) > 1 or stream.holds(run.end, end, *set(OPERATORS) - {"-"})

    def _inequality(self, first: int) -> Iterator[Statement]:
        runs, relations = self._chain.runs[first:], self._chain.relations[first:]
        count = next((at for at, it in enumerate(relations) if it not in ORDERS), len(relations))
        if not count:
            return
        terms = self._terms[first : first + count + 1]
        if first and self._is_subject(self._chain.runs[0]) and not self._is_numeric(first):
            runs, terms = [self._chain.runs[0], *runs[1:]], [self._terms[0], *terms[1:]]
        named = self._declared(*runs[: count + 1])
        if all(self._names.role(name) is not Role.QUANTITY for name in named):
            if named and not self._chain.worded:
                yield replace(self._blank, reason="it compares only inputs, constants and numbers")
            return
        is_between = count > 1 and self._is_subject(runs[1])
        subject = self._subject(*runs[is_between:])
        readable = list(takewhile(lambda term: isinstance(term, Operand), terms))
        if len(readable) == len(terms):
            head, *rest = (term for term in terms if isinstance(term, Operand))
            yield self._claim(Form.INEQUALITY, subject, head, list(map(Link, relations, rest)))
        elif readable:
            yield from self._unreadable(subject, runs[len(readable)], str(terms[len(readable)]))

    def _sums(self, first: int, end: int) -> Iterator[Statement]:
        terms = [(place, self._terms[place]) for place in range(first, end) if end - first > 1]
        numbers = {place: term for place, term in terms if isinstance(term, Operand) and term.is_numeric}
        return find_sums(self._stream, self._chain, numbers)

    def _chosen(self, name: str, word: str) -> Condition:
        return Condition(
            apply(Op.EQ, self._names.vocabulary.reference(name), word), f'{name} = "{word}"', self._blank.at
        )

    def _premise(self, subject: str, links: list[Link], form: Form) -> Premise:
        mention = self._mention
        parts: list[Conditional] = []
        settings, near, doubts = dict(mention.settings), set(mention.near), [self._base.doubt]
        has_figure = form is Form.EQUATION and any(link.term.is_numeric for link in links)
        for branch in mention.branches:
            settings |= branch.point
            ranges = sum(map(self._names.is_range, settings))
            if has_figure and branch.point and (ranges > 1 or self._is_report or mention.follows_arrow):
                near |= branch.point.keys()
                continue
            parts += branch.parts_for(subject)
        conditions = tuple(part.test for part in parts if part.test)
        conditions += tuple(self._chosen(*choice) for choice in self._chain.choices)
        perhaps = (*self._base.perhaps, *(part.narrow for part in parts if part.narrow))
        doubts += (part.doubt for part in parts)
        if not (
            conditions or near or mention.hints or self._base.granted or self._is_report or (has_figure and settings)
        ):
            doubts.append(self._stance.special_case)
        # An earlier sentence's value gives way to a condition on the same input, and to "always".
        tested = references(*(part.test.expr for part in parts if part.test and not part.point))
        for name in settings.keys() - near - {name for part in parts for name in part.point}:
            if name in tested or self._stance.is_general:
                del settings[name]
            elif self._stance.change:
                settings[name] = replace(settings[name], unclear=self._stance.change)
        for name in settings.keys() & self._names.named_in(self._names.tokenize(self._stance.changed_since)):
            settings[name] = replace(settings[name], unclear=self._stance.change)
        # An earlier sentence's value may stand in a formula for its input. A 0 or 1 would hide a missing term.
        written = set(references(*(link.term.expr for link in links)))
        put_in = {name for name, term in settings.items() if name not in written and term.text not in ("0", "1")}
        assumed = tuple(name for name in settings if name in near or name in put_in)
        doubt = next(filter(None, doubts), "")
        is_general = self._stance.is_general
        hints = (*self._base.hints, *(() if is_general else mention.hints))
        earlier = tuple(it.test for it in mention.earlier if it.test and not it.doubt) if conditions else ()
        return Premise(conditions, self._base.granted, hints, settings, assumed, doubt, perhaps, earlier, is_general)


def _is_word(run: Run) -> bool:
    return all(token.kind is TokenKind.WORD for token in run.tokens)
