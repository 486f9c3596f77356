"""Read the `code` and `docs` sections of a rule file, which list the files that must agree with it."""

import posixpath
from collections.abc import Mapping

from checker.design.context import RunContext
from checker.design.declarations import SHIPPED_STUBS, CodeEntry, DocumentEntry, Snippet
from checker.design.errors import InvalidProject
from checker.readers.rule_file import schema
from checker.readers.rule_file.amounts import read_tolerance
from checker.readers.rule_file.given_values import read_given
from checker.readers.rule_file.meanings import Meanings
from checker.readers.rule_file.paths import matching_files, missing_file, not_read, skipped_documents
from checker.readers.rule_file.problems import Problems, listed, quoted
from checker.readers.rule_file.tree import YamlScalar
from checker.terms.domain import Scalar


def read_code_entry(
    entry: schema.Code, constants: Mapping[str, Scalar], meanings: Meanings, context: RunContext
) -> CodeEntry:
    problems, vocabulary = meanings.formulas.problems, meanings.formulas.vocabulary
    if not context.is_file(entry.file) or context.skipped(str(entry.file)):
        problems.add(entry.file.at, missing_file(entry.file, context, problems))
    if not entry.gives:
        problems.add(entry.file.at, "`gives` names nothing, so there is nothing to check")
    if entry.inside is not None and (entry.call or entry.setup):
        problems.add(entry.inside.at, "`inside` runs no code, so it takes no `call` or `setup`")
    for folder in entry.search or ():
        if skipped := context.skipped(str(folder)):
            problems.add(folder.at, not_read(skipped[0]))
        elif not context.is_folder(folder):
            problems.add(folder.at, f"there is no folder {quoted(folder)}; paths start at the project folder")
    gives: dict[str, Snippet] = {}
    for spelling, text in entry.gives.items():
        name = vocabulary.find(spelling, exactly=True) or str(spelling)
        if name in gives or not text:
            problems.add(spelling.at, f"`{name}` is given twice" if text else f"`{name}` needs the code's expression")
        gives[name] = Snippet(str(text), text.at)
    stated = {key: it for key, it in (entry.given or {}).items() if isinstance(it, schema.GivenSpec)}
    given = {key: read_given(key, it.value, meanings) for key, it in stated.items()}
    return CodeEntry(
        posixpath.normpath(str(entry.file)),
        entry.file.at,
        None if entry.call is None else Snippet(str(entry.call), entry.call.at),
        gives,
        tuple((Snippet(str(key), key.at), value) for key, (value, _) in given.items() if value),
        tuple(posixpath.normpath(str(folder)) for folder in entry.search or ()),
        None if entry.when is None else meanings.condition(entry.when, ""),
        read_tolerance(entry.within, constants, meanings),
        {str(key): Snippet(str(it.type), it.type.at) for key, it in stated.items() if it.type},
        {str(key): parameters for key, (_, parameters) in given.items() if parameters},
        Snippet("\n".join(entry.setup), entry.setup[0].at) if entry.setup else None,
        tuple(_stub(written, context, problems) for written in entry.stubs or ()),
        None if entry.inside is None else Snippet(str(entry.inside), entry.inside.at),
    )


def _stub(written: YamlScalar, context: RunContext, problems: Problems) -> Snippet:
    if written not in SHIPPED_STUBS and (not context.is_file(written) or context.skipped(str(written))):
        shipped = "" if "." in written else f"; the sets that ship with specproof are {listed(SHIPPED_STUBS)}"
        problems.add(written.at, missing_file(written, context, problems) + shipped)
    return Snippet(posixpath.normpath(str(written)), written.at)


def read_documents(entry: schema.DocumentSpec, meanings: Meanings, context: RunContext) -> list[DocumentEntry]:
    formulas = meanings.formulas
    found = {str(spelling): formulas.find(name) for spelling, name in (entry.names or {}).items()}
    names = {spelling: name.name for spelling, name in found.items() if name}
    when = None
    if entry.when is not None and (expr := formulas.parse(entry.when, formulas.vocabulary.local(names))):
        when = meanings.as_condition(meanings.check(expr, entry.when, ""), entry.when)
    for text in entry.ignore or ():
        if not text.strip():
            formulas.problems.add(text.at, "an empty text under `ignore` would skip every statement")
    pattern, _, section = (entry.path, "", "") if context.is_file(entry.path) else entry.path.partition("#")
    paths = matching_files(entry.path.part(pattern), context, formulas.problems)
    meanings.findings += skipped_documents(pattern, context) if paths else []
    if section and paths:
        paths = _with_section(paths, entry.path.part(section), context, formulas.problems)
    ignore = tuple(map(str, entry.ignore or ()))
    return [DocumentEntry(path, entry.path.at, section or None, names, when, ignore) for path in paths]


def _with_section(paths: list[str], section: YamlScalar, context: RunContext, problems: Problems) -> list[str]:
    from checker.readers.prose.formats.read import blocks_of
    from checker.readers.prose.sections import heading_texts, names_heading

    try:
        texts = {path: heading_texts(blocks_of(context, path)) for path in paths}
    except InvalidProject as invalid:
        problems.found += invalid.problems
        return []
    kept = [path for path in texts if any(names_heading(section, text) for text in texts[path])]
    if not kept:
        headings = [text for found in texts.values() for text in found]
        where = paths[0] if len(paths) == 1 else "any of these files"
        problems.add(
            section.at, f"there is no section {quoted(section)} in {where}{problems.advice(section, headings)}"
        )
    return kept
