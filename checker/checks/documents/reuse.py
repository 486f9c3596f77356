"""Check a design's documents, reusing the result of each one that no edit has reached.

A document's result always rests on its own text. It also rests on the code if code defines a quantity, or if it has a
finding, since explanations quote the code. It rests on the other documents if a quantity is left for them to define.
An issue that is looked for in the code changes the code's findings, so it is checked every time.
"""

from checker.checks.parts import Parts, text_digest
from checker.design.context import RunContext
from checker.design.findings import Report
from checker.design.model import Model


def open_names(model: Model) -> set[str]:
    """The quantities that neither a formula nor code defines."""
    names = model.design.names.items()
    return {name for name, it in names if it.formula is None and it.domain is None and model.value(name) is None}


def check_edited_documents(model: Model, context: RunContext, report: Report, parts: Parts, code: str) -> None:
    """Adds every document's result to the report. `code` is a digest of the code that the model holds."""
    texts = {entry.path: context.once(text_digest, entry.path) for entry in model.design.documents}
    others = "".join(texts.values()) if open_names(model) else ""
    needs_code = any(it.formula is None and it.domain is None for it in model.design.names.values())
    recalled = {
        path: parts.recall(path, text, others, "") or parts.recall(path, text, others, code)
        for path, text in texts.items()
    }
    known = {path: result for path, result in recalled.items() if result}
    if len(known) == len(texts):
        for result in known.values():
            report.extend(result)
        return
    # Loading the reader of prose takes longer than all the rest of this function.
    from checker.checks.documents.run import check_documents

    for path, result in check_documents(model, context, report, known).items():
        parts.keep(result, path, texts[path], others, code if needs_code or result.findings else "")
