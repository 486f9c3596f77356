"""The English and Chinese words that structure a sentence, such as "if", "otherwise", "where", "当" and "其中"."""

import re
from enum import Enum, auto

from checker.readers.prose.patterns import regex


class Cue(Enum):
    """The part that a word or sign plays in a sentence."""

    IF = auto()  # what follows is a condition, whether or not it is a formula
    UNLESS = auto()
    FOR = auto()  # a comparison that follows at once is a condition
    OTHERWISE = auto()
    THEN = auto()  # a comparison before it is a condition
    WHEN = auto()  # 时: what stands before it is a condition
    ARROW = auto()
    COMMA = auto()
    STOP = auto()
    AND = auto()
    OR = auto()
    BOUND = auto()  # "or more", "at most"


def _table(words: dict[Cue, str]) -> dict[str, Cue]:
    return {word: cue for cue, listed in words.items() for word in listed.split()}


CUES = _table(
    {
        Cue.IF: "if when whenever iff elif whether suppose 如果 若 当 假如 倘若 假设 只要 一旦 是否",
        Cue.UNLESS: "unless 除非",
        Cue.FOR: "for with at where while once until given provided assuming assume as 对于 对 在 满足",
        Cue.OTHERWISE: "otherwise else 否则 反之 不然 其他情况 其它情况 其余情况",
        Cue.THEN: ": then means implies indicates gives 则 那么 表示 意味着 说明 的情况 的话 的场景"
        " 的条件 的前提 条件下 情况下 前提下",
        Cue.WHEN: "时",
        Cue.ARROW: "→",
        Cue.COMMA: ", 、 \\\\ & — ——",
        Cue.STOP: "; 。 . ! ?",
        Cue.AND: "and 且 并且 而且 和 与",
        Cue.OR: "or 或 或者",
    }
)
CUES |= {"only if": Cue.IF, "whether or not": Cue.IF, "and conversely": Cue.COMMA}
CUES |= dict.fromkeys(("or more", "or less", "or so", "at most", "at least", "up to"), Cue.BOUND)
# Chinese has no spaces, so a cue is cut out of its run, unless it is part of another word there.
CHINESE_CUE = regex(
    "(否则|反之|不然|其[他它余]情况|如果|假如|倘若|假设|只要|一旦|是否|除非|若(?!干)|对于|满足$|在$|那么|意味着"
    "|其中|式中|(?:^|(?<=[且而但仅即则有每]))当(?![前然量作做成中且])|(?<![规原准法细])则"
    "|^(?:表示|说明|的情况|的话|的场景|的条件|的前提|条件下|情况下|前提下)"
    "|(?<![同计耗用小延平超此这暂临实随及即有定按])时(?![间延钟序刻长隙段])|[并而]?且|^或者?)"
)

RELATIONS = {
    phrase: relation
    for relation, phrases in {
        "≈": "about,approximately,roughly,approx,around,约,约为,约等于,大约,大约为,大约是,约是,约有,近似为",
        "=": "equals,equal to,等于",
        "!=": "不等于",
        ">": "exceeds,greater than,larger than,longer than,bigger than,higher than,more than,above,大于,超过,高于,多于",
        "<": "less than,smaller than,below,fewer than,shorter than,lower than,小于,低于,少于",
        ">=": "at least,大于等于,不小于,不低于,不少于,至少,至少为,至少是,至少有,最少,最少为,greater than or equal to",
        "<=": "at most,up to,does not exceed,less than or equal to,小于等于,不大于,不超过,不会超过,不高于,不多于,"
        "至多,至多为,最多,最多为,最多是,最多有",
    }.items()
    for phrase in phrases.split(",")
}
RELATIONS_AFTER_VERB = {"over": ">", "beyond": ">", "under": "<"}
LASTING = frozenset({"stays", "remains", "grows", "goes", "gets"})
COPULAS = frozenset({"is", "为", "是"})
ABBREVIATIONS = frozenset({"e.g", "i.e", "vs", "etc", "cf", "approx", "eq", "fig", "resp", "sec", "incl"})
FILLERS = frozenset({"any", "all", "every", "only", "that", "and", "it", "is", "为", "是", "取", "仅", "任意", "所有"})

_COUNTS = "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
COUNTS = {word: count for count, word in enumerate(_COUNTS.split(), 2)} | {"twenty": 20, "thirty": 30, "sixty": 60}
NUMBERED = frozenset({"step", "stage", "phase", "case", "rule", "section", "example", "part", "步骤", "阶段"})
OPERATOR_WORDS = frozenset(
    {"times", "plus", "minus", "over", "divided", "multiplied", "mod", "modulo", "div", "xor", "choose", "x"}
    | {"乘", "乘以", "除以", "加", "加上", "减", "减去", "模"}
)
GOES_ON = regex(r"(?i)(?:squared|cubed|aligned|padded|rounded|capped|clamped)$|的[平立]方|.{0,3}(?:对齐|取整)")
ROUNDED = regex(
    r"(?i)[\s,，(（]*(?:round(?:ed|ing) (?P<way>up|down)\b(?!\s+to(?! (?:a|an|the \w+) (?:whole|integer)))"
    r"|再?向?(?P<向>[上下])取整(?![到至为]))"
)
ROUNDED_UP = r"round(?:ed|ing|s)? up|ceil(?:ing)?|向?上取整"
ROUNDED_SOMEHOW = regex(
    r"(?i)[\s,，(（]*(?:(?:rounded|aligned|padded) (?:up|down|to)\b|再?(?:向[上下]|按.{1,12})(?:取整|对齐)|四舍五入)"
)
UP_TO = frozenset({"to", "up to", "through", "至", "到"})
RANGE_WORDS = UP_TO | {"or", "vs", "或", "或者"}
RANGE = regex(r"(\d+(?:\.\d+)?) ?[-–] ?(\d+(?:\.\d+)?)(?: ?[^\d\s+*/×-]+)?")
COMPARATIVE = regex(
    r"(?i)(?:times|more|less|fewer|larger|smaller|higher|lower|faster|slower|longer|shorter|bigger|above|below)$"
    r"|的\s*倍"
)
SCALE_WORD = regex(
    r"(?i)(?:thousand|\w+illion|percent|dozen|day|week|month|year|min|minute|hour|kilo\w+|milli\w+)s?$"
    r"|[百千万亿兆天周月年成折分]"
)
SYMBOL = regex(r"[A-Z][A-Za-z]?|[a-z]{1,2}[A-Z]\w*|\w*[_\d]\w*|[cdkm]m|[km]g", re.ASCII)
NEGATION = regex(r"(?i)\b(?:not|no|never|fails?)\b|n't|[不非未没]")
QUALIFIER = regex(r"(?i)(?:\b(?:max|maximum|min|minimum|average|mean|old|per-\w+)\s+|最[大小]的?|平均|[旧原]的?\s?)$")
UNSTATED_CASE = regex(
    r"(?i)\bin (?:that|this|which) (?:case|regime)\b|此时|这时|[这该此]种?情况下"
    r"|\b(?:scenario|regime) [A-Z\d](?:(?:/| or | and )[A-Z\d])* ?[,:]"
    r"|场景 ?[A-Z\d](?: ?[/、和或] ?[A-Z\d])* ?[下中:，]"
)
THAT_CASE = regex(r"(?i)in th(?:at|is) (?:case|regime)\b|此时|这时|[这该此]种?情况下")
SENTENCE_OPENERS = frozenset({"In", "The", "For", "We", "This", "Also", "With", "At", "When", "If", "It"})
ANNOUNCES_TEST = regex(r"(?i)|.{0,6}满足(?:[以如]?下\w{0,3})?|the following(?: conditions?)? holds?")
ASSUMES = frozenset({"assume", "assuming", "suppose", "假设"})
CONCEDES = regex(r"(?i)\W*(?:although|though|even though|虽然|尽管)")
IDLE_CONDITION = regex(
    r"(?i) ?(?:(?:otherwise (?:stated|noted|specified)|(?:stated|noted) otherwise|any,)|另有|[无未]特[别殊]说明)"
)
INTRODUCES_HELPER = regex(r"(?i)(?:\bwhere|\bwith|\bhere|其中|式中|这里)\W*$")
SCENARIO_LABEL = regex(
    r"(?i)(?:(?:scenario|case|regime|route|condition)\b|场景|情[况形]|条件|分支)[^:=<>≤≥]{0,30}:\W*$"
)
TYPE_WORD = regex(r"(?:u?int\d*(?:_t)?|size_t|long|unsigned|float|double|auto|const|var|export)$")
