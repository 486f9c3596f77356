"""A document gives the same result however it was typed or saved."""

import re

import pytest

CLEAN = """\
# Budget

If S_in <= L2, r_in = 1; otherwise r_in = 2.

At M = N = 4096, K = 1024, dt = 2, we get S_in = 16777216 B.

| Name | Formula |
|---|---|
| D | L2 / (B * K * dt) |

```
n_cnt = ceil(N / tile)
s_in = 2 (M + N) * K * dt / 2
```

In all, 4096 * 1024 = 4194304 elements.
"""
EXPECTED = "proved r_in, proved r_in, proved s_in, proved n_cnt, proved s_in, proved, mismatch D@9"


def full_width(signs):
    return CLEAN.translate({ord(sign): ord(sign) + 0xFEE0 for sign in signs})


def grouped(separator):
    return re.sub(r"\d{4,}", lambda number: f"{int(number[0]):,}".replace(",", separator), CLEAN)


FORMS = {
    "clean": CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "byte-order mark": "\ufeff" + CLEAN,
    "full-width signs": full_width("=<*/+(),;"),
    "full-width digits": full_width("0123456789"),
    "non-breaking spaces": CLEAN.replace(" ", "\u00a0"),
    "ideographic spaces": CLEAN.replace(" ", "\u3000"),
    "tabs": CLEAN.replace(" = ", "\t=\t"),
    "trailing spaces": CLEAN.replace("\n", "  \n"),
    "commas in numbers": grouped(","),
    "thin spaces in numbers": grouped("\u202f"),
    "non-breaking spaces in numbers": grouped("\u00a0"),
    "underscores in numbers": grouped("_"),
}


@pytest.mark.parametrize("form", FORMS)
def test_same_result(outcome, form):
    assert outcome(FORMS[form]) == EXPECTED


def test_a_line_past_the_limit_is_a_warning_and_the_rest_is_read(outcome):
    assert outcome("D = K" + " + K" * 30_000 + "\nn_cnt = ⌈N/tile⌉") == "proved n_cnt, unchecked@1"
