"""Fill this folder's templates. Users' text is escaped, and made harmless for a log."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from checker.reports.harmless import COMMAND_BRACKET, harmless


def fill(template: str, **values: object) -> str:
    """The templates that this one imports see the values too."""
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        finalize=_printable,
    )
    environment.globals.update(values)
    return COMMAND_BRACKET.sub("&#91;", environment.get_template(template).render())


def _printable(value: object) -> object:
    return harmless(value) if isinstance(value, str) and not isinstance(value, Markup) else value
