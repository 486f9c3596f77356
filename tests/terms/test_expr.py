import pickle

import pytest

from checker.terms.evaluate import value_at
from checker.terms.expr import Op, apply


def test_operations_with_equal_traits_stay_distinct():
    assert len({op.value for op in Op}) == len(Op.__members__)
    assert all(pickle.loads(pickle.dumps(op)) is op for op in Op)


@pytest.mark.parametrize("op", [op for op in Op if op.is_comparison])
@pytest.mark.parametrize("left", [0, 1, 2])
def test_mirrored_and_negated_comparisons(op, left):
    holds = value_at(apply(op, left, 1), {})
    assert value_at(apply(op.mirrored, 1, left), {}) is holds
    assert value_at(apply(op.negated, left, 1), {}) is (not holds)
