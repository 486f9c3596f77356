"""Load rule files, with those that they include."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from checker.design.context import RunContext
from checker.design.declarations import Design, DocumentEntry
from checker.design.errors import InvalidProject, Problem
from checker.readers.rule_file.entries import known_keys, read_list, read_table, read_text
from checker.readers.rule_file.paths import matching_files, not_read, skipped_documents
from checker.readers.rule_file.problems import Problems
from checker.readers.rule_file.reader import Loaded, Reader
from checker.readers.rule_file.recognition import is_foreign
from checker.readers.rule_file.schema import RuleFile
from checker.readers.rule_file.tree import YamlMapping, YamlNode, read_tree
from checker.terms.location import Location

DEFAULT_DOCS = ("specs/**/*.md", "specs/**/*.markdown", "specs/**/*.rst", "specs/**/*.ipynb")
MAX_INCLUDE_DEPTH = 64

_FOREIGN = (
    "this does not look like a rule file of specproof; if it is another tool's, name your rule files with "
    "`--rules GLOB`, or with `rules` under [tool.specproof] in pyproject.toml"
)


def load_design(path: str, context: RunContext) -> Design:
    """Loads one rule file as a design of its own."""
    return load_designs([path], context)[0]


def parse_design(path: str, text: str, context: RunContext) -> Design:
    """The design of a rule file that is not saved yet. It has no default documents."""
    return _Loader(context).parse(path, text, ()).design


def load_designs(paths: Iterable[str], context: RunContext) -> list[Design]:
    """A design for each path, and then one for each other file that they include, because its checks run too."""
    loader = _Loader(context)
    wanted = list(dict.fromkeys(paths))
    for path in wanted:
        loader.load(path, ())
    if loader.problems:
        raise InvalidProject(loader.problems)
    return [loader.design(path) for path in dict.fromkeys([*wanted, *sorted(loader.included)])]


class _Loader:
    def __init__(self, context: RunContext) -> None:
        self.context = context
        self.files: dict[str, Loaded | None] = {}
        self.included: set[str] = set()
        self.problems: list[Problem] = []

    def design(self, path: str) -> Design:
        loaded = self.files[path]
        assert loaded is not None
        if loaded.has_docs or path in self.included:
            return loaded.design
        found = sorted(document for pattern in DEFAULT_DOCS for document in self.context.glob(pattern))
        skipped = {it.message: it for pattern in DEFAULT_DOCS for it in skipped_documents(pattern, self.context)}
        return replace(
            loaded.design,
            documents=tuple(DocumentEntry(document, Location(path, 1)) for document in found),
            findings=(*loaded.design.findings, *skipped.values()),
        )

    def load(self, path: str, includers: tuple[str, ...]) -> Loaded | None:
        """Loads a rule file, or returns None if it is invalid."""
        if path not in self.files:
            try:
                self.files[path] = self._read(path, includers)
            except InvalidProject as invalid:
                self.problems += invalid.problems
                self.files[path] = None
        return self.files[path]

    def _read(self, path: str, includers: tuple[str, ...]) -> Loaded:
        text = self.context.read(path)
        try:
            return self.parse(path, text, includers)
        except InvalidProject as invalid:
            if includers or not invalid.problems or not is_foreign(text):
                raise
            first = invalid.problems[0]
            raise InvalidProject([first, Problem(first.at, _FOREIGN)]) from None

    def parse(self, path: str, text: str, includers: tuple[str, ...]) -> Loaded:
        problems = Problems()
        tree = read_tree(path, text, problems)
        table = known_keys(tree, RuleFile.model_fields, problems) if isinstance(tree, YamlMapping) else tree
        sections = {str(key): node for key, node in read_table(table, "at the top of the file", problems).items()}
        included = self._includes(sections.get("include"), (*includers, path), problems)
        return Reader(path, sections, self.context, problems).read(included)

    def _includes(
        self, node: YamlNode | None, chain: tuple[str, ...], problems: Problems
    ) -> list[tuple[Location, Loaded]]:
        included: list[tuple[Location, Loaded | None]] = []
        before = len(problems.found)
        patterns = [text for item in read_list(node) if (text := read_text(item, problems)) is not None]
        for pattern in patterns:
            paths = matching_files(pattern, self.context, problems)
            for skipped in self.context.skipped(str(pattern)) if paths else ():
                problems.add(pattern.at, not_read(skipped))
            # A glob may well match the file that it stands in.
            for path in [path for path in paths if path != chain[-1]] or paths:
                if path in chain:
                    problems.add(
                        pattern.at, f"files include each other: {' → '.join([*chain[chain.index(path) :], path])}"
                    )
                elif len(chain) > MAX_INCLUDE_DEPTH:
                    problems.add(pattern.at, f"includes are nested deeper than the limit of {MAX_INCLUDE_DEPTH}")
                else:
                    self.included.add(path)
                    included.append((pattern.at, self.load(path, chain)))
        problems.lacks_names = len(problems.found) > before or any(loaded is None for _, loaded in included)
        return [(at, loaded) for at, loaded in included if loaded]
