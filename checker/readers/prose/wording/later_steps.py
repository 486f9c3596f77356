"""Find the words that calculate on after a formula, in its own sentence, the next one, or the next paragraph.

    size = a * b (+ header)
    size = a * b. The result is capped at 64.
    size = a * b，然后按 32 字节对齐

Such a formula is only a part of the value, so it is not proved.
"""

import re

from checker.readers.prose.formulas.chains import Chain, lone_name
from checker.readers.prose.lexicon import words
from checker.readers.prose.patterns import regex
from checker.readers.prose.scanning.stream import TokenStream

_WITHIN = 120  # characters

_CALCULATES_ON = regex(
    r"\s*[(（]((?:[+×*]|x\d|1 ?[-+−] )[^()（）=]*|[^()（）=\d×*]{1,30} [×*] ?\d+)[)）]"
    r"|(?:(?: [a-z]+){0,2}[,，])? ?((?:[×➕]|times |x)\s?\d+)(?![\w ]*=)| ([—|] \d+)(?:[.;,]|$)"
    r"| ?((?:or|and) [^,.;]{1,30}, whichever|[与和及][^，。；=]{1,20}?(?:之[和差积比]|[较最][大小][值者的]))"
    r"|(?:(?: [a-z]+){1,4})?[,，] ((?:limited|bounded) (?:by|to)\b)"
    r"|[,，]? ?[且但并]?(另有 ?\d+|不超过|[上下]限为|向上取到|对 ?\w+ ?取[模余])"
)
# What may stand between the formula and a step: a unit, the end of its clause or sentence, and words such as "then".
_THEN = (
    r"(?i)(?: ?(?:bytes|elements|字节|个?元素))?[\s.,;，。；(（]*"
    r"(?:(?:and|but|then|finally|also|plus then),? |(?:然后|之后|最后|最终|此外|另外|并且?|且|但)[,，]?)*"
)
_IT_IS = (
    r"(?:(?:(?:the|this|that) (?:final )?(?:result|quotient|value|sum|product|total|figure|number|count|size)"
    r"|this|that|it|which) (?:(?:is|gets|must be|should be|will be) )(?:then |always |further |later |finally )?"
    r"|(?:[该此其]|所得|计算|最终)?(?:结果|商|值)?(?:还?[需要须会]+|再|还)*)"
)
_AMOUNT = r"(?:one|two|(?:an? |another )?\d+)\b"
_STEP = regex(
    rf"{_THEN}({_IT_IS}(?:(?:capped|clamped|clipped|limited|bounded|floored) (?:at|to|by)|doubled|halved"
    r"|(?:multiplied|divided|scaled|increased|reduced) by|[乘除]以|加上|减去|翻倍|减半|截断到|限制在|封顶)"
    r"|(?:结果|[该此]值)?(?:[再另还][需要须]*|外)[加减乘除]"
    rf"|(?:we )?(?:then )?(?:(?:plus|minus) an?\b|(?:plus|minus|add|subtract) {_AMOUNT})"
    r"|(?:we )?(?:then )?(?:multiply|divide|double|halve|cap|clamp)"
    r" (?:by|it|this|that|the result)|to (?:this|that|which),? (?:we )?add"
    r"|[+×] ?\d+(?![\w ]*[:：])|or (?:half|double)\b|不足 ?\d+ ?.{0,3}[取按补])"
    r"(?![^,.;，。；]*(?:[=≈]|是因为|是为了|表示|的原因))"
)
_ROUNDING = regex(
    rf"{_THEN}({_IT_IS}(?:rounded up|aligned|padded|向上(?:取整|对齐)|对齐到|补齐到|按.{{1,12}}对齐)"
    r"|(?:we )?(?:then )?(?:round|align|pad) (?:it |this |that |the result )?(?:up|to)\b"
    r"|\d+[- ]?(?:bytes?|B|Ki?B|字节)[- ]?(?:aligned|对齐)|不足一?.{1,3}按|(?:结果)?进一(?!步)|取上整)"
    r"(?![^,.;，。；]*[=≈])"
)
# These round further than a `ceil` or a `floor` in the formula does.
_COARSE = regex(
    rf"{_THEN}((?:{_IT_IS}rounded|round (?:it|this|that|the result)) (?:up |down )?"
    r"to (?:an?|the \w+) (?:multiple|power|even)"
    rf"|{_IT_IS}(?:向下对齐|取.{{0,8}}的(?:幂|倍数)|(?:向[上下])?取整[到至为] ?\d))"
)
_NAME = "§"
_BY_NAME = regex(
    rf"{_THEN}((?:round|align|pad|halve|double|cap|clamp|multiply|divide|reduce|increase) {_NAME}(?![\w'])"
    rf"|{_NAME} is (?:then|later|further) (?!used|passed|stored|compared|given|written|sent)\w+ed\b"
    rf"|(?:再?[将把对] ?{_NAME} ?|{_NAME} ?再)(?:向[上下]|对齐|取整|[乘除]以|减半|翻倍|[加减]))"
    r"(?![^,.;，。；]*[=≈])"
)
# Words of amount, which alter a formula from anywhere in the rest of its sentence, short of an explanation.
_ALTERS = regex(
    r"(?i)\b(?:(?:one|two|\d+) (?:more|extra|additional|less|fewer)|twice (?:that|this|as|the)"
    r"|doubled|halved|same again"
    r"|(?:doubles|halves|pads|rounds|caps|clamps|aligns) (?:it|this|that|the (?:count|result|size|number))"
    r"|(?:plus|minus) (?:an?|one|two|\d+)|then (?:drops|adds|subtracts|removes|skips)|mod \d+"
    r"|summed|replaced by)\b|\d+ ?% ?(?:efficien|utili|overhead|的?效率|的?利用率)"
    r"|[,，(（] ?(?:(?:up to|at most|at least) \w|\d+ (?:if|when|with|without)\b"
    r"|(?:min|max)(?:imum|\.)?(?: of|:)? \d|(?:最[小大]值?[为取是]? ?\d|(?:最[多少]|至[多少]) ?\w))"
    r"|^ ?的 ?[\d.]+ ?%|再向[上下](?:对齐|取整)到|另[算计]"
    r"|翻倍|减半|[加减乘除补][上以]? ?[\d一两](?!\d* ?(?:是|表示))|[\u4e00-\u9fff] ?× ?\d|时取"
)
_EXPLANATION = regex(
    r"(?i)[.;。；:：](?!\d)|\n(?![a-z])|[,，(（]?[^,，(（=≈<>≤≥]*[=≈<>≤≥]"
    r"|\b(?:which|because|since|as|where|that is|i\.e|e\.g|for example|see|so(?! twice)|but|while|whereas)\b"
    r"|因为|由于|因此|所以|其中|例如|即|见|而"
)
_IF_TOO_LARGE = regex(
    r"(?i)[\s.;。；]*(if (?:this|that|it|the result) (?:exceeds|is (?:\w+ than|above|below|odd|zero))|(?:若|如果)结果)"
)
_ROUNDS = regex("(?i)ceil|align|⌈|- ?1")
_REPEATS = regex(r" ?([x×] ?\d+)(?:[.,;，。；]|$)")


def later_step(stream: TokenStream, chain: Chain) -> str:
    """The words as written, or "" if there are none. Beside a formula that rounds, they may only say that it does."""
    after = stream.after(chain.end, _WITHIN)
    if chain.runs[-1].is_number:
        found = _REPEATS.match(after)
        return found[1] if found else ""
    text = f"{after}\n{stream.sequel}"
    is_rounded = words.ROUNDED.match(after) or _ROUNDS.search(stream.source(chain.start, chain.end))
    rounding = None if is_rounded else _ROUNDING.match(text)
    found = _CALCULATES_ON.match(after) or _IF_TOO_LARGE.match(text)
    found = found or _STEP.match(text) or _COARSE.match(text) or rounding
    if not found and (word := _ALTERS.search(_EXPLANATION.split(after, maxsplit=1)[0])):
        return word[0].strip(" ,，(（")
    if not found and lone_name(chain.runs[0]):
        # The name is replaced, so that one pattern serves for all.
        name = chain.runs[0].tokens[0].text
        by_name = _BY_NAME.match(re.sub(rf"(?a)(?<!\w){re.escape(name)}(?!\w)", _NAME, text) if name in text else "")
        if by_name:
            return by_name[1].replace(_NAME, name)
    return next(filter(None, found.groups())) if found else ""


def alters(remark: str) -> bool:
    """Whether it has words of amount anywhere, such as "one more" or "doubled"."""
    return bool(_ALTERS.search(remark))


def is_step(remark: str) -> bool:
    """Whether a remark, such as a cell beside a formula, may be a further step of it."""
    return bool(_STEP.match(remark) or _ROUNDING.match(remark) or _COARSE.match(remark))
