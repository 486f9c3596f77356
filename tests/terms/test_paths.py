from checker.terms.domain import Domain
from checker.terms.expr import Op, all_of, apply, ite, literal, negate, variable
from checker.terms.paths import decided_before
from checker.terms.walk import postorder

x, y = variable("x", Domain(0, 9)), variable("y", Domain(0, 9))


def test_only_decisions_on_every_path_count():
    is_zero, is_large, is_odd = apply(Op.EQ, x, 0), apply(Op.GT, y, 5), apply(Op.EQ, apply(Op.MOD, y, 2), 1)
    less, more = x - 1, x + 1
    value = ite(all_of(negate(is_zero), is_large), ite(is_odd, less, less * more), literal(0))
    decided = decided_before(list(postorder(value)))
    assert decided[less] == ((is_zero, False), (is_large, True))
    assert decided[more] == ((is_zero, False), (is_large, True), (is_odd, False))
    assert decided[is_large] == ((is_zero, False),)
    assert decided[x] == ()
