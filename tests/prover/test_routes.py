from checker.prover.loop_lemmas import Detail
from checker.prover.loop_search import search_lemmas
from checker.prover.routes import by_route
from checker.prover.search import Effort
from checker.terms.domain import INTEGERS, Domain
from checker.terms.expr import TRUE, Op, all_of, apply, ite, literal, named, variable
from checker.terms.loop import LoopForm, has_loops, state

n, cores = variable("n", Domain(1, 10**6)), variable("cores", Domain(2, 64))


def used():
    t = state("@t", INTEGERS)
    test = all_of(apply(Op.GT, t, 1), apply(Op.NE, apply(Op.MOD, n, t), 0))
    tile = named("tile", LoopForm((t,), (literal(4096),), (t - 1,), test, TRUE, TRUE).result(0), None)
    tiles = named("tiles", apply(Op.FLOOR_DIV, n - 1, tile) + 1, None)
    shared = apply(Op.FLOOR_DIV, cores, tiles) * tiles
    return ite(apply(Op.LE, n, cores), n, ite(apply(Op.LE, tiles, cores), shared, cores))


def ruled_out(fault):
    def is_impossible(condition):
        return search_lemmas(condition, Detail.RANGES, Effort.HUNT).proved

    return [any(map(is_impossible, conditions)) for conditions in by_route(TRUE, fault)]


def test_each_route_is_judged_under_its_own_decisions():
    assert ruled_out(apply(Op.GT, used(), cores)) == [True, True, True]
    assert ruled_out(apply(Op.LT, used(), 1)) == [True, True, True]
    assert ruled_out(apply(Op.LT, used(), 2)) == [False, True, True]
    assert ruled_out(apply(Op.LT, used(), cores)) == [False, False, True]


def test_a_route_is_first_asked_without_its_loop():
    _, shared, _ = by_route(TRUE, apply(Op.GT, used(), cores))
    assert not has_loops(next(shared))


def test_a_choice_that_may_not_be_evaluated_is_not_split():
    assert not by_route(TRUE, all_of(apply(Op.GT, n, 5), apply(Op.GT, used(), cores)))


def test_a_route_with_many_choices_and_no_loop_is_one_and_may_need_the_rest():
    best = literal(0)
    for size in range(2, 42):
        best = ite(apply(Op.EQ, apply(Op.MOD, n, size), 0), apply(Op.MIN, cores, size), best)
    value = ite(apply(Op.LE, n, 100), best, used())
    routes = by_route(TRUE, apply(Op.LT, value, 1), apply(Op.NE, best, 0))
    assert len(routes) == 4
    assert [search_lemmas(it, Detail.RANGES, Effort.HUNT).proved for it in routes[0]][-2:] == [False, True]
