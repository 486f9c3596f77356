"""What a build adds to a file: the compiler's options, the vendor's macros, and the files that are linked with it."""

import json

import pytest

DEFAULT = "#ifndef T\n#define T 8\n#endif\nlong f(long a, long b) { return a * T; }"


def database(command, file="m.cpp"):
    return {"compile_commands.json": json.dumps([{"directory": ".", "file": file, "command": command}])}


def chosen_by(test, before=""):
    return f"{before}\n#if {test}\n#define T 2\n#endif\n{DEFAULT}"


@pytest.mark.parametrize(
    "command",
    [
        "g++ @outer.rsp",
        "nvcc --options-file inner.rsp",
        "g++ -Wp,-DA,-DT=2",
        "nvcc -Xcompiler=-fPIC,-DT=2",
        "nvcc -Xcompiler -fPIC,-DT=2",
        "nvcc --define-macro=T=2",
        "g++ -imacros t.h",
        "cl.exe /nologo /DT=2",
        "g++ -DT=2 /Data/m.cpp @m.cpp.o.modmap",
    ],
)
def test_each_way_to_define_a_macro_is_read(value, command):
    files = {"outer.rsp": "-c @inner.rsp", "inner.rsp": "-DT=2", "t.h": "#define T 2"}
    assert value(DEFAULT, files=files | database(command)) == 14


@pytest.mark.parametrize("name", ["gone.rsp", "itself.rsp"])
def test_options_that_cannot_be_read_may_define_anything(read, name):
    assert read(chosen_by("BIG"), files={"itself.rsp": "@itself.rsp"} | database(f"g++ @{name}")).unread


@pytest.mark.parametrize(("standard", "expected"), [("c++14", 56), ("gnu++17", 56), ("c++20", 14), ("gnu++2a", 14)])
def test_the_standard_sets_its_macro(value, standard, expected):
    assert value(chosen_by("__cplusplus >= 202002L"), files=database(f"g++ -std={standard}")) == expected


@pytest.mark.parametrize(
    ("switch", "macro"), [("-march=native", "__AVX2__"), ("-fopenmp", "_OPENMP"), ("-fno-rtti", "__GXX_RTTI")]
)
def test_a_macro_that_a_switch_may_set_must_be_given(read, value, switch, macro):
    source, files = chosen_by(f"defined({macro})"), database(f"g++ {switch}")
    assert read(source, files=files).unread["x"].given == macro
    assert value(source, files=files, given={macro: 1}) == 14


def test_a_switch_that_changes_types_is_listed(read):
    assert ["`-m32`" in it.text for it in read(DEFAULT, files=database("g++ -m32")).assumes] == [True]


def test_ndebug_skips_what_an_assert_changes(read, value):
    source, files = "long f(long a, long b) { assert(%s > 0); return a; }", database("g++ -DNDEBUG")
    assert read(source % "++a", files=files).unread
    assert value(source % "a", files=files) == 7


@pytest.mark.parametrize("file", ["part.cpp", "part.h"])
def test_a_file_takes_the_command_of_one_that_includes_it_through_another(value, file):
    files = {"all.cpp": '#include "between.h"', "between.h": f'#include "{file}"'}
    assert value(DEFAULT, file=file, files=files | database("g++ -DT=2", "all.cpp")) == 14


@pytest.mark.parametrize(
    ("stub", "header", "macro"), [("cuda", "cuda.h", "CUDA_VERSION"), ("cann", "securec.h", "SECUREC_MEM_MAX_LEN")]
)
def test_a_stub_set_does_not_say_that_the_vendors_macro_is_undefined(read, value, stub, header, macro):
    assert read(chosen_by(f"{macro} > 1", f"#include <{header}>"), stubs=[stub]).unread["x"].given == macro
    assert value(chosen_by("OWN > 1", f"#include <{header}>"), stubs=[stub]) == 56


def test_a_launch_may_write_a_managed_variable(read):
    source = "__managed__ long n;\n__global__ void K();\nlong f(long a, long b) { n = a; K<<<1, 1>>>(); return n; }"
    assert read(source, stubs=["cuda"], file="m.cu").unread


@pytest.mark.parametrize("early", ["static bool done = Add(4);", "static Registrar one(4);"])
def test_another_file_may_write_a_static_before_main(read, value, early):
    source = '#include "l.h"\nstatic long n = 1; bool Add(long k) { n += k; return true; }\n'
    source += "long f(long a, long b) { return a * n; }"
    header = {"l.h": "bool Add(long); struct Registrar { Registrar(long k) { Add(k); } };"}
    assert read(source, files=header | {"k.cpp": early}).unread
    assert value(source, files=header | {"k.cpp": "void Later() { Add(4); }"}) == 7


def test_a_weak_body_gives_way(value):
    source = "__attribute__((weak)) long G(long x) { return x; } long f(long a, long b) { return G(a); }"
    assert value(source) == 7
    assert value(source, files={"l.cpp": "long G(long x) { return 2 * x; }"}) == 14


def test_a_c_file_is_read_as_c(value):
    source = 'extern "C" { long G(long); extern int t; } long f(long a, long b) { return G(a) + t; }'
    assert (
        value(source, files={"l.c": "int t; int t = 3; long G(long x) { return sizeof('a') * sizeof(x < 1); }"}) == 19
    )


def test_a_specialized_member_with_no_initializer_is_defined_elsewhere(read):
    source = """
        template <class T> struct S { static long n; };
        template <class T> long S<T>::n = 1;
        template <> long S<int>::n;
        long f(long a, long b) { return a * S<int>::n; }
    """
    assert read(source).unread


def test_a_given_macro_leaves_another_files_own_alone(value):
    source = "long G(long); long f(long a, long b) { return TILE + G(a); }"
    files = {"l.cpp": "#define TILE 4\nlong G(long x) { return x * TILE; }"}
    assert value(source, files=files, given={"TILE": 100}) == 128
    assert value(source.replace("TILE + ", ""), files=files, given={"TILE": 100}) == 700


def test_a_shape_with_an_unknown_dimension_has_no_size(value):
    source = "long f(long a, long b) { std::vector<int64_t> d = {-1, b}; return ge::Shape(d).GetShapeSize(); }"
    assert value(source, stubs=["cann"]) == -1


def test_verbose_lists_an_assumption_once_for_all_its_lines(project):
    code = {"file": "m.cpp", "call": "f(a)", "gives": {"x": "result"}}
    rules = {"inputs": {"a": "1..9"}, "quantities": {"x": "a"}, "code": [code]}
    source = "long f(long a) {\n" + 'OP_LOGI("step");\n' * 5 + "return a; }"
    out = project.write({"rules/r.yaml": json.dumps(rules), "m.cpp": source}).run("check", "--verbose").out
    (line,) = (it for it in out.splitlines() if "only logs" in it)
    assert line.endswith("(m.cpp:2, m.cpp:3, m.cpp:4 and 2 more)")


def test_a_file_with_no_command_may_have_the_macros_of_the_others(read):
    files = database("g++ -DBIG -DT=2", "other.cpp")
    assert read(chosen_by("BIG"), files=files).unread["x"].given == "BIG"
    assert ["`T`" in it.text for it in read(DEFAULT, files=files).assumes] == [True]
