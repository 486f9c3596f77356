from checker.prover.loop_search import is_ruled_out_locally
from checker.prover.windows import ways_to_meet, windows
from checker.terms.domain import INTEGERS, Domain
from checker.terms.expr import TRUE, Op, all_of, any_of, apply, ite, literal, named, variable
from checker.terms.facts import bounds
from checker.terms.loop import LoopForm, has_loops, state

n, cores = variable("n", Domain(1, 10**6)), variable("cores", Domain(2, 64))


def shrunk(start, step):
    """`while t - step != 0 and n % t != 0: t -= step`"""
    t = state("@t", INTEGERS)
    test = all_of(apply(Op.NE, t - step, 0), apply(Op.NE, apply(Op.MOD, n, t), 0))
    return named("tile", LoopForm((t,), (start,), (t - step,), test, TRUE, TRUE).result(0), None)


def no_rows(room):
    tile = shrunk(literal(4096), 256)
    tiles = named("tiles", apply(Op.FLOOR_DIV, n + tile - 1, tile), None)
    return all_of(apply(Op.LE, n, tile * room), apply(Op.EQ, apply(Op.FLOOR_DIV, cores, tiles), 0))


def test_a_fault_is_ruled_out_by_the_decision_before_it():
    assert is_ruled_out_locally(no_rows(cores))
    assert not is_ruled_out_locally(no_rows(cores + 1))


def test_every_way_to_fail_must_be_ruled_out():
    assert is_ruled_out_locally(any_of(no_rows(cores), no_rows(cores - 1)))
    assert not is_ruled_out_locally(any_of(no_rows(cores), no_rows(cores + 1)))


def test_only_the_last_window_has_the_loop():
    (way,) = ways_to_meet(no_rows(cores))
    assert [has_loops(it) for it in windows(way)] == [False, False, True]


def test_a_countdown_stops_at_its_step_only_from_multiples_of_it():
    def lowest(*starts):
        return bounds(shrunk(ite(apply(Op.GT, cores, 9), *map(literal, starts)), 256)).low

    assert lowest(7680, 5120) == 256
    assert lowest(7680, 5000) < 0
