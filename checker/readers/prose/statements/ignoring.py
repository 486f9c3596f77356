"""Find the claims that the `ignore` list of a `docs` entry tells the checker to skip."""

import re
from collections.abc import Sequence

from checker.readers.prose.blocks import Markup
from checker.readers.prose.lexicon.words import Cue
from checker.readers.prose.premises.sentences import Mention
from checker.readers.prose.scanning.masking import CLOSE, OPEN, clean_prose, readable
from checker.readers.prose.scanning.stream import TokenStream

_ANY_GAP = rf"[\s{OPEN}{CLOSE}\\]*"


def ignored_mentions(
    stream: TokenStream, mentions: Sequence[Mention], texts: Sequence[str], markup: Markup
) -> set[Mention]:
    """The claims that hold one of the texts, however it is spaced. Text outside any claim covers its whole sentence."""
    ignored: set[Mention] = set()
    claims = [mention for mention in mentions if mention.form is None]
    for text in texts if claims else ():
        signs = re.sub(r"[\s\\`$]", "", readable(clean_prose(text, markup)))
        for found in re.finditer(_ANY_GAP.join(map(re.escape, signs)), stream.text) if signs else ():
            holding = [it for it in claims if _overlaps(stream, found, it.chain.start, it.chain.end)]
            ignored.update(holding or (it for it in claims if _overlaps(stream, found, *_sentence(stream, it))))
    return ignored


def _sentence(stream: TokenStream, mention: Mention) -> tuple[int, int]:
    stops = (place for place in range(mention.chain.end, len(stream)) if stream.cue(place) is Cue.STOP)
    return mention.sentence, next(stops, len(stream))


def _overlaps(stream: TokenStream, found: re.Match[str], start: int, end: int) -> bool:
    return found.start() < stream[end - 1].end and stream[start].start < found.end()
