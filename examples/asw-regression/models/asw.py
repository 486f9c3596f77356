"""Cost model of a batched matmul that is split over M and N. The design is in specs/asw.md."""

import math
from dataclasses import dataclass

CUBE_SIDE = 16
K_BLOCK_BYTES = 32
ACCUMULATOR_BYTES = 4
MICROSECONDS = 1e6


@dataclass(frozen=True)
class Chip:
    cores: int = 32
    clock_hz: float = 1.65e9
    l2_bytes: int = 128 * 2**20
    l0c_bytes: int = 256 * 2**10
    gm_bandwidth: float = 1.6e12
    l2_read_bandwidth: float = 5.2e12
    l2_write_bandwidth: float = 5.2e12


@dataclass(frozen=True)
class Case:
    """`batch` products of an m × k matrix and a k × n one. Sizes in bytes are those of one batch."""

    batch: int
    m: int
    n: int
    k: int
    dtype_bytes: int

    @property
    def input_bytes(self) -> int:
        return (self.m + self.n) * self.k * self.dtype_bytes

    @property
    def output_bytes(self) -> int:
        return self.m * self.n * self.dtype_bytes


@dataclass(frozen=True)
class Estimate:
    scenario: str
    r_in: float
    gm_bytes: float
    l2_read_bytes: float
    cube_us: float
    load_us: float
    fixpipe_us: float

    @property
    def total_us(self) -> float:
        return max(self.cube_us, self.load_us, self.fixpipe_us)

    @property
    def bottleneck(self) -> str:
        if self.cube_us >= self.load_us and self.cube_us >= self.fixpipe_us:
            return "cube"
        return "load" if self.load_us >= self.fixpipe_us else "fixpipe"


def ceil_div(value: int, divisor: int) -> int:
    return (value + divisor - 1) // divisor


class Model:
    def __init__(self, chip: Chip) -> None:
        self.chip = chip
        # L0C holds two tiles: one is summed into while the other is written out.
        longest_side = math.isqrt(chip.l0c_bytes // (2 * ACCUMULATOR_BYTES))
        self.tile = longest_side // CUBE_SIDE * CUBE_SIDE

    def evaluate(self, case: Case) -> Estimate:
        chip = self.chip
        m_cnt = ceil_div(case.m, self.tile)
        n_cnt = ceil_div(case.n, self.tile)
        line_bytes = case.k * case.dtype_bytes

        scenario = self.scenario(case)
        budget = chip.l2_bytes // (case.batch * line_bytes)
        group = max(1, budget // (2 * self.tile))
        r_in = 1.0
        if scenario == "C":
            lines_read = ceil_div(n_cnt, group) * case.m + ceil_div(m_cnt, group) * case.n
            r_in = lines_read / (case.m + case.n)

        gm_bytes = case.batch * r_in * case.input_bytes
        l2_read_bytes = 0
        load_seconds = gm_bytes / chip.gm_bandwidth + l2_read_bytes / chip.l2_read_bandwidth
        fixpipe_bandwidth = self.fixpipe_bandwidth(case)
        return Estimate(
            scenario=scenario,
            r_in=r_in,
            gm_bytes=gm_bytes,
            l2_read_bytes=l2_read_bytes,
            cube_us=self.cube_cycles(case, m_cnt * n_cnt) / chip.clock_hz * MICROSECONDS,
            load_us=load_seconds * MICROSECONDS,
            fixpipe_us=case.batch * case.output_bytes / fixpipe_bandwidth * MICROSECONDS,
        )

    def scenario(self, case: Case) -> str:
        """A if input and output fit in L2, B if only the input does, and else C."""
        if case.batch * case.input_bytes > self.chip.l2_bytes:
            return "C"
        return "A" if case.input_bytes + case.output_bytes <= self.chip.l2_bytes else "B"

    def fixpipe_bandwidth(self, case: Case) -> float:
        case_bytes = case.batch * (case.input_bytes + case.output_bytes)
        if case_bytes <= self.chip.l2_bytes:
            return self.chip.l2_write_bandwidth
        return self.chip.gm_bandwidth

    def cube_cycles(self, case: Case, tiles: int) -> int:
        waves = ceil_div(tiles, self.chip.cores)
        k_steps = ceil_div(case.k * case.dtype_bytes, K_BLOCK_BYTES)
        return case.batch * waves * (self.tile // CUBE_SIDE) ** 2 * k_steps
