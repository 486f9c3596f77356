"""Tell whether a sentence presents its statement as a goal, a past state, a special case or a general law."""

import re
from typing import NamedTuple

from checker.design.declarations import Role
from checker.readers.prose.formulas.chains import Chain, lone_name
from checker.readers.prose.lexicon.modifiers import DENIED_LIST, DENIED_SENTENCE
from checker.readers.prose.patterns import regex
from checker.readers.prose.scanning.stream import TokenStream


def _pattern(text: str) -> re.Pattern[str]:
    return regex(text, re.IGNORECASE)


_GOAL = r"(?:aim|goal|target|objective|ideal|wish)s?"
_AIM = (
    r"\b(?:ideally|hopefully|preferably|in (?:an|the) ideal (?:world|case)|for best \w+|try to"
    r"|(?:aim|hope|strive|tune|shoot)(?:s|ing)? (?:for|at|to)|we (?:want|wish|hope|target|would like|try)|we'd like"
    r"|is (?:desirable|recommended|advisable|preferable)"
    rf"|{_GOAL}(?: (?:of|for|in|here)\b[^,.;:]*?)? ?(?:is|are|was|:))(?!\w)"
    r"|目标(?:[是为:]|就是|在于)|理想的?(?:情况|状态|条件)?[下时是:]|希望|力求|力争|争取|尽量|尽可能|最好|期望[达做]到"
)
_ADVICE = "建议|推荐"  # an equation after one of these is often the design's own value
_LINKS = (
    r"(?:[\s,，:(（]|\b(?:that|to|have|get|be|keep|make|reach|we|would|should|want)\b"
    r"|[能是有让使到达做保持满足应该为得])*"
)
_AIM_SOMEWHERE = _pattern(f"{_AIM}|{_ADVICE}")
_AIM_JUST_BEFORE = _pattern(rf"(?:{_AIM}|\b{_GOAL}|目标值?){_LINKS}$")
_AIM_AFTER = _pattern(
    r"[\s,，(（]*(?:ideally\b(?! \w)|(?:is|as|remains|would be) (?:the |our |an? |only "
    rf"|just )*(?:\w+ )?{_GOAL}\b(?! \w)"
    rf"|{_GOAL}\)|(?:只?是|作?为)[^，。；]{{0,6}}目标(?![\u4e00-\u9fff])|(?:目标|理想)[值情况下]*[)）])"
)
AIM_HEADING = _pattern(rf"[\d. ]*(?:(?:\w+[ -])?{_GOAL}|.{{0,4}}目标)")
OTHER_DESIGN_HEADING = _pattern(
    r"[\d. ]*(?:alternatives?(?: considered| designs?)?|(?:rejected|discarded|abandoned) \w+|prior art|related work"
    r"|(?:revision |version )?history|change ?log"
    r"|(?:备选|替代|候选|其他|废弃|放弃的|历史)方案|(?:修订|变更|修改)(?:记录|历史))"
)
# What opens a sentence that may try another value of a constant, with the values that it has already given.
_SUPPOSES = _pattern(
    r"(?:(?:e\.g\.|for example|for instance|but|例如|比如)[,，:]? ?)?"
    r"(?:with|for|at|using|taking|given|(?:on|for) an? [\w -]{1,30} with|以|按照?) ?"
    r"(?:[^,，=]{1,30}=[^,，=]{1,20}?(?:,? and|[,，、和]) ?)*"
)
_PAST = _pattern(
    r"(?:\b(?:previously|formerly|originally|used to|no longer|(?:old|older|earlier|previous) (?:version|design"
    r"|code|chip|release|formula|default)s?|wrongly|mistakenly|incorrectly|tried|try|unlike(?= [^,]*\()"
    r"|v\d+ (?:had|used)|naive formula"
    r"|(?:common |a )mistake|next(?:[ -]gen\w*| year's) \w+"
    r"|(?:next|future) (?:chip|version|release)s?)\b|(?:\bwrong|错误|反例) ?[:：]|[❌✗]"
    r"|\b(?:for comparison|by comparison)\b|作为对比|相比之下|为什么不[用取选]|尝试|(?<![测调])试过|优化前|[上下]一代"
    r"|(?<![在这算用入行])(?:以前|此前|早先)|原先"
    r"|原来(?!的(?!公式|实现|版本|设计))|曾经|旧版"
    r"|老版|早期版本"
    r"|误[写用以])(?:(?!\b(?:now|but|today|so)\b|现在|目前|如今|优化后|改|但)[^=≈])*(?:= ?\w+ (?:and|or) ?)?$"
)
_IMAGINED = _pattern(
    r"(?<!one )(?<!you )\bwould\b(?! (?:be )?expect)|\b(?:rais|lower|increas|reduc|chang|doubl|grow"
    r"|shrink)ing [^,=]{0,30}\bto = "
    r"|(?:若|如果|假如)[^，=]{0,10}(?:改|换|调|增大|减小)[为成到]"
)
_CHANGE = _pattern(
    r"\b(?:doubl|halv|tripl|quadrupl|increas|decreas|reduc|rais|lower|shrink|grow)(?:ed?|es|s|ing)?\b(?! ?=)(?= )"
    r"|\b(?:for|at|with) (?:twice|half|\d[\d,]* (?:columns|rows|tokens|elements),)"
    r"|翻[倍番]|加倍|减半|增[大加]|减[小少]|[扩放]大|缩小|^(?:at|for|with) \d[\d,]*(?<!,)(?=,(?!\d))"
)
_CONTRAST = _pattern(
    r"\b(?:for|at|with) (?:(?:larg|small|bigg|high|low|long|short)er|other) \w+"
    r"|\b(?:above|below|beyond|past|outside) (?:that|this|it)\b|超[过出]之?后|[，,而]更[大小]的"
)
_CASES = r"(?:case|path|regime|mode|route|branch|scenario|limit)s?"
_SIZED = r"(?:(?:small|large?|long|short|big|narrow|wide?)(?:e?r)?|tiny|huge|aligned|square|typical|most|some|such)"
_NOT_SPECIAL = r"(?!(?:\w+ )?(?:every|each|all|any|both|either|general|one|single|same|given|test|use|edge)\b)"
_SPECIAL_CASE = _pattern(
    rf"\b(?:for|on|with|at) (?:the |an? )?(?:very |sufficiently )?{_SIZED} [\w -]{{1,30}}(?=[,:.;(]|$)|"
    rf"\b(?:for|in|on|under|with) (?:the |an? )?{_NOT_SPECIAL}(?!the |an? )(?:[\w-]+ ){{1,2}}{_CASES}(?=\s*(?:[,:.;(]"
    r"|only\b|$))"
    rf"|^\W*{_NOT_SPECIAL}(?:[\w-]+ ){{1,2}}(?:case|path|regime|mode|route)(?=\W*:)"
    r"|\b(?:except|apart from|ignoring|neglecting|usually|typically|often|sometimes|in most cases)\b[^,.;]{0,30}"
    r"|(?:^|(?<=[，,]))(?![^，,]*(?:所有|任何|任意|各种|两种|一般|默认))[^，,=]{1,12}(?:情况|场景|模式|路径|分支)[下中]"
    r"|^[^，,=]{1,4}(?:情况|场景|模式|路径|分支)(?=:)"
    r"|^对于?[大小长短][^，,=]{1,8}(?=[，,])|除[^，,=以]{1,12}外|忽略[^，,=]{1,12}|通常|多数情况"
)
_PURPOSE = _pattern(
    r"(?:\b(?:so that|such that|needs?|until|(?:check|test|see)s?(?: that)?)|使得?|直到|需要?(?:满足)?|检查|判断)\s*$"
)
# Of two comparisons that "or" joins, each need hold only where the other does not.
_EITHER_BEFORE = _pattern(r"\w+ ?[<>≤≥=][^,，;]*?(?<![,，]) ?(?:(?<!, )\bor|或者?)\s*$")
_EITHER_AFTER = _pattern(r" ?(?:or\b|或者?)[^,，;.。]{1,40}[<>≤≥=]=? ?\w*")
_ALWAYS = _pattern(
    r"\b(?:always|in general|regardless|whatever|no matter|whether or not|in (?:all|every) cases?|for (?:all|any"
    r"|every) (?:inputs?"
    r"|shapes?"
    r"|sizes?|values?|(?-i:[A-Za-z]\b(?<!a)|[A-Z]\w*)))\b|恒[有为成]|始终|总是|总有|无论|不论|对于?(?:任意|所有|任何)"
)
_LABEL = _pattern(r"([^\W\d][\w -]{0,30}):")


class Stance(NamedTuple):
    """How a sentence presents a statement. Each string holds the words that show it, or is empty.

    Under a `special_case` the statement need not hold for every input. A `change` may alter the values that earlier
    sentences set. What `is_unreal` is past, or only imagined. A `contrast` leaves the condition that the sentence began
    with. `changed_since` is the text after the sentence's last formula, if it speaks of a change.
    """

    aim: str = ""
    special_case: str = ""
    change: str = ""
    denial: str = ""
    is_unreal: bool = False
    is_general: bool = False
    contrast: str = ""
    changed_since: str = ""


def stance_of(stream: TokenStream, chain: Chain, sentence: int, lead_in: str) -> Stance:
    """`sentence` is where the chain's sentence starts. `lead_in` is the open sentence that introduces its block."""
    own = stream.source(max(sentence, chain.start - 40), chain.start)
    after = re.split(r"[.;。；](?!\d)|\n(?![a-z])|[=≈≤≥<>]", stream.after(chain.end, 80))[0]
    before = f"{lead_in} {own}".strip()
    aim = _AIM_JUST_BEFORE.search(before) or _AIM_AFTER.match(after)
    # An equation that merely shares its sentence with an aim is usually the means, and so a claim.
    aim = aim or (_AIM_SOMEWHERE.search(before) if chain.is_order else None)
    special = _SPECIAL_CASE.search(own) or _SPECIAL_CASE.match(after.strip(" ,，(（")) or _SPECIAL_CASE.search(lead_in)
    special = special or (_PURPOSE.search(own) if chain.is_order else None)
    special = special or _EITHER_BEFORE.search(own) or _EITHER_AFTER.match(stream.after(chain.end))
    clause = re.split(r"[=≈≤≥<>]", own)[-1]
    is_general = bool(_ALWAYS.search(clause) or _ALWAYS.match(after.strip(" ,，(（")))
    change, denial = _said(_CHANGE.search(own)), _said(DENIED_SENTENCE.search(own) or DENIED_LIST.search(lead_in))
    contrast = _said(_CONTRAST.search(clause)) if clause != own else ""
    changed_since = clause if clause != own and _CHANGE.search(clause) else ""
    is_unreal = bool(_PAST.search(before) or _IMAGINED.search(f"{own} = {after}"))
    return Stance(_said(aim), _said(special), change, denial, is_unreal, is_general, contrast, changed_since)


def supposes(stream: TokenStream, chain: Chain, sentence: int) -> bool:
    """Whether a constant's figure may be a value that is only tried, as in "With tile = 256, …"."""
    if stream.names.role(lone_name(chain.runs[0])) is not Role.CONSTANT or chain.is_order:
        return False
    before = stream.source(max(sentence, chain.start - 40), chain.start)
    is_trailing = re.search(r"= ?\d[\d.,]* ?\w* \(?(?:with|for|at)(?: [^,]* and)?$", before)
    return bool(is_trailing or _SUPPOSES.fullmatch(before))


def _said(found: re.Match[str] | None) -> str:
    return found[0].strip(" ,，:(（)）") if found else ""


def label_before(stream: TokenStream, chain: Chain, sentence: int) -> str:
    """The label that opens the sentence, such as the "Resident" of "Resident: x = 1"."""
    found = _LABEL.fullmatch(stream.source(sentence, chain.start)) if chain.start - sentence < 10 else None
    return found[1] if found else ""
