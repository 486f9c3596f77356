"""State a change between two figures as a sum: "840 ms → 630 ms (−25%)", "从 840 ms 降至 630 ms，降低 25%".

People measure a change in several ways, so each way that the words allow is tried. "25% faster" may be the time saved
or the speed gained, and "+9%" between two percentages may be their difference.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from math import isclose
from typing import NamedTuple

from checker.notation.latex import EDGE
from checker.notation.plain import Plain, make_plain
from checker.notation.units import SECONDS
from checker.readers.prose.arithmetic.calculations import DIFFERENCE, FALL, RATIO, RISE, ROUNDED_FIGURES, Calculation
from checker.readers.prose.arithmetic.figures import BILLION, FIGURE, Figure, figure_of
from checker.readers.prose.arithmetic.labels import is_rate, seconds_in
from checker.readers.prose.patterns import regex
from checker.readers.prose.scanning.masking import CLOSE, OPEN
from checker.readers.prose.statement import Statement
from checker.terms.location import Location

_ARROW = r"→|-+>|=>|⇒|⟶|➔|➡️?|\\(?:to|rightarrow)\b"
MAY_HOLD_CHANGE = regex(rf"(?is)\d.{{0,40}}?(?:{_ARROW}|&gt;|&rarr;|\bto\b|\bvs\b|[至到为]).{{0,20}}?\d")
_LABEL = r"(?:/? ?(?:[A-Za-z][A-Za-z/-]*|[\u4e00-\u9fff]{1,2}) ?){0,2}?(?: ?[(（][^()（）]{1,30}[)）])?"
_JOINT = regex(
    rf"\s*{_LABEL}\s*(?:(?P<arrow>{_ARROW})|(?P<versus>vs\.?|versus)|(?:down |up )?to(?: (?:just|only|about))?"
    r"|[\u4e00-\u9fff]{0,4}[至到为]了?)\s*"
)
_FROM = regex(r"(?i)(?:\bfrom(?: about)?|[从由](?:[\u4e00-\u9fff\w ]{0,12}的)?)\s*$")
_SMALLER = (
    r"down|reduc\w+|decreas\w+|drop\w*|cuts?|sav\w+|less|fewer|lower|smaller|shorter|fell|falls?|shr[aiu]nks?"
    r"|降低|下降|减少|减小|缩短|缩减|缩小|节省|节约|降幅|压缩|↓|降|省|少"
)
_LARGER = (
    r"up|increas\w+|more|higher|larger|bigger|longer|growth|gr[eo]ws?|rise|rose|增加|增长|增大|上升|上涨|增幅|涨幅|↑"
)
_BETTER = (
    r"faster|slower|regression|speed-?ups?|slow-?down|improve\w*|better|worse|gains?|boost\w*"
    r"|提升|提高|加速比?|提速|加快|改善|优化|快|慢"
)
_WORSE = regex("(?i)slow|worse|regress|慢")
_WAY = rf"(?:(?P<smaller>{_SMALLER})|(?P<larger>{_LARGER})|(?P<better>{_BETTER}))"
_WAYS = regex(rf"(?i)(?<![A-Za-z]){_WAY}(?![A-Za-z])")
_VERB = regex(rf"(?i)\b{_WAY} from\s*$")
_FILLER = (
    r"an?|about|around|roughly|approx\w*\.?|nearly|almost|or|i\.e\.|that is|which is|for|by|of|is|it"
    r"|即|这|约|了|近|达|到|为|幅度|大约|相当于|整体|相对|性能|速度|耗时|时间|延迟|时延|吞吐量?|显存|内存"
)
_WORDS = rf"(?:(?:{_FILLER}|{_SMALLER}|{_LARGER}|{_BETTER})\s*)*"
_BEFORE_CHANGE = regex(rf"(?i)\s*{_LABEL}\s*[(（,，:;—=]\s*(?P<words>{_WORDS})(?:(?<=[a-z比])[ *]*[=:：] *)?")
_POINTS = r"(?:percentage |percent )?points?\b|pp\b|p\.p\.|pts?\b|个?百分点|个点"
_AFTER_CHANGE = regex(rf"(?i) *(?P<points>{_POINTS})? *(?:的 *)?(?:{_WAY}(?![A-Za-z]))?")
_CLOSES = regex(r" *(?:$|\n|[^\w\s(（+*/×~–=-]|(?:in|on|at|with|for|and(?! *$)|while|than|vs|over)\b)")
_LEADS_TO_PAIR = regex(r"(?i)\s*[(（,，:]?\s*(?:from|[从由])?\s*")
_CHANGE_LEAD = regex(rf"(?i)(?<![A-Za-z]){_WAY}(?: [a-z]+){{0,3}}?\s*(?:by|of|了|约|达)*\s*$")
# What is turned up or down to get the change, and is not what changed.
_SETTING = regex(
    r"(?i)(?:batch|bs\b|thread|worker|gpu|core|node|card|rank|replica|shard|concurren|parallel|block|tile|chunk|length"
    r"|context|seq|version|scal|precision|layer|step|\b[tpde]p\b|线程|并发|卡|核|节点|批|长度|版本|分块|扩展)[^,，;；。]{0,24}$"
)
_TUNED = regex(
    r"(?i)(?:learning rate|\blr|dropout|temperature|threshold|decay|alpha|top.?[pk]|学习率|阈值|温度)[^,，;；。]{0,12}$"
)
_PRODUCT = regex(r"(?:\b[A-Z][A-Za-z]*[A-Z][A-Za-z]*|(?i:python|torch|go|rust|java|node|gcc|clang|linux)) ?$")
_LAYOUT = regex(f"[ {OPEN}{CLOSE}{EDGE}]{{2,}}|[{OPEN}{CLOSE}{EDGE}]")
_WORD = regex(r"[^\W\d]+")
_RANGE_SIGNS = ("-", "–", "~", "～")
_CLOSE = 0.25  # a way of measuring that comes so close is the one that was meant
_UNKNOWN_UNIT = regex("[A-Z]{1,2}")
_SETTINGS = "the two figures may be settings, and the change their effect"
_MANY_TIMES = 10
_MAX_GAP = 60  # characters


class _Change(NamedTuple):
    """`way` is "smaller", "larger", "better" or empty, and `word` says it."""

    figure: Figure
    way: str
    in_points: bool
    is_closed: bool
    word: str


def changes(cleaned: str, locate: Callable[[int, int], Location]) -> Iterator[Statement]:
    plain = make_plain(cleaned) if "\\" in cleaned else Plain(cleaned, range(len(cleaned)), range(1, len(cleaned) + 1))
    plain = plain.replace(_LAYOUT, lambda it: " " if it[0].strip(EDGE) else "")
    text = plain.text
    found = list(FIGURE.finditer(text))
    figures = [figure_of(it, lambda start, end: locate(plain.starts[start], plain.ends[end - 1])) for it in found]
    # A word after a figure is only a part of it if it is a unit.
    spans = [(it.start(), it.start() + len(figure.text)) for it, figure in zip(found, figures, strict=True)]
    gaps = [text[end:start] for (_, end), (start, _) in zip([(0, 0), *spans], [*spans, (len(text), 0)], strict=True)]
    joints = [_JOINT.fullmatch(gap) if len(gap) < _MAX_GAP else None for gap in gaps]
    places = [at for at in range(1, len(found)) if _joins(joints[at], gaps[at - 1])]
    taken = -1
    for at in places:
        if at > 1 and (earlier := joints[at - 1]) and earlier["arrow"]:
            continue
        change = _following(figures[at + 1], *gaps[at + 1 : at + 3]) if at + 1 < len(found) else None
        if change and at + 2 not in places:
            taken = at + 1
        elif at > 1 and taken != at - 2 and at - 2 not in places:
            change = _leading(figures[at - 2], *gaps[at - 2 : at])
        else:
            change = None
        joint, before = joints[at], text[max(0, spans[at - 1][0] - _MAX_GAP) : spans[at - 1][0]]
        first, last = (at - 1, at + 1) if taken > at else (at - 2, at)
        is_count = not (figures[at].unit or figures[at].mark)
        if is_count and joint and joint["arrow"] and _are_unlike(gaps[at][: joint.start("arrow")], gaps[at + 1]):
            continue
        if change and joint and not any(gap in _RANGE_SIGNS for gap in gaps[first : last + 2]):
            yield from _stated(figures[at - 1], figures[at], change, before, is_ordered=not joint["versus"])


def _are_unlike(old: str, new: str) -> bool:
    """Whether the words after two figures name different things, as in `128K词表 → 5个token`."""
    one, other = (found[0] if (found := _WORD.match(text.strip())) else "" for text in (old, new))
    return bool(one and other) and not (one.isascii() and other.isascii()) and one[0] != other[0]


def _joins(joint: re.Match[str] | None, before: str) -> bool:
    return bool(joint and (joint["arrow"] or joint["versus"] or _FROM.search(before[-_MAX_GAP:])))


def _following(figure: Figure, before: str, after: str) -> _Change | None:
    lead = _BEFORE_CHANGE.fullmatch(before) if len(before) < _MAX_GAP and "\n\n" not in before else None
    tail = _AFTER_CHANGE.match(after)
    if not (lead and tail):
        return None
    said = tail if _way(tail) else _WAYS.search(lead["words"])
    way = _way(said) or "better" * ("by" in lead["words"].split())
    return _Change(figure, way, bool(tail["points"]), bool(_CLOSES.match(after, tail.end())), _word(said))


def _leading(figure: Figure, before: str, after: str) -> _Change | None:
    """As in "1.3× faster (840 ms → 630 ms)" and "fell by 25%, from 840 ms to 630 ms"."""
    tail = _AFTER_CHANGE.match(after)
    if not (tail and figure.mark and "\n" not in after and _LEADS_TO_PAIR.fullmatch(after, tail.end())):
        return None
    said = tail if _way(tail) else _CHANGE_LEAD.search(before[-_MAX_GAP:])
    way = _way(said)
    return _Change(figure, way, bool(tail["points"]), is_closed=True, word=_word(said)) if way or figure.sign else None


def _word(found: re.Match[str] | None) -> str:
    return found[_way(found)] if found and _way(found) else ""


def _way(found: re.Match[str] | None) -> str:
    return next((way for way in ("smaller", "larger", "better") if found and found[way]), "")


def _stated(old: Figure, new: Figure, change: _Change, before: str, *, is_ordered: bool) -> Iterator[Statement]:
    if any(it.unit and not any(it.unit.dimension) for it in (old, new)):
        old, new = (replace(it, unit=BILLION) if it.text.endswith("B") and it.scale == 1 else it for it in (old, new))
    elif not (old.unit or old.mark):
        is_setting = re.search(r"\w ?= ?$", before) and new.number > _MANY_TIMES * old.number
        if (old.label or is_setting) and (new.unit or new.mark):
            return  # `phase 2 merge → 92%`, `width = 1 → 160 KB`
        old = replace(old, unit=new.unit, mark=new.mark)
    elif not (new.unit or new.mark):
        new = replace(new, unit=old.unit, mark=old.mark)
    spans = {seconds_in(it.label) for it in (old, new)} - {None}
    if len(spans) > 1 or (spans and any(it.unit for it in (old, new))):
        return
    are_unknown_units = old.label != new.label and old.label.isupper() and new.label.isupper()  # `10 GF → 5 TF`
    # In `431 ms → 0.4W` and `6E → 9 bytes`, only one of the letters is known as a unit.
    are_unknown_units |= any(_UNKNOWN_UNIT.fullmatch(it.label) for it in (old, new)) and bool(new.unit)
    if (
        re.search("[A-Za-z]-$", before)
        or old.value == new.value
        or old.kind != new.kind
        or are_unknown_units
        or old.value <= 0
        or new.value <= 0
    ):
        return
    figure, has_risen = change.figure, new.value > old.value
    if not is_ordered and change.way in ("smaller", "larger") and (new.value > old.value) != (change.way == "larger"):
        old, new = new, old
    ways = _ways(old, new, change) + ([] if is_ordered else _ways(new, old, change))
    if not ways:
        return
    fitting = (it for it in ways if it.explains(figure) or it.in_binary().explains(figure.in_binary()))
    likely = min(fitting, key=lambda it: abs(abs(it.value or 0) - abs(figure.value)), default=None)
    caveat = ROUNDED_FIGURES if likely else _doubt(old, new, change, before)
    close = [it for it in ways if it.is_near(figure, _CLOSE)]
    doubt = min(it.doubt(figure) for it in ways) or max((it.doubt(figure) for it in close), default="")
    if figure.sign and is_ordered and (figure.sign == "+") != (new.value > old.value) and figure.mark != "x":
        # A shorter time is often written as a gain, and a bare figure may be one.
        is_time = old.unit.dimension == SECONDS if old.unit else not (old.mark or new.label or has_risen)
        caveat = "its sign may say what is better" if likely and is_time else _doubt(old, new, change, before)
        likely, ways = None, [ways[0]._replace(is_unsigned=False)]
        doubt = (doubt if is_time else "") or ways[0].doubt(figure)
    stated = (likely or ways[0]).stating(figure, f"it is the change from {old.text} to {new.text}", caveat)
    # Only between two percentages is a difference plainly what a `%` means.
    is_in_points = likely and likely.formula is DIFFERENCE and figure.mark == "%" != old.mark and not change.in_points
    stated = replace(stated, doubt=doubt, unclear="%" if is_in_points else "")
    if not change.way and (verb := _VERB.search(before)):
        change = change._replace(way=_way(verb), word=_word(verb))
    yield replace(stated, unclear=change.word) if is_ordered and _is_backwards(old, new, change) else stated


def _is_backwards(old: Figure, new: Figure, change: _Change) -> bool:
    """Whether the words go one way and the figures the other. They may then be about another thing."""
    has_risen = new.value > old.value
    if change.way != "better":
        return change.way == ("smaller" if has_risen else "larger")
    is_time = bool(old.unit and old.unit.dimension == SECONDS)
    is_speed = bool(old.unit and old.unit.dimension.seconds < 0) or is_rate(new.label) or "/" in new.label
    is_worse = bool(_WORSE.match(change.word))
    return bool(change.word) and (is_time or is_speed) and (has_risen == is_time) != is_worse


def _ways(old: Figure, new: Figure, change: _Change) -> list[Calculation]:
    """The calculations that the change may be, the likeliest first."""
    figure, has_risen = change.figure, new.value > old.value
    low, high = (old, new) if has_risen else (new, old)
    difference = Calculation(DIFFERENCE, (new, old) if figure.sign else (high, low), is_unsigned=True)
    if change.in_points:
        are_shares = not (old.mark or old.unit) and high.value <= 1
        return [difference._replace(is_bare=True, factor=it) for it in ((100, 1) if are_shares else (1,))]
    if figure.mark == "x":
        ways = [Calculation(RATIO, (high, low), is_unsigned=True), Calculation(RATIO, (low, high))]
        # 提升 2 倍 may mean twice as much, or three times.
        return ways + [Calculation(RISE, (high, low))] * ("倍" in figure.text or bool(figure.sign))
    if figure.mark != "%":
        is_alike = (figure.unit and figure.unit.dimension) == (old.unit and old.unit.dimension)
        if not (figure.sign or change.way) or (figure.unit and not is_alike) or figure.label not in ("", new.label):
            return []
        return [difference._replace(is_bare=not figure.unit)] if is_alike or old.unit == new.unit else []
    ways = [Calculation(RISE if has_risen or figure.sign else FALL, (new, old), is_unsigned=True)]
    says_fall = figure.sign == "-" or change.way == "smaller"
    says_rise = figure.sign == "+" or change.way == "larger"
    if change.way == "better" or not (says_rise if has_risen else says_fall):
        ways.append(Calculation(FALL if has_risen else RISE, (old, new), is_unsigned=True))
    if not (says_fall or says_rise or change.way):
        ways.append(Calculation(RATIO, (new, old)))
    # Scores may be percentages that lack their sign.
    are_scores = not (old.unit or old.mark or new.label) and high.value <= 100 and "." in old.digits + new.digits
    return ways + [difference] * bool(old.mark) + [difference._replace(is_bare=True)] * are_scores


def _are_names(old: Figure, new: Figure, change: Figure, before: str) -> bool:
    """Whether two bare numbers may measure nothing. A change that is far from theirs suggests so too."""
    numbers = (old.number, new.number)
    are_years = all(it.text.isdigit() and 1950 < it.number < 2050 for it in (old, new))
    are_versions = _PRODUCT.search(before) and all(re.fullmatch(r"\d\d?\.\d\d?", it.text) for it in (old, new))
    are_sizes = all(it in (1, 2, 4, 8, 16, 32, 64, 128) for it in numbers)
    is_far = change.mark == "%" and not 0.2 < abs(change.value) / (abs(new.value / old.value - 1) or 1e-9) < 5
    return bool(are_years or are_versions or are_sizes or is_far or _TUNED.search(before))


def _doubt(old: Figure, new: Figure, change: _Change, before: str) -> str:
    """Why a change that does not follow from the two figures may still be right."""
    figure = change.figure
    if not change.is_closed or not (figure.sign or change.way or figure.mark == "x" or change.in_points):
        return "it may be a change in something else"
    are_counts = not old.mark and "." not in old.digits + new.digits and (old.label or new.label)
    if (change.in_points and are_counts) or _UNKNOWN_UNIT.fullmatch(new.label):
        return _SETTINGS
    is_timed = bool(old.unit and old.unit.dimension.seconds) or "/" in old.label + new.label
    is_measured = is_timed or old.mark or any("." in it.digits for it in (old, new))
    is_about_speed = change.way == "better" and not is_measured and (bool(old.unit) or max(old.value, new.value) <= 64)
    is_counted = not is_measured and not (old.unit and any(old.unit.dimension))
    is_about_speed = is_about_speed and not re.search(r"(?i)(?:reduced|dropped|fell|shrank) from\s*$", before)
    is_about_speed = is_about_speed or (change.way == "better" and old.text.lower().endswith("hz"))
    if is_about_speed or (is_counted and any(map(_SETTING.search, (before, old.label, new.label)))):
        return _SETTINGS
    if not (old.unit or old.mark or new.label) and _are_names(old, new, figure, before):
        return "the two figures may be settings, versions or years"
    if old.mark == "%" and max(old.value, new.value) < 1:
        rests = [replace(it, digits=f"{100 - it.number:.{len(it.digits)}f}") for it in (old, new)]
        if any(it.is_near(figure, 0.05) for it in _ways(rests[0], rests[1], change._replace(way="better"))):
            return "it may be the change in what is left to 100%"
    factor = max(old.value / new.value, new.value / old.value)
    if figure.mark == "x" and re.fullmatch("[1-9]0+", figure.digits) and isclose(factor, figure.number, rel_tol=0.15):
        return "it may be a round estimate"
    if figure.mark == "x" and re.fullmatch("100+", figure.digits) and 1 < factor / figure.number < 2:
        return "it may give only an order of magnitude"
    changed = abs(new.value / old.value - 1) * 100
    reach = 1.5 if figure.sign else 5  # percentage points
    if figure.mark == "%" and figure.number % 10 == 0 and 0.5 < changed - abs(figure.number) < reach:
        return "it may be a round estimate"
    if not figure.sign and any(Calculation(it, (new, old)).explains(figure) for it in (RATIO, RISE)):
        return "it may be the new figure as a part of the old"
    return ""
