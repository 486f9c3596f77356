"""A default that a docstring, a help text or a table states is compared with the real one."""

import pytest

GOOGLE = 'def f(n, block=32):\n    """Count.\n\n    Args:\n        n: Tokens. Defaults to 5.\n        {}\n    """\n'
FLAGS = 'p.add_argument("--rows", type=int, default=4096)\np.add_argument("-w", "--warm-up", type=int, default=32)\n'
TABLE = "| Name | Default |\n|---|---|\n| `{}` | {} |\n"


def scanned(project, files):
    return project.write(files).report("scan", "--no-cache")


@pytest.mark.parametrize(
    "files",
    [
        {"m.py": GOOGLE.format("block: Tokens in one. Defaults to {}.")},
        {"m.py": GOOGLE.format("block (int, optional): Tokens\n            in one. Default: ``{}``")},
        {"m.py": GOOGLE.format("block (`int`, *optional*, defaults to {}):\n            If it is large, ...")},
        {"m.py": GOOGLE.format("block: If not given, the default is {}, which is safe.")},
        {"m.py": GOOGLE.format("block: 块大小，默认值为{}。")},
        {"m.py": 'def f(*, block=2**5):\n    """Count.\n\n    block : int, default {}\n        Tokens.\n    """\n'},
        {"m.py": 'def f(block=32):\n    """:param int block: tokens (default: {})"""\n'},
        {"m.py": 'BLOCK = 32\nclass A:\n    """block: defaults to {}"""\n    def __init__(self, block=BLOCK): ...\n'},
        {"m.py": '@dataclass\nclass A:\n    block: int = 32\n    """Tokens. Default is {}."""\n'},
        {"m.py": 'class A(BaseModel):\n    block: int = Field(32, description="Defaults to {}.")\n'},
        {"m.py": 'class Args:\n    block: int = field(default=32, metadata={{"help": "(default: {})"}})\n'},
        {"m.py": 'p.add_argument("-b", "--block", default=32,\n    help="tokens "\n    "(default: {})")\n'},
        {"m.py": '@click.option("--block", default="32", help="Tokens. Default = {}")\ndef f(block): ...\n'},
        {"m.py": FLAGS, "README.md": TABLE.format("--warm-up N", "{}")},
        {"src/m.py": FLAGS, "docs/a.md": "| 参数 | 说明 |\n|---|---|\n| --warm_up | 预热次数，默认值为{}。 |\n"},
        {"m.py": "class ServeConfig:\n    block = 32\n", "README.md": TABLE.format("block", "`{}`")},
        {
            "m.py": FLAGS,
            "a.rst": "========= =======\nFlag      Default\n========= =======\n--warm-up {}\n========= =======\n",
        },
        {"op/host/d.cpp": 'Attr("axis").AttrType(OPTIONAL).Int(32);', "op/README.md": TABLE.format("axis", "{}")},
        {"op/d.cc": 'REGISTER(X).Input("x").Attr("axis: int = 32");', "op/README.md": TABLE.format("axis", "{}")},
        {
            "a/proto.h": "REG(A).ATTR(axis, Int, 32).ATTR(keep, Bool, false)",
            "a/def.cpp": 'this->Attr("axis").AttrType(OPTIONAL).Int(32);',
            "b/proto.h": "REG(B).ATTR(axis, Int, 7)",
            "a/README.md": "<table>\n<tr><th>参数名</th><th>描述</th></tr>\n"
            "<tr>\n<td>axis</td>\n<td><ul><li>轴。</li><li>默认值为{}。</li></ul></td></tr>\n</table>\n",
        },
    ],
)
def test_a_stale_default_is_a_warning(project, files):
    report = scanned(project, {name: text.format(32) for name, text in files.items()})
    assert (report["findings"], report["summary"]["proved"]) == ([], 1)
    (finding,) = scanned(project, {name: text.format(16) for name, text in files.items()})["findings"]
    assert (finding["kind"], finding["severity"]) == ("mismatch", "warning")
    assert "16" in finding["sides"][0]["source"]


@pytest.mark.parametrize(
    ("real", "stated", "is_stale"),
    [
        ("1e-5", "1e-8", True),
        ("1e-5", "0.00001", False),
        ("1024", "1000", True),
        ("True", "False", True),
        ("'silu'", '`"gelu"`', True),
        ("'fp16'", "'FP16'", False),
        ("'float16'", "'half'", False),
        ("'float16'", "'float32'", True),
        ("'auto'", "'cuda'", False),
        ("32 * 1024", "64 KB", False),
        ("48 * 1024", "64 KB", True),
        ("None", "128", False),
        ("0", "4", False),
        ("-1", "4", False),
        ("4", "-1", False),
        ("0.9", "90%", False),
        ("0.9", "90", False),
        ("1 / 3", "0.33", False),
        ("30000", "30", False),
        ("300", "5 minutes", False),
        ("5 * 60", "5", False),
        ("32", "16 * n", False),
        ("32", "16 for training", False),
        ("32", "16, or 32 on a GPU", False),
        ("32", "16 (if there is one card)", False),
        ("compute()", "16", False),
    ],
)
def test_values_are_compared_only_if_they_mean_the_same(project, real, stated, is_stale):
    text = f'def f(size={real}):\n    """size: The size. Defaults to {stated}."""\n'
    assert scanned(project, {"m.py": text}).alarms == [("mismatch", "size")] * is_stale


@pytest.mark.parametrize(
    "entry",
    [
        "block: PyTorch's default is 16.",
        "block: The CUDA default: 16.",
        "block: Renamed to `page` (default: 16).",
        "block: The original default is 16.",
        "block: For small models, defaults to 16.",
        "block: PyTorch的默认值为16。",
        "block: 推理时，默认值为16。",
        "block: Options:\n            - size: defaults to 16.",
    ],
)
def test_another_default_is_no_finding(project, entry):
    assert scanned(project, {"m.py": GOOGLE.format(entry)})["findings"] == []


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": FLAGS, "b.py": FLAGS, "README.md": TABLE.format("--warm-up", 16)},
        {"a.py": FLAGS, "b.py": "def run(warm_up=16): ...", "README.md": TABLE.format("warm_up", 16)},
        {"a.py": FLAGS, "README.md": "<!-- specproof: ignore -->\n" + TABLE.format("--warm-up", 16)},
        {"a.py": FLAGS, "README.md": TABLE.format("--warm-up", "16 (A100)")},
        {"a.py": "class Node:\n    depth = 3\n", "README.md": TABLE.format("depth", 16)},
        {"a.py": 'p.add_argument("--no-x", action="store_false", default=True, help="default: False")'},
        {"a.cpp": 'graph.Attr("axis", 3);\nAttr("dim").AttrType(REQUIRED).Int(3);', "a.md": TABLE.format("dim", 16)},
        {"x/m.py": FLAGS, "y/m.py": "", "y/README.md": TABLE.format("rows", 16)},
    ],
)
def test_a_row_must_name_exactly_one_thing(project, files):
    assert scanned(project, files)["findings"] == []


def test_among_many_files_the_other_rows_must_bear_a_name_out(project):
    files = {f"t{count}.py": f'p.add_argument("--own{count}", default=3)' for count in range(5)} | {"m.py": FLAGS}
    table = TABLE.format("--warm-up", 16)
    assert scanned(project, {**files, "a.md": table + "| `--other` | 1 |\n"})["findings"] == []
    assert scanned(project, {**files, "a.md": table + "| `--rows` | 4096 |\n"}).alarms == [("mismatch", "--warm-up")]
