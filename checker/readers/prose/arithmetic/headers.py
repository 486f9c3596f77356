"""The English and Chinese words by which a table's headers and labels say how its cells are calculated."""

import re

from checker.readers.prose.patterns import regex


def _words(english: str, chinese: str) -> re.Pattern[str]:
    return regex(rf"(?<![A-Za-z])(?:{english})(?![A-Za-z])|{chinese}", re.IGNORECASE)


RATIOS = _words(
    r"ratios?|speed[- _]?ups?|slow[- ]?downs?|rel(?:ative)?|normali[sz]ed|factor|compression|scaling|multiplier"
    r"|acceleration",
    r"(?<!对)比(?![较特])|倍|加速|相对",
)
CHANGES = _words(
    r"changes?|diff(?:erences?)?|deltas?|improve\w*|gains?|reduc(?:tion|ed)|sav(?:ings?|ed)|overhead|increase|decrease"
    r"|growth|drop|boost|faster|slower|vs|versus|gap|error|regression|uplift",
    r"[Δ∆△差]|对比|提[升高速]|降[低幅]|下降|减少|增[加长幅量益]|变化|收益|节[省约]|改[善进]|优化幅度|涨幅|开销",
)
UNDIRECTED = _words(r"diff(?:erences?)?|gap|error", "差")  # changes that may be given as magnitudes
SHARES = _words(
    r"shares?|percent(?:age)?|pct|fraction|proportion|portion|efficiency|utili[sz]ation"
    r"|(?:hit|miss|success|pass|failure|acceptance) rate",
    r"^\W*%|% of|占|比[例重]|份额|百分比|(?<![频速功概])率",
)
# Headers that plainly name a calculation. The others above may as well name a measurement.
CALCULATED = _words(
    r"ratios?|speed[- _]?ups?|slow[- ]?downs?|changes?|diff(?:erences?)?(?!_)|deltas?|improve\w*|gains?"
    r"|reduc(?:tion|ed)|sav(?:ings?|ed)|increase|decrease|faster|slower|vs|versus|shares?|percent(?:age)?|relative",
    r"加速|倍|占|比[值例]|相对|[Δ∆△]|差[值异距]|提[升高速]|降[低幅]|下降|减少|增[加长幅益]|收益|变化|节省|%",
)
MEAN = _words(
    r"(?:geo-?)?means?|gmean|geomean|averages?|avg|median|overall|std(?:dev)?|^(?:max|min)$",
    "平均|均值|中位|总体|整体",
)
COUNTED = _words(r"\w{2,}s|[nkp]|count|batch|size", "数|量")
BASELINE = _words(r"base(?:line)?|reference|original|naive", "基[线准]|原始")
TOTAL = regex(
    r"(?i)\W*(?:(?:grand |overall )?totals?\b|sum\b(?!\()|in total\b|[合总共]计|总[和共量数额]|总(?!线|体|结|览|是))"
    r"|[^\W\d][\w ]{0,20}(?:(?<!sub)(?<!sub )(?<!of )\btotal|[合总]计)\W*$"
)
# A total that says nothing more, except perhaps its unit.
PLAIN_TOTAL = regex(
    r"(?i)\W*(?:(?:grand )?totals?|sum|in total|[合总共]计|总[和共量数额]?)\W*(?:[(（][a-zμµ%秒]{1,5}[)）])?"
)
QUALIFIES_TOTAL = _words(
    r"excl(?:uding)?|except|without|less|minus|plus|thousands?|[mb]illions?",
    r"不[含计包]|除.*外|[(（][千万亿]|[×x] ?\d",
)
SUBTOTAL = _words(r"sub[- ]?totals?", "小计")
# Parts that do not add up.
RATE = _words(
    r"rates?|throughput|bandwidth|bw|speed\w*|[tqrf]ps|iops|[tgp]flops|flops/s|[tg]ops|mfu|peak|max\w*|min|minimum"
    r"|p\d\d+|mean|avg|average|median|ratio|accuracy|acc|precision|recall|f1|score|coverage|efficiency|util\w*|per"
    r"|each|unique|distinct|unit|price|frequency|intensity|loss|ppl|rank|year|version|id|no|change|improvement|reduction|savings?",
    r"/ ?(?:s|sec|h|秒)\b|[率速峰]|吞吐|带宽|最[大小高低]|平均|均值|倍|精度|得分|分数|每|单[价个次层]"
    r"|[序编]号|^#$|去重|提升|强度",
)
PARTIAL = _words(
    r"top[- ]?(?:\d+|[nk]|three|five|ten)|(?:\d+|two|three|four|five|ten) (?:\w+est|most)|(?:slow|larg|bigg|hott)est"
    r"|of which|excerpt|selected|partial|main|major|among|including|incl|not (?:shown|listed)|omitted|some of",
    r"其中|前 ?[\d三五十]+|主要|部分(?:列|数据|结果|算子)|节选|未列|省略|最[大慢高耗]\w{0,2}的",
)
PART_OF_ROW = _words(
    r"of which|among|including|incl|not (?:shown|listed)|omitted|top[- ]?\d+|(?:slow|larg|bigg|hott)est",
    r"其中|未列|省略|前 ?\d",
)
OVERLAP = _words(
    r"overlap\w*|more than one|not (?:mutually )?exclusive|(?:not|n't) (?:add|sum)"
    r"|concurrently|(?:in |(?<=\())parallel|pipelined",
    "重叠|交叠|多选|并行执行|掩盖",
)
