"""Choose the keys of `given`, so that each of the code's unknowns is an input of its own.

A key is matched as syntax, so one key may stand for several unknowns:

    int Bytes(int level) { return sdk::Query(level); }
    int Total() { return Bytes(0) + Bytes(1); }

`sdk::Query(level)` would make the two sizes one. The keys move outwards, to `Bytes(0)` and `Bytes(1)`, or to the
variables that receive the values. A key that cannot be split, as in a loop, is refused.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from checker.design.claims import Reading, Use
from checker.prover.portfolio import is_unsat
from checker.prover.search import Effort
from checker.readers.code.summaries.evidence import Evidence
from checker.readers.code.summaries.harness import Harness, ListInput
from checker.readers.code.summaries.ranges import ANOTHER, Guess, InputShape
from checker.readers.code.summaries.source_text import is_call, name_for, words_of
from checker.readers.code.summaries.survey import Collection, Survey
from checker.terms.domain import Domain
from checker.terms.expr import Expr, Op, all_of
from checker.terms.walk import operands, postorder, written_inputs

ITEMS = 3  # in a list whose length the code does not fix

_NAMED_AS_A_TEST = re.compile(r"^(?:[iI]s|[hH]as|[uU]se|[eE]nable)[_A-Z]|CHECK|ASSERT")
_TEST = re.compile(r"^(?:!|not |isinstance\()|^[^()]*(?:[=!]=| is )|(?:[=!]=| is )[^()]*$")
_TYPE_TEST = re.compile(r"isinstance\([\w.]+, \(?(?:\w+\.)*(\w+)[\w., |]*\)?\)$")
_AXIS = re.compile(r"shape_\d+")  # which says little without its owner
_SAYS_PRESENT = re.compile(r"!=| is not ")
_NULL = re.compile(r"\b(?:nullptr|NULL|None)\b|^!")
_NO_NUMBER = re.compile(r"""^(?:f?["']|str\(|repr\()(?!.* in )|;$""")  # formatted text, or a whole statement
_ARGUMENT = re.compile(r"(?<=[(,])\s*(&?)\s*([^\W\d][\w.]*(?:->\w+)*)\s*(?=[,)])")


class KeyChooser:
    """`refused` says why each key that would merge or pin an unknown is not used."""

    def __init__(self, survey: Survey, evidence: Evidence) -> None:
        self.refused: dict[str, str] = {}
        self._survey = survey
        self._evidence = evidence
        self._outputs: dict[str, list[str]] = {}  # the variables that each call may fill

    def add(self, harness: Harness, key: str, like: Guess | None = None) -> None:
        """Makes an input of the key. A call that is given does not run, so what it may fill becomes an input too."""
        if key in harness.given or key in harness.built or key in self.refused:
            return
        if key in self._survey.counters:
            self.refused[key] = f"code that cannot be read may change `{key}`, which counts the passes of a loop"
            return
        if key.isidentifier() and any(it.startswith(f"{key}.") for it in harness.given):
            self.refused[key] = f"`{key}` is an object, and no number that an input could stand for"
            for test in self._survey.tests.get(key, ()):
                self.add(harness, test)
            return
        if _NO_NUMBER.search(key):
            self.refused[key] = f"`{key}` is no number that an input could stand for"
            return
        survey = self._survey
        handed = _ARGUMENT.findall(key) if is_call(key) else []
        outputs = self._outputs[key] = [name for address, name in handed if address or name in survey.fillable]
        if objects := [it for it in outputs if it in survey.fields]:
            # The call stays unread, so that it leaves no other field of the object as it was.
            self.refused[key] = f"no `given` key can name all that `{key}` leaves in `{objects[0]}`"
            for each in (it for name in outputs for it in survey.fields.get(name, [name])):
                self.add(harness, each, survey.fillable.get(each))
            return
        for name in outputs:
            shared = any(name in self._outputs.get(other, ()) for other in harness.given)
            if shared or survey.fillable.get(name, Guess()) is None:
                self.refused[key] = f"no `given` key can name what `{key}` leaves in `{name}`"
                return
        guess, wishes = self.described(harness, key)
        harness.given[key] = harness.add_input(guess if like is None or _is_test(harness, key) else like, *wishes)
        for name in outputs:
            self.add(harness, name, survey.fillable.get(name))
        for test in survey.tests.get(key, ()):
            self.add(harness, test)

    def described(self, harness: Harness, key: str) -> tuple[Guess, list[str]]:
        """A guess at the key's type, and the names that its input may have."""
        words = words_of(key)
        wishes = [name_for(words[-1]), name_for("_".join(word.strip("_") for word in words[-2:]))]
        if _AXIS.fullmatch(words[-1]) and words[:-1] not in ([], ["self"]):
            del wishes[0]
        if kind := _TYPE_TEST.match(key):
            return Guess(InputShape.TRUTH), [f"is_{kind[1]}", f"{wishes[0]}_is_{kind[1]}"]
        if _is_test(harness, key):
            prefix = "is" if not _NULL.search(key) else "has" if _SAYS_PRESENT.search(key) else "no"
            return Guess(InputShape.TRUTH), [f"{prefix}_{wish}" for wish in wishes]
        if key in harness.gives.values() or (harness.inside and wishes[-1] in harness.gives):
            wishes = [f"{wishes[0]}_in"]
        by_name = Guess(InputShape.TRUTH if _NAMED_AS_A_TEST.search(words[-1]) else InputShape.WHOLE)
        guess, own = self._survey.guess_for(words[-1]) or by_name, self._survey.guess_of(key)
        guess = own if own and (guess.shape, guess.most) != (own.shape, own.most) else guess
        return self._evidence.refined(words[-1], guess), wishes

    def add_items(self, harness: Harness, collection: Collection) -> None:
        """Makes an input of each item of a list, or of each attribute that is read from an item.

        No key tells `p.numel()` of one item from that of the next, so a list of such objects has one item.
        """
        if collection.parts:
            parts = tuple(it and harness.add_input(Guess(), name_for(it)) for it in collection.parts)
            harness.built[collection.source] = ListInput((), (parts,))
            return
        word, rows = words_of(collection.source)[-1], []
        for place in range(collection.length or ITEMS):
            row = []
            for each in collection.fields or [word]:
                guess = self._survey.guess_for(each) if collection.fields else None
                row.append(harness.add_input(guess or Guess(), f"{name_for(each)}_{place}"))
            rows.append(tuple(row))
        harness.built[collection.source] = ListInput(collection.fields, tuple(rows))

    def try_again(self) -> None:
        """Forgets the refusals, since a key may stand for just one unknown once a loop is short."""
        self.refused.clear()

    def learn_types(self, harness: Harness, reading: Reading) -> bool:
        """Lets each input be the strings and the `None` that the code compares it with. Returns whether any is new."""
        before, used = dict(harness.inputs), inputs_of(reading)
        for name, value in reading.compared:
            guess = harness.inputs[name]
            if value is None:
                is_passed = name in harness.arguments or name in harness.given.values()
                if is_passed and name not in harness.absent and f"no_{name}" not in harness.arguments:
                    harness.absent[name] = harness.add_input(Guess(InputShape.TRUTH), f"no_{name}")
            elif guess.shape is InputShape.CHOICE:
                harness.inputs[name] = guess.taking([value], "")
            elif name not in used and not guess.is_declared:
                harness.inputs[name] = Guess(InputShape.CHOICE, (value, ANOTHER))
        return harness.inputs != before

    def merging(self, harness: Harness, reading: Reading) -> str | None:
        """A key that stands for several unknowns, on which some value depends."""
        # With one value for all its calls, the test of `while lib.has_next()` never fails.
        used, is_stuck = inputs_of(reading), is_unsat(reading.returns, Effort.QUICK)
        for key, name in harness.given.items():
            matters = is_stuck or (
                name in used
                or harness.absent.get(name) in used
                or any(harness.given.get(it) in used for it in self._outputs[key])
            )
            # A key for storage sets only one of the places that are spelled so, and leaves the others unread.
            matters |= bool(reading.unread) and not is_call(key)
            if matters and _are_several(key, [use for use in reading.uses if use.key == key]):
                return key
        return None

    def merged_lists(self, harness: Harness, reading: Reading) -> list[str]:
        """Refuses the keys that stand for several lists, as a helper's parameter does, and returns them."""
        merged = [it for it in harness.built if _are_several(it, [use for use in reading.uses if use.key == it])]
        self.refused |= {it: f"`{it}` has several values, and no `given` key can tell them apart" for it in merged}
        return merged

    def split(self, harness: Harness, reading: Reading, key: str) -> list[str]:
        """Adds keys that may tell apart what this one stands for, and returns their inputs. With none, refuses it."""
        variables = list(dict.fromkeys(_receivers(reading, key, harness.given[key])))
        uses = [use for use in reading.uses if use.key == key]
        callers = [use.caller for use in uses if use.caller]
        before = set(harness.inputs)
        for others in (callers, [] if is_call(key) and len(variables) < len(uses) else variables):
            for other in others:
                self.add(harness, other, harness.inputs[harness.given[key]] if other in variables else None)
            if added := [name for name in harness.inputs if name not in before]:
                return added
        self.refused[key] = f"`{key}` has several values, and no `given` key can tell them apart"
        for each in (key, *self._outputs[key]):
            harness.inputs.pop(name := harness.given.pop(each, ""), None)
            harness.inputs.pop(harness.absent.pop(name, ""), None)
            self.refused.setdefault(each, self.refused[key])
        return []


def _is_test(harness: Harness, key: str) -> bool:
    return bool(_TEST.search(key)) and key not in harness.gives.values()


def inputs_of(reading: Reading) -> Mapping[str, Domain]:
    """The inputs that an output or a failure depends on."""
    return written_inputs(reading.returns, *_parts(reading))


def _parts(reading: Reading) -> list[Expr]:
    return [part for claim in reading.claims.values() for part in (claim.value, claim.assigned)]


def _are_several(key: str, uses: Sequence[Use]) -> bool:
    """Two calls may differ even with equal arguments. Two reads differ if they read different things."""
    return any(
        (is_call(key) or one.operands != other.operands) and not is_unsat(all_of(one.path, other.path))
        for one, other in combinations(uses if is_call(key) else dict.fromkeys(uses), 2)
    )


def _receivers(reading: Reading, key: str, name: str) -> Iterator[str]:
    """The variables that are assigned just the value of this key, which is the input `name`."""
    for node in postorder(reading.returns, *_parts(reading), children=operands):
        value = node.args[0] if node.op is Op.NAMED else None
        while value is not None and (value.op is Op.WRAP or (value.op is Op.NAMED and value.data == key)):
            value = value.args[0]
        if value is not None and value.op is Op.INPUT and value.data.name == name:
            yield node.data
