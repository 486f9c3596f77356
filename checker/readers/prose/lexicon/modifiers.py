"""Words that deny or change a statement, such as "not", "half of" or "at most".

They are looked for where the list in `harmless` does not apply: before a name, beyond a comma or a verb, and inside
brackets.
"""

import re

from checker.readers.prose.patterns import regex


def _before(english: str, chinese: str) -> re.Pattern[str]:
    """For `search` in the text before a chain."""
    return regex(rf"(?:(?:{english})(?:\s+the)?(?!\w)|{chinese})[\s*_(]*$", re.IGNORECASE)


def _after(english: str, chinese: str) -> re.Pattern[str]:
    """For `match` in the text after a chain."""
    return regex(rf"[\s,，(（]*(?:(?:{english})\b|{chinese})", re.IGNORECASE)


DENIAL = _before(
    r"(?:\b(?:not|never|instead of|rather than|no longer)|n't)"
    r"(?: (?:always|have|get|give|see|reach|use|set|write|mean|imply|follow|true|the case|hold|assume|that))*"
    r"|(?:not|n't|\bno) (?:guarantee[ds]?|ensures?|promises?)(?: that)?"
    r"|\b(?:false|wrong|a mistake) (?:that|to \w+)",
    "不是|而非|并非|不满足|(?:不[能再会要]|不一定|未必|不可能|不应该?)(?:认为|写成|出现|[用取是有为])?"
    "|(?:不能?|无法)(?:保证|确保)",
)
DENIED_SENTENCE = regex(r"(?i)\b(?:not (?:true|the case)|false) that\b|^\W*(?:并非|并不是)")
DENIED_LIST = regex(
    r"(?i)(?:(?:never|not|n't|no longer) (?:holds?|true)|(?:is|are) (?:wrong|false)|不成立|是错误?的)[:：]\s*$"
)
MULTIPLIER = _before(
    r"\b(?:twice|thrice|half|(?:double|triple) the|(?:change|difference|increase|decrease|error) in"
    r"|extra|additional|surplus|excess|spare|remaining|leftover|unused|wasted|missing"
    r"|(?:half|third|quarter|square|root|inverse|fraction|log|logarithm|reciprocal) of"
    r"|(?:sum|product|ratio|difference) (?:of|between) (?:the )?\S+ (?:and|to)|log(?:2|10)|sqrt)"
    r"|\bin (?:thousands|millions),|\\(?:Delta|partial|sum|prod|log|ln)(?:[_^](?:\w|\{[^{}]*\}))*",
    r"(?:[两二三四几\d] ?倍|一半|分之.)的?|以(?:比特|[千万亿])计[,，]"
    r"|(?:多出|增加|减少|节省)的|(?:额外|剩余|多余|剩下|浪费)的?",
)
# The prepositions before a setting that point to other values than its own.
AWAY_FROM = _before(
    r"\b(?:above|below|beyond|past|over|under|until|till|once|as soon as|before|after|near|around|about|towards?|than"
    r"|outside|except|besides|excluding|without|(?:apart|away) from|(?:close|down) to|between|not (?:at|for|when|with)"
    r"|(?:multiple|power|divisor|minimum|maximum)s? of)",
    "除了?|直到|接近|超过|超出|不到|达到|不足",
)
REJECTION = _after(
    r"(?:which )?(?:is|was|would be) (?:\w+ly )?(?:wrong|false|incorrect|untrue|a bug|a mistake|obsolete|outdated"
    r"|impossible|violated|too \w+|(?:not|never|no longer) (?:true|right|correct|valid|the case|met|satisfied))"
    r"|(?:does not|doesn't|cannot|never|no longer|need not|may not) (?:always )?(?:holds?|apply|applies|happens?)"
    r"|(?:does not|doesn't|will not|won't) (?:fit|work)|overflows"
    r"|fails|(?:cannot|can never|never|does not) (?:occurs?|arises?)|is (?:never|not) (?:reached|seen|enough)",
    r"[并就则]?不(?:再|一定|总是)?(?:成立|正确|满足|适用)|是?(?:错误?的|不对的?|有误)(?![\u4e00-\u9fff])"
    r"|[就则]?(?:会(?:导致)?(?:溢出|越界|出错)|放不下)",
)
ADJUSTMENT = _after(
    r"plus|minus|less(?! than)|times (?:two|three|four|the|as|that|an?|\d+)|give or take|(?:divided|multiplied) by"
    r"|halved|doubled|capped|clamped|in thousands|in [mb]illions|(?:worst|best)[ -]case|on average|with [\d.]+% \w+"
    r"|(?:is )?(?:only |just )?(?:an? |the )?(?:upper|lower) (?:bound|limit)"
    r"|(?:and |but |with a )?(?:at (?:least|most)|(?:no|not|never) (?:\w+ than|above|below)|(?:min|max)imum of) \d+"
    r"|(?:and|but) [<>≤≥]=? ?\w+|or \d+ (?:if|when|for|with|without)",
    r"[且但并]*(?:不[超小大少低][过于]|至少|至多|最[少多小大])[为取是]? ?\d+|(?:再|另|还要|然后|外)[加减乘除]"
    r"|[且但] ?[<>≤≥]=? ?\w+|加上|减去|[乘除]以"
    r"|最[坏好]情况|单位:? ?[百千万亿]+个?(?=[)）])|(?:平均|[上下][限界])值?(?=[)）])",
)
# What makes a setting the start of a range: "N = 64 and anything larger", "when N = 64 is exceeded".
EXTENSION = _after(
    r"(?:\w+ )?(?:and|or) (?:(?:for|at|all|any|every|anything|everything|its) )*"
    r"(?:(?:larg|small|great|high|low|long|short|bigg)er|more|less|above|below|beyond|others?|similar|multiples|so on)"
    r"|(?:and|or) from (?:there|then) on|(?:\w+ )?(?:as|is) (?:an?|the) (?:minimum|maximum|smallest|largest|floor|cap)"
    r"|(?:is|has been|gets) (?:exceeded|reached|passed|crossed|doubled|halved)|etc",
    r"[及或]其|等等|(?:→|->) ?\d+ ?(?=gives|yields|makes|时|后)",
)
# What changes a figure from anywhere in the rest of its clause, or from a bracket after it.
LATE_CHANGE = regex(
    r"(?i)\b(?:or (?:more|less|fewer)(?! \w)|not (?:counting|including)|excluding|twice over)\b|[(（]without\b"
    r"|[(（](?:[×x*] ?\d+|(?:thousand|[mb]illion)s?|[百千万亿]+.?)[)）]|不(?:[含计]|包[含括])|^['’]\d"
)
# What follows a figure that is only a part of the value, or the value before a change.
FURTHER_PART = regex(
    r"(?i)(?: [a-z]+){1,3}? (\+ ?\d+|and (?:an?|one|two|\d+) (?:partial|tail|more|extra|last|final|short\w*|small\w*))"
    r"| [a-z]+ (?P<counted>[a-z]+s) and \d+ [a-z]+ (?P=counted)\b"
    r"| ?[个块条行列](?: [a-z]+ )?[\u4e00-\u9fff]{0,3}? ?((?:\+|加上?) ?[\d一两]+|[和与][ \d一两]+个[尾残])"
    r"| ?((?:→|->) ?\d[\d,.]*(?: ?[A-Za-z]{1,3}(?:/s)?)?)(?:[,.;，。；)]|\s*$)"
)
# What follows a result that counts smaller shapes: "16×16 = 4 个 8×8".
PARTS = regex(r" ?(?:[个块组份条] ?|[a-z]+s of )\d+ ?[×x*] ?\d")
# A remark inside a formula that is a step of it, so may not be stepped over.
REMARK_CALCULATES = regex(r"(?i)^(?:[×*+]|plus|minus|less|[另再外]?[加减][上去]?) ?\d|[^\W\d] \+ \d+$")
# A multiple that closes the sentence, after other words and a comma.
LATE_MULTIPLE = regex(
    r"(?i)[^.;。；=≈<>≤≥]*?[,，] ?((?:twice|\w+ times)(?: over)?|doubled|halved|再?翻倍)(?:[.;。；]|$)"
)
# What a preposition after a value may not take.
EXTREME = regex(
    r"(?i)\s*(?:the |its |a )?(?:worst|best|average|peak|most|least|maximum|minimum|excess|addition|top|power|nearest"
    r"|hundred|thousand|million)\b"
)
