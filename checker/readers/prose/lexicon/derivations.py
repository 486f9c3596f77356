"""The words that lead from one formula to the next: those of a step, of a restatement, and of another case."""

import re

from checker.readers.prose.lexicon.harmless import word_set
from checker.readers.prose.patterns import regex

_STEP = (
    r"\b(?:(?:simplif(?:y|ies|ied)|reduc(?:es?|ed)|rearrang(?:es?|ed)|expand(?:s|ed)?|factors?|cancels?|boils down"
    r"|collapses)(?: \w+ly| further| down| out)? (?:to|into|as)|(?<!not )equivalent(?:ly| to)|the same as"
    r"|(?:simplifying|rearranging|cancell?ing|expanding|factoring|collecting terms|(?:after )?simplification"
    r"|solving for \S+)(?: \w+){0,2}?,?(?: (?:gives|yields|leaves|we (?:get|have|obtain|find)))?"
    r"|(?:can be |is )?(?:rewritten|written) as|simplified|if and only if|iff)"
    r"|[⇔⟺]|<=>|\\(?:iff|(?:Left|Longleft)rightarrow)\b"
    r"|(?:化简|简化|整理|约分|移项|展开|变形|合并同类项)(?:一下)?之?后?[,，]?[可即就]?以?(?:得到?|为|成|有|是)?"
    r"|等价[于为地]|[改重]写[为成]|当且仅当"
)
_EXPLAINS = r"\b(?:that is|i\.e\.|in other words|namely)|也就是说?|换言之|换句话说|[亦也]?即"
_BEFORE_FORMULA = r"(?:\s|[,，:：$]|just|simply|the following|如下|下式)*$"
STEP_WORDS = regex(rf"(?i){_EXPLAINS}|{_STEP}")
_LEADS_ON = regex(rf"(?i)(?:(?P<explains>{_EXPLAINS})|{_STEP}){_BEFORE_FORMULA}")

# Words after which a formula or figure may be about something else than the one before.
OTHER_CASE = regex(
    r"(?i)\b(?:if|when(?:ever)?|unless|otherwise|else|without|instead|now|but|however|whereas|while|versus|vs|after"
    r"|before|once|new|old|other|another|different|alternative(?:ly)?|becomes?|cases?|modes?|variants?|assum\w+|suppos\w+|ignor\w+"
    r"|since|because|negligible|tiny"
    r"|neglect\w*|drop\w*|approximat\w+|rough(?:ly)?|large|small|limit|only|not|no|never|wrong\w*|naive\w*"
    r"|(?:doubl|halv|tripl|increas|decreas|rais|lower|chang|switch|add|remov|includ|exclud|enabl|disabl)"
    r"(?:e|ed|es|s|ing)?|extra|actual(?:ly)?|measured|observed|practice|real|would|could|might|should|must|want|need"
    r"|(?:larg|small|bigg|high|low|long|short)e(?:r|st))\b|n't"
    r"|[若如]果|若|假[设如定]|否则|[时后](?![间延])|不|没有|未|但|而|改|换|变[为成]|新|旧|原来|另|其[他它]|情[况形]|场景"
    r"|模式|方案|由于|因为|很[大小]|[≪≫]"
    r"|忽略|近似|远[大小]于|考虑|开启|启用|关闭|增[加大]|减[少小半]|翻倍|加上|实[际测]|优化|错|应"
)
# These pick out one case as well, as in "with checkpointing", but may also only describe a name.
PICKS_CASE = regex(
    r"(?i)\b(?:for|with|using|under|on|in|during|at) (?!(?:this|these|those|our|total|all|full|short|summary)\b)"
    r"|对于?|使用|采用|在"
)

RECALLS = regex(
    r"(?i)\b(?:recall|remember|again|restat\w+|recap|reminder|in (?:summary|short)|to (?:sum up|summari[sz]e)"
    r"|as (?:\w+ ){0,3}(?:above|earlier|before))\b|如[前上]所[述示]|[前上][文面](?:已|提到|给出|的)|重申|回顾|综上"
)

_INTRODUCTIONS = word_set(
    """
    a above accordingly again all already also an and answer are as back be before below by calculate calculated
    calculation come comes compute computed conclude consequently defined definition derived earlier end equals equation
    equivalently estimate evaluates evaluating example expanded expanding expression figures final finally find follows
    formula from full gave get gets give given gives giving got has have hence here i.e in into is it its just let make
    makes means namely need note numbers obtain of other our out overall plug plugging previous put putting recall recap
    remember reminder repeat restate restated restating result resulting results same saw say see seen set short shown
    simplified simplifies simplifying simply so stated substitute substituted substituting summarise summarize summary
    take that the then therefore these this those thus to together
    total up us use used value values was we where which with
    words work worked works written yield yielding yields you
    """
)
_CHINESE_INTRODUCTIONS = (
    "所以|因此|因而|于是|从而|那么|故|则|即|也就是|综上(?:所述)?|总之|如[前上](?:所述)?|[前上][文面述式]|回顾|重申"
    "|[代带]入|根据|由此?|按照?|可[以见知]?|得[到出]?|[计推]?算[出得]?|公式|结果|最[终后]|我们|示例|例如|举例|展开"
    "|化简|整理|一下|这些|以上|如下|数值|参数|定义|其中|假?设|令|取|有|为|是|的|将|把|再|后"
)
_CHINESE_ONLY = regex(f"(?:{_CHINESE_INTRODUCTIONS})+")
CHINESE_OPENING = regex(
    r"^(?:所以|因此|因而|于是|从而|故(?!障)|即|也就是|此时|这时|那么|其中|[代带]入(?:公式|上式)?后?|可?以?得到?|可知|计算[得出]"
    r"|我们|假?设(?![备置计])|令(?!牌)|取|最终)*"
)


_ASSUMES = regex(
    r"(?i)[\s,，(（]*(?:(?:for (?!all|any|every|each)|as \w+ (?:grows|→|goes|tends|\\to)|when|if|in the limit|assuming"
    r"|ignoring|neglecting|since|because)|当|忽略|假设|由于|因为)"
)
_UNIT = regex(
    r"(?i)[\s(（]*(?:in |以|单位[为是:：]?)? ?(bits?\b|bytes?\b|flops?\b|[kmgt]i?b\b|[mun]s\b|字节|比特|次|位)"
)
# After a chain, these make it an equation to solve, or a change of unit.
NO_IDENTITY = regex(
    r"(?i)[\s,，]*(?:only (?:if|when|for)\b|解得|(?:so|thus|hence|which gives|giving|所以|故) ?"
    r"[A-Za-z]\w* ?= ?[-\d]|bits?\b)"
)
_SAME_THING = regex(
    r"(?i)(?:\W|\b(?:which|this|that|it|the|these|and|so|then|can|be|is|in turn|further|latter|above|last|whole"
    r"|expression|formula|equation|inequality|condition|sum|ratio|result|bound)\b"
    r"|[这该此上]个?|式子?|公式|不等式|条件|它|可以?|能|再|进一步|经过?|将|其|[也就])*+"
)


def step_in(between: str, after: str) -> re.Match[str] | None:
    """The words of a step, if they end the text between two formulas, are about the first, and assume nothing."""
    step = None if _ASSUMES.match(after) else _LEADS_ON.search(between)
    before = between[: step.start()] if step else ""
    if not step or OTHER_CASE.search(before) or PICKS_CASE.search(before) or re.search(r"\d", before):
        return None
    unit = _UNIT.match(after)
    if unit and unit[1] not in before and (step["explains"] or re.search("equivalent|same|等价", step[0])):
        return None  # It may convert to that unit.
    subject = before if step["explains"] else re.split("[,，.。;；]", before)[-1]
    return step if _SAME_THING.fullmatch(subject) else None


def is_introduction(word: str) -> bool:
    """Whether the word only leads up to a formula, as those of "so, as shown above, we get" do."""
    return word.lower() in _INTRODUCTIONS if word.isascii() else bool(_CHINESE_ONLY.fullmatch(word))


# Words that change an amount without a figure.
AMOUNT_WORD = regex(
    r"(?i)\b(?:twice|half|(?:doubl|halv|tripl|quadrupl|rais|increas|decreas|reduc)(?:e[ds]?|ing))\b|倍|[一减]半|改[为成]"
)
