"""Run a reader on many texts, and keep those on which it crashes or hangs."""

import random
import signal
import traceback
from argparse import ArgumentParser
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.table import print_table

HANG_CPU_SECONDS = 20

Trials = Iterator[tuple[str, Callable[[str], object]]]
Target = Callable[[random.Random, Path], Trials]


class Crash(NamedTuple):
    text: str
    error: str


def fuzz(target: Target, count: int, seed: int = 0) -> list[Crash]:
    """The shortest text for each different way to fail."""
    crashes: dict[str, Crash] = {}
    earlier = signal.signal(signal.SIGVTALRM, _give_up)
    with TemporaryDirectory() as folder:
        for _, (text, read) in zip(range(count), target(random.Random(seed), Path(folder)), strict=False):
            signal.setitimer(signal.ITIMER_VIRTUAL, HANG_CPU_SECONDS)
            try:
                read(text)
            except Exception as error:
                place = "".join(traceback.format_tb(error.__traceback__, limit=-3))
                if place not in crashes or len(text) < len(crashes[place].text):
                    crashes[place] = Crash(text, f"{place}{error!r}")
            finally:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    signal.signal(signal.SIGVTALRM, earlier)
    return list(crashes.values())


def _give_up(number: int, frame: object) -> None:
    raise TimeoutError(f"still running after {HANG_CPU_SECONDS} s")


def main(description: str | None, targets: Mapping[str, tuple[Target, int]]) -> int:
    """Each target has its usual number of texts."""
    parser = ArgumentParser(description=description)
    parser.add_argument("--only", choices=targets)
    parser.add_argument("--share", type=float, default=1, help="of the usual number of texts")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    counts = {name: int(count * options.share) for name, (_, count) in targets.items() if options.only in (None, name)}
    found = {name: fuzz(targets[name][0], count, options.seed) for name, count in counts.items()}
    for crash in (crash for crashes in found.values() for crash in crashes):
        print(f"{crash.text[:1500]!r}\n{crash.error[:1500]}\n")
    print_table(("Input", "Texts", "Crashes and hangs"), ((name, counts[name], len(found[name])) for name in found))
    return int(any(found.values()))
