"""Entries on one file share its preprocessing and its parses, and nothing else."""

import json

import pytest

from checker.design.context import RunContext
from checker.design.model import Model
from checker.readers.code.candidates import Candidates
from checker.readers.code.cpp.units import preprocess
from checker.readers.code.read import read_code
from checker.readers.rule_file.load import load_design
from checker.terms.evaluate import value_at

SWITCH = "#ifdef WIDE\nint f(int a) { return 2 * a; }\n#else\nint f(int a) { return a; }\n#endif\n"


@pytest.fixture
def values(tmp_path):
    """What each entry returns at a = 7, when all are read in one run."""

    def values(source, *entries):
        code = [{"file": "m.cpp", "call": "f(a)", "gives": {f"x{n}": "result"}, **it} for n, it in enumerate(entries)]
        (tmp_path / "r.yaml").write_text(json.dumps({"inputs": {"a": "0..40"}, "code": code}))
        (tmp_path / "m.cpp").write_text(source)
        context = RunContext(tmp_path)
        design = load_design("r.yaml", context)
        readings = [read_code(entry, Model(design), context) for entry in design.code]
        return [value_at(it.values[f"x{n}"], {"a": 7}) for n, it in enumerate(readings)]

    return values


def test_each_entry_has_its_own_macros(values):
    assert values(SWITCH, {"given": {"WIDE": 0}}, {}, {"given": {"WIDE": False}}, {"given": {"WIDE": 1}}) == [
        14,
        7,
        7,
        14,
    ]


def test_one_entry_does_not_see_what_another_wrote(values):
    source = "namespace n { int calls = 0; struct S { int g(int a) { return a + ++calls; } }; }\n"
    assert values(source + "int f(int a) { n::S s; return s.g(a); }", {}, {}) == [8, 8]


def test_a_setting_that_the_file_does_not_use_shares_the_preprocessing(tmp_path):
    (tmp_path / "m.cpp").write_text(SWITCH)
    context = RunContext(tmp_path)
    plain, later = preprocess(context, "m.cpp"), context.fork()
    assert preprocess(later, "m.cpp", settings={"rows": 4}) is plain
    assert ("read", "m.cpp") in later.asked
    assert preprocess(context, "m.cpp", settings={"WIDE": 1}) is not plain


def test_every_entry_is_offered_the_choice_between_two_headers(tmp_path):
    for name, text in {"src/m.cpp": '#include "k.h"\nK', "a/k.h": "#define K 1", "b/k.h": "#define K 2"}.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text)
    context, first, second = RunContext(tmp_path), Candidates(), Candidates()
    for candidates in (first, second):
        assert preprocess(context, "src/m.cpp", candidates=candidates).tokens[-1].text == "1"
    assert len(first.open) == 1 and first.open == second.open
    assert preprocess(context, "src/m.cpp", candidates=Candidates(dict.fromkeys(first.open, 1))).tokens[-1].text == "2"
