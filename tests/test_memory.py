import gc

import checker

RULES = """
docs: [spec.md]
inputs: {n: 1..NUMBER}
quantities: {size: 'max(n, 3) * 2 + NUMBER'}
code:
  - {file: model.py, call: size(n), gives: {size: result}}
  - {file: model.cpp, call: Size(n), gives: {size: result}}
"""
FILES = {
    "rules/size.yaml": RULES,
    "model.py": "def size(n):\n    return NUMBER + 2 * max(3, n)\n",
    "model.cpp": "long Size(long n) { return NUMBER + 2 * (n < 3 ? 3 : n); }\n",
    "spec.md": "The buffer has `size = 2 * max(n, 3) + NUMBER`.\n",
}


def test_checking_an_edited_project_again_and_again_does_not_grow_memory(tmp_path):
    (tmp_path / "rules").mkdir()

    def objects_after(numbers):
        for number in numbers:
            for name, text in FILES.items():
                (tmp_path / name).write_text(text.replace("NUMBER", str(number)))
            report = checker.load(tmp_path).check(cache=bool(number % 2))
            assert [check.verdict.value for check in report.checks] == ["proved"] * 3
        gc.collect()
        gc.collect()
        return len(gc.get_objects())

    before = objects_after(range(100, 110))
    assert objects_after(range(110, 210)) - before < 100
