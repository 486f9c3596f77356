"""Generated Python with `given` and calls that cannot be read: a value is what CPython computes, or is unread.

Run `python -m benchmarks.python_programs [COUNT [FIRST_SEED]]`.
"""

import sys
from collections import Counter

from benchmarks.table import print_table
from tests.readers.code.python.with_unknowns import AGREES, DISAGREES, UNREAD, judge, program

PROGRAMS = 1_000


def main(count: int = PROGRAMS, first_seed: int = 0) -> int:
    tally: Counter[str] = Counter()
    for seed in range(first_seed, first_seed + count):
        tally[outcome := judge(seed)] += 1
        if outcome == DISAGREES:
            print(f"seed {seed} disagrees with CPython:", program(seed), flush=True)
    print_table(["Programs", AGREES, UNREAD, DISAGREES], [[count, tally[AGREES], tally[UNREAD], tally[DISAGREES]]])
    return int(bool(tally[DISAGREES]))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
