from fractions import Fraction

import pytest

from checker.design.errors import InvalidProject
from tests.readers.code.python.harness import read, value

FILES = {
    "d.json": '{"note": "a: [1, \\"2\\"]",\n\t"chips": [{"bw": 1},\n{"on": true, "name": "x",\n'
    '"bw": 1.6e12, "hit": 0.1}]}',
    "d.yaml": "base: &base {'on': true, name: x, bw: 2}\nchips:\n  - {bw: !include other}\n"
    "  - {<<: *base, bw: 1.6e12, hit: .1}\n",
    "d.toml": "[[chips]] # [1]\nat = [1979-05-27 07:32:00, {a.b = '''\n'''}]\nchips.bw = 1\n"
    "[[chips]]\nbw = 1_600e9\nhit = 0.1\n'on' = true\nname = \"x\"\n",
}


@pytest.mark.parametrize(("file", "line"), [("d.json", 4), ("d.yaml", 4), ("d.toml", 6)])
def test_values_are_exact_and_have_their_lines(file, line):
    gives = {key: f"result['chips'][1]['{key}']" for key in ("bw", "hit", "on", "name", "nmae")}
    reading = read(FILES[file], None, gives, file=file)
    assert [value(reading, key) for key in reading.claims] == [16 * 10**11, Fraction(1, 10), True, "x"]
    assert reading.claims["bw"].at == (file, line)
    assert "did you mean `name`" in reading.unread["nmae"].reason


@pytest.mark.parametrize(
    ("file", "text"), [("d.json", '{"a": 1,\n}'), ("d.yaml", "a: 1\n b: ]\n"), ("d.toml", "a = 1\nb = = 2\n")]
)
def test_a_file_that_does_not_parse_is_invalid(file, text):
    with pytest.raises(InvalidProject, match=rf"^{file}:2: this is not valid"):
        read(text, None, file=file)


@pytest.mark.parametrize("file", ["d.json", "d.yaml"])
def test_deep_nesting_is_refused(file):
    with pytest.raises(InvalidProject, match="nests too deeply"):
        read("[\n" * 3_000, None, file=file)


def test_aliases_are_not_expanded():
    levels = [f"k{n}: &k{n} [{', '.join([f'*k{n - 1}'] * 9)}]" for n in range(1, 30)]
    text = "\n".join(["k0: &k0 [7, *k0]", *levels])
    assert value(read(text, None, "result['k29']" + "[0]" * 30, file="d.yaml")) == 7


def test_data_has_nothing_to_call():
    with pytest.raises(InvalidProject, match="nothing to `call`"):
        read("{}", "f(a)", file="d.json")
