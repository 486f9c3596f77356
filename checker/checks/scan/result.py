"""What scanning one file gives. It is plain data, so a scan that the cache answers loads no reader."""

from collections.abc import Sequence
from typing import NamedTuple

from checker.design.findings import Report
from checker.readers.code.catalogue import Listed
from checker.readers.constants.values import NamedValue, StatedValue


class FileScan(NamedTuple):
    """`left_open` counts the stated values that may mean something else. `tables` await the `defaults` of all files."""

    report: Report
    left_open: int = 0
    defaults: Sequence[NamedValue] = ()
    tables: Sequence[Sequence[StatedValue]] = ()
    functions: Sequence[Listed] = ()
    is_read: bool = True
