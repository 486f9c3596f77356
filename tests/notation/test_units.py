from fractions import Fraction

import pytest

from checker.notation.dimensions import DimensionError, Measure, infer
from checker.notation.parser import parse_text
from checker.notation.units import base_unit, parse_unit


@pytest.mark.parametrize(
    ("spelling", "scale", "base"),
    [
        ("bit", "1/8", "B"),
        ("KiB", "1024", "B"),
        ("kB", "1000", "B"),
        ("字节", "1", "B"),
        ("µs", "1e-6", "s"),
        ("μs", "1e-6", "s"),
        ("GHz", "1e9", "1/s"),
        ("Gbps", "125e6", "B/s"),
        ("Gb/s", "125e6", "B/s"),
        ("TFLOPS", "1e12", "FLOP/s"),
        ("TFLOPS/s", "1e12", "FLOP/s"),
        ("GFLOPs", "1e9", "FLOP"),
        ("FLOP/B", "1", "FLOP/B"),
        ("B*s", "1", "B·s"),
        ("1/ms", "1000", "1/s"),
    ],
)
def test_spellings(spelling, scale, base):
    unit = parse_unit(spelling)
    assert (unit.scale, base_unit(unit.dimension).spelling) == (Fraction(scale), base)


@pytest.mark.parametrize("spelling", ["", "furlong", "B/", "/s", "B s", "mib"])
def test_what_is_no_unit(spelling):
    assert parse_unit(spelling) is None


def dimension_of(text, vocabulary):
    measure = infer(parse_text(text, vocabulary), lambda name: Measure())
    return base_unit(measure.dimension).spelling


@pytest.mark.parametrize(
    ("text", "base"),
    [
        ("4 KiB / 2 GB/s + t_load", "s"),
        ("M * N + 4 KiB", "B"),
        ("max(0, t_load)", "s"),
        ("0 if M > 3 else t_load", "s"),
        ("sqrt(t_load * t_load)", "s"),
        ("t_load^-1 + 2 GHz", "1/s"),
        ("log2(4 KiB)", ""),
        ("ceil(M * 4 KiB / 4096) * t_load + t_load", "s"),
        ("sum(t_load / 2^i, i, 1, N)", "s"),
    ],
)
def test_dimensions_that_agree(vocabulary, text, base):
    assert dimension_of(text, vocabulary) == base


@pytest.mark.parametrize(
    "text",
    [
        "t_load + 4 KiB",
        "t_load > 5",
        "min(1 GB/s, 1 GB)",
        "1 FLOP + 1 B",
        "t_load if M > 3 else 1 B",
        "exp(t_load)",
        "2^t_load",
        "(4 KiB / 2) * t_load + t_load",
    ],
)
def test_dimensions_that_clash(vocabulary, text):
    with pytest.raises(DimensionError):
        dimension_of(text, vocabulary)
