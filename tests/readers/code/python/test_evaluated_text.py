"""`eval` and `ast.literal_eval` on text that is known."""

import pytest

from tests.readers.code.python.harness import assert_agrees, program, read, value

HEADER = "import ast\nfrom ast import literal_eval\nN = 5"

READ = {
    "a flag": "return a if eval('True' if b else 'False') else 7",
    "a shape": "rows, columns = eval(' [3, 4]'); return rows * a + columns",
    "arithmetic": "return eval('2 ** 10 * 1.5 - 1') + a",
    "text made from an input": "return eval(f'{a} // {b}')",
    "a fresh list each time": "xs = eval('[1]'); xs.append(2); return len(eval('[1]'))",
    "the variables around it": "xs = [a]; eval('None'); return xs[0] + N",
    "bad syntax": "return eval('1 +' if b else '1')",
    "bad syntax that is caught": "try:\n    return eval('' if b else '1')\nexcept SyntaxError:\n    return 2",
    "a nested literal": "return literal_eval(\"{'k': (1, -2.5)}\")['k'][1] * a",
    "what is no literal": "try:\n    return ast.literal_eval(s if b else '2 * 3')\nexcept ValueError:\n    return a",
    "an unhashable key": "try:\n    return len(literal_eval('{[]: 1}'))\nexcept TypeError:\n    return a",
    "an unknown literal elsewhere": "import lib; xs = [a]; literal_eval(lib.text); return xs[0]",
}

UNREAD = {
    "a name": "return eval('N')",
    "an effect": "xs = [1]; eval('xs.append(2)'); return len(xs)",
    "an effect on some inputs": "xs = [1]; eval('xs.pop()' if b else '0'); return len(xs)",
    "unknown text": "import lib; xs = [1]; eval(lib.text); return len(xs)",
    "a scope, which gains a key": "scope = {}; eval('1', scope); return len(scope)",
    "an unknown literal": "import lib; return literal_eval(lib.text)",
    "deep nesting": "return eval('-' * 9000 + '1')",
    "the rest of the module": "return len(ast.parse('1').body)",
}


@pytest.mark.parametrize("body", READ.values(), ids=READ)
def test_text_without_names_has_its_meaning(body):
    if "lib" in body:
        assert value(read(program(body, HEADER))) == 3
    else:
        assert_agrees(program(body, HEADER))


@pytest.mark.parametrize("body", UNREAD.values(), ids=UNREAD)
def test_other_text_is_unread(body):
    assert "v" in read(program(body, HEADER)).unread


def test_a_fault_in_the_text_is_at_the_line_of_the_call():
    (failure,) = read(program("n = 1\nreturn eval('(1 /\\n\\n 0)')")).failures
    assert failure.at.line == 3


def test_the_blame_stays_on_the_call_that_havocked_a_later_callee():
    source = """
        import lib
        def area(box):
            return box[0] * box[1]
        def f(a, b, s):
            eval(lib.text)
            box = [a, b]
            area(box)
            return box[0]
    """
    why = read(source).unread["v"]
    assert (why.at.line, why.given) == (5, "eval(lib.text)")
    assert value(read(source, given={why.given: "0"})) == 3
