from checker.terms.memo import memo_scope, per_run
from checker.terms.normal.term import ZERO, constant


def test_a_result_is_kept_until_the_outermost_scope_ends():
    make = per_run(lambda: object())
    with memo_scope():
        with memo_scope():
            first = make()
        assert make() is first
    assert make() is not first


def test_a_term_that_outlives_its_run_stays_the_only_one_of_its_structure():
    with memo_scope():
        kept = constant(123_456_789)
    assert constant(123_456_789) is kept
    assert constant(0) is ZERO
