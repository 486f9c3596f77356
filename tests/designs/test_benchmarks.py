"""Seeded slices of the mutation and rewrite benchmarks, and checks on their judges."""

import random

import pytest

from benchmarks import mutants, peers, rewrites
from benchmarks.worked.edits import FILES, Edit, Judgement, original
from benchmarks.worked.judges import Judges

pytestmark = pytest.mark.usefixtures("compiler")


def edited(path, old, new):
    assert old in original(path)
    return Edit(path, "chosen", 1, original(path).replace(old, new))


@pytest.mark.parametrize(
    ("path", "old", "new", "differing"),
    [
        ("models/asw.py", "if case_bytes <=", "if case_bytes <", "bw_fix"),
        ("models/asw.py", "// line_bytes", "/ line_bytes", "D"),
        ("models/topk/host.cpp", "k <= kMergeK", "k < kMergeK", "route"),
        ("models/topk/kernel.cpp", "static_cast<uint64_t>", "", "row_offset"),
        ("models/tridiagonal.cpp", "padded *= 2", "padded *= 1", "the call"),
        ("specs/asw.md", "⌈M / tile⌉", "M / tile", "m_cnt"),
        ("specs/asw.md", "| 10.49 |", "| 10.50 |", "t_gm"),
        ("specs/tridiagonal.md", "If m ≤ 2048", "If m ≤ 2049", "workspace"),
    ],
)
def test_the_judges_see_a_slip(tmp_path, path, old, new, differing):
    judges = Judges(tmp_path)
    (edit,) = judges.prepare([edited(path, old, new)])
    assert differing in judges.judge(edit).differing


@pytest.mark.parametrize(("old", "new"), [("⌊L2 / (K·dt)⌋", "L2 / (K·dt)"), ("5.2 / 1.6", "5.3 / 1.6")])
def test_the_judge_of_documents_makes_their_allowances(tmp_path, old, new):
    assert Judges(tmp_path).judge(edited("specs/asw.md", old, new)) == Judgement(excused=True)


def test_the_judges_refuse_what_is_not_well_formed(tmp_path):
    sound = Edit.none("models/topk/kernel.cpp")
    broken = [
        edited("models/asw.py", "// line_bytes", "// missing"),
        edited("models/topk/kernel.cpp", "/ LIST_COUNT", "/ missing"),
        edited("specs/asw.md", "⌈M / tile⌉", "⌈M / tile"),
    ]
    assert Judges(tmp_path).prepare([*broken, sound]) == [sound]


@pytest.mark.parametrize("path", [path for path in FILES if path.endswith(".md")])
def test_the_documents_are_right_by_independent_evaluation(tmp_path, path):
    assert Judges(tmp_path).judge(Edit.none(path)) == Judgement()


@pytest.mark.slow
def test_a_slice_of_the_mutants():
    trials = list(mutants.run_trials(count=24, seed=1))
    assert sum(trial.differs for trial in trials) >= 16
    # So few say little about the share that is located, which the whole benchmark measures.
    assert [str(trial.edit) for trial in trials if trial.shortfall not in ("", "another line")] == []
    assert sum(trial.located for trial in trials) > len(trials) / 2


@pytest.mark.slow
def test_a_slice_of_the_rewrites():
    trials = rewrites.run_trials(random.Random(1).sample(rewrites.rewrites(), 12))
    assert [str(trial) for trial in trials if not trial.proved] == []


@pytest.mark.parametrize("pair", peers.PAIRS, ids=lambda pair: pair.variant)
def test_the_pairs_that_peers_are_asked_about(pair):
    assert peers.ask_diff(pair.variant).text == pair.truth
    assert peers.ask_check(pair.variant).text == pair.truth
