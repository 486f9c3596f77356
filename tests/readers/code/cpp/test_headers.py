"""Which header a project means, and files that are not UTF-8, as `check` reports them."""

import json
import subprocess

import pytest

from checker.cli.main import main

RULES = """
inputs: {{n: 1..4096}}
quantities: {{tiles: ceil(n / 64)}}
code: [{{file: {file}, call: Tiles(n), gives: {{tiles: result}}, search: {search}}}]
"""
TILES = "int Tiles(int n) { return (n + kTile - 1) / kTile; }\n"


@pytest.fixture
def check(tmp_path, capsys):
    def check(files, file="src/m.cpp", search="[]"):
        for name, content in {"rules/r.yaml": RULES.format(file=file, search=search), **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        status = main(["check", str(tmp_path), "--format", "json", "--no-cache"])
        printed = capsys.readouterr()
        return status, printed.out + printed.err

    return check


def two_headers(other):
    return {"src/m.cpp": f'#include "k.h"\n{TILES}', "a/k.h": "const int kTile = 64;", "b/k.h": other}


def test_headers_that_disagree_are_listed_and_search_settles_it(check):
    status, output = check(two_headers("const int kTile = 128;"))
    (finding,) = json.loads(output)["findings"]
    assert (status, finding["kind"]) == (1, "unchecked")
    assert all(text in json.dumps(finding) for text in ("a/k.h", "b/k.h", "search: [a]"))
    assert check({}, search="[a]")[0] == 0


def test_headers_that_agree_on_the_value_prove_it(check):
    assert check(two_headers("const int kTile = 32 * 2, kOther = 1;"))[0] == 0


def test_a_header_that_git_ignores_overrides_the_default(check, tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    source = f'#include "config.h"\n#ifndef kTile\n#define kTile 64\n#endif\n{TILES}'
    _, output = check({".gitignore": "build/", "build/config.h": "#define kTile 32", "src/m.cpp": source})
    assert [finding["kind"] for finding in json.loads(output)["findings"]] == ["mismatch"]


@pytest.mark.parametrize(("text", "encoding"), [("分块大小", "gbk"), ("größe", "latin-1")])
def test_bytes_in_comments_and_strings_are_passed_over(check, text, encoding):
    source = f'const char* kName = "{text}";\nconst int kTile = {{}};  // {text}\n'
    assert check({"src/m.cpp": (source.format(64) + TILES).encode(encoding)})[0] == 0
    status, output = check({"src/m.cpp": (source.format(32) + TILES).encode(encoding)})
    assert status == 1
    assert "kTile = 32;" in output


def test_utf_16_is_named(check):
    status, output = check({"src/m.cpp": f"const int kTile = 64;\n{TILES}".encode("utf-16")})
    assert status == 2
    assert "UTF-16" in output


@pytest.mark.parametrize("suffix", ["hip", "ipp", "tpp"])
def test_the_suffixes_of_kernels_and_templates_are_read(check, suffix):
    assert check({f"m.{suffix}": f"const int kTile = 64;\n{TILES}"}, file=f"m.{suffix}")[0] == 0


def test_a_wrong_argument_is_blamed_where_it_is_passed(check):
    source = "int Up(int a, int b) { return (a + b - 1) / b; }\nint Tiles(int n) { return Up(n, 32); }"
    (finding,) = json.loads(check({"src/m.cpp": source})[1])["findings"]
    assert finding["sides"][0]["line"] == 2
