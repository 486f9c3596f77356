"""Declare the names of a rule file and their other spellings, before any formula is read."""

from checker.design.declarations import Name, Role
from checker.notation.symbols import KEYWORDS
from checker.notation.vocabulary import spelling_key
from checker.readers.rule_file import schema
from checker.readers.rule_file.formulas import read_unit
from checker.readers.rule_file.problems import Problems, quoted
from checker.readers.rule_file.tree import YamlScalar
from checker.terms.location import Location


class NameTable:
    def __init__(self, problems: Problems) -> None:
        self.declared: dict[str, Name] = {}
        self._problems = problems
        self._spelled: dict[str, Name] = {}

    def include(self, name: Name, at: Location) -> None:
        """Adds the names of an included file. It is no duplicate if one file is included along several paths."""
        if self.declared.get(name.name) is not name and self._claim(name, name.name, at):
            self.declared[name.name] = name
            for spelling in name.aka:
                self._claim(name, spelling, at)

    def declare(self, key: YamlScalar, role: Role, entry: schema.Named | None) -> bool:
        """Declares a name even if its entry is faulty, so that its uses are not reported as unknown too."""
        unit = read_unit(entry.unit, self._problems) if entry else None
        others = [spelling for spelling in (entry and entry.aka) or () if self._is_spelling(spelling)]
        name = Name(str(key), role, key.at, unit, unit.dimension if unit else None, tuple(map(str, others)))
        if key in KEYWORDS:
            self._problems.add(key.at, f"`{key}` is a word of the formula language, so it cannot be a name")
        elif not key.isidentifier():
            advice = "use letters, digits and `_`, and list other spellings under `aka`"
            self._problems.add(key.at, f"{quoted(key)} cannot be a name; {advice}")
        elif self._claim(name, key, key.at):
            self.declared[name.name] = name
            for spelling in others:
                self._claim(name, spelling, spelling.at)
            return True
        return False

    def declare_given(self, key: YamlScalar) -> None:
        if spelling_key(key) not in self._spelled:
            self.declare(key, Role.QUANTITY, None)

    def _is_spelling(self, spelling: YamlScalar) -> bool:
        if "，" in spelling:
            self._problems.add(spelling.at, f"the comma in {quoted(spelling)} is full-width; write `,`")
        elif spelling in KEYWORDS or not any(map(str.isalpha, spelling)):
            self._problems.add(spelling.at, f"{quoted(spelling)} cannot be the spelling of a name")
        else:
            return True
        return False

    def _claim(self, name: Name, spelling: str, at: Location) -> bool:
        first = self._spelled.setdefault(spelling_key(spelling), name)
        if first is not name:
            here = "" if name.at.path == at.path else f" at {name.at}"
            meaning = "is" if first.name == spelling else f"spells `{first.name}`,"
            self._problems.add(at, f"duplicate name `{spelling}`{here}; it {meaning} already declared at {first.at}")
        return first is name
