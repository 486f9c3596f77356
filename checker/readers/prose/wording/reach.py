"""Find the words that limit or alter a statement from further away than `qualifiers` looks.

    n_cnt = 24 per layer                       the figure may be one share of the name
    the compressed L2 = 128 MiB                an adjective may make it another quantity
    tile = 176, but only on the older chip     a later clause takes the claim back

Each function gives those words as written, or "" if there are none.
"""

import re

from checker.design.declarations import Role
from checker.notation.tokens import TokenKind
from checker.readers.prose.formulas.chains import Chain, lone_name
from checker.readers.prose.lexicon import harmless
from checker.readers.prose.patterns import regex
from checker.readers.prose.scanning.stream import TokenStream
from checker.readers.prose.wording.later_steps import later_step

SHARE = r"((?:per[ -]|for each |每个?|单个?)([a-z]+|[层核卡批行列]))"
_PER = regex(
    r"(?i)(?: [a-z]+){0,2}? ((?:per|for (?:each|every)|in each) ([a-z]+))"
    r"|\s*(/ ?([层核卡批行列]|(?<=/)[a-z]{3,}\b(?! ?=)))"
    rf"|\s*[(（]{SHARE}[)）]"
)
_EACH_BEFORE = regex(
    r"(?i)(\b(?:per|for each|each) ([a-z]+)(?:,|'s| has| holds| gets)|[每单]个?([层核卡批行列])[的有上]?)\s*$"
)
_EACH_ABOVE = regex(
    rf"(?i)(?:^|[.。] ?)(?:\w+ )?[(（]?{SHARE}[)）]?"
    r"(?: ?(?:values|figures|sizes|limits|resources|的?参数|的?规格|的?资源))?:?$"
)
# A design describes one of these, so its names are "per chip" already.
_MACHINES = harmless.word_set("accelerator board card chip device die gpu machine npu second socket tpu 卡")
_ADJECTIVE = regex(r"[a-z]{2,}(?:ed|ive|ous|ible|able|est)|(?:old|new|larg|small|bigg|low|high|earli)er|next|other")
_CHINESE_STATE = regex(r"[\u4e00-\u9fff]{2}[前后]的\s*$")
_TAKEN_BACK = regex(
    r"(?i)[^.;。；=≈<>≤≥]{0,40}?[,，(（—] ?("
    r"(?:but|though|although|yet) (?:\w+ ){0,3}?(?:only|not|never|except|less|more|half|twice|doubled|halved)\b"
    r"|(?:at least|only) (?:on|in|for|with|during|under)\b|except\b|(?:excluding|not counting)\b"
    r"|(?:which|that|and (?:this|that|it)) (?:is|gets|must be) (?:then |later |further )?"
    r"(?:doubled|halved|tripled|multiplied|divided|scaled|capped|clamped)"
    r"|where \w+(?: and \w+)? (?:is|are) (?:first )?"
    r"(?:rounded up|padded|in (?:bits|thousands|millions|units of)|counted in (?!bytes|elements))\b"
    r"|其中[ \w]{1,12}?(?:向上对齐|向上取整|单位[是为]比特|以 ?\d+ ?为单位)"
    r"|(?:但是?|不过)(?:这|此|该值)?[仅只]|[仅只](?:限|适用|针对|对)|不[含计]|不包[含括]|[还再另][需要须]?再?[加减乘除][上去以])"
)
_ONLY_THERE = regex(r"(?i) (only (?:on|in|during|under)\b|on each of\b)")


def distant_words(stream: TokenStream, chain: Chain) -> str:
    return (
        later_step(stream, chain) or _share(stream, chain) or _adjective(stream, chain) or _later_clause(stream, chain)
    )


def _share(stream: TokenStream, chain: Chain) -> str:
    """Words such as "per layer" beside a figure, unless the name is called so itself.

    After a formula they count only if the design counts such things, as they mostly describe it.
    """
    declared = stream.names.declared.get(lone_name(chain.runs[0]))
    if declared is None or not declared.at.path or chain.is_order:
        return ""
    end = chain.end - 2 * (len(chain.runs[-1].labels) == 2 and stream[chain.end - 2].spells("/"))
    found, is_figure = _PER.match(stream.after(end)), chain.runs[-1].is_number
    if is_figure and not found:
        found = _EACH_BEFORE.search(stream.before(chain.start)) or _EACH_ABOVE.search(stream.preface)
    phrase, noun = [it for it in found.groups() if it] if found else ("", "")
    noun = noun.lower()
    if not found or noun in _MACHINES or any(noun in it.lower() for it in (declared.name, *declared.aka)):
        return ""
    is_counted = any(stream.names.vocabulary.find(it) for it in (f"{noun}s", f"n_{noun}s", f"num_{noun}s", f"{noun}数"))
    is_share = declared.role is not Role.INPUT and not phrase.startswith(("for", "in"))
    return phrase if (is_counted or is_share if is_figure else is_counted and is_share) else ""


def _adjective(stream: TokenStream, chain: Chain) -> str:
    """Only after an article, where the word cannot be a verb."""
    start = chain.start
    if stream[start].kind is not TokenKind.NAME or start in stream.line_starts or not lone_name(chain.runs[0]):
        return ""
    word = stream.word(start - 1)
    declared = stream.names.declared.get(stream[start].value)
    if declared is None or not declared.at.path or word[:4] in declared.name.lower():
        return ""
    is_known = (harmless.is_description(word) and word != "next") or harmless.starts_new_part(word)
    if stream.word(start - 2) in harmless.DETERMINERS and _ADJECTIVE.fullmatch(word) and not is_known:
        return "" if harmless.is_counted(word) else word
    found = _CHINESE_STATE.search(stream.before(start)) if declared.role is Role.CONSTANT else None
    return found[0].strip() if found else ""


def _later_clause(stream: TokenStream, chain: Chain) -> str:
    """A comparison in the clause makes it a condition, which is read elsewhere."""
    after = stream.after(chain.end, 120)
    found = _TAKEN_BACK.match(after) or _ONLY_THERE.match(after)
    is_condition = found and re.match(r"[^.;。；]*?[=<>≤≥]|\s*(?:if|when)\b", after[found.end() :])
    return found[1] if found and not is_condition else ""
