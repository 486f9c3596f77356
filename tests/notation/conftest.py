from types import SimpleNamespace

import pytest

from checker.notation.units import parse_unit
from checker.notation.vocabulary import Vocabulary

SPELLINGS = {
    **dict.fromkeys(("B", "D", "F", "N", "K", "dt", "L2", "alpha", "lambda", "s_in", "cores", "baseM", "d_model"), ()),
    "M": ("行数", "row count"),
    "bw_gm": ("GM bandwidth", "GM 带宽"),
    "layout": (),
    "专家容量": (),
}


@pytest.fixture(scope="session")
def vocabulary():
    names = {name: SimpleNamespace(unit=None, aka=aka) for name, aka in SPELLINGS.items()}
    names["t_load"] = SimpleNamespace(unit=parse_unit("us"), aka=())
    return Vocabulary(names, words=["nd", "nz"])
