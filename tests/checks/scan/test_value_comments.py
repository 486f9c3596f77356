"""A trailing comment that is only a size or a sum is compared with the constant on its line."""

import pytest


def scanned(project, line):
    name = "m.h" if "//" in line or "/*" in line else "m.py"
    return project.write({name: f"{line}\n"}).report("scan", "--no-cache")


@pytest.mark.parametrize(
    ("line", "subject", "stale", "right"),
    [
        ("constexpr uint32_t kPool = 96 * 1024;  // {}", "kPool", "64 KB", "96 KB"),
        ("constexpr uint32_t kPool = 128u * 1024u;  // {}", "kPool", "64KB", "128KiB"),
        ("static const size_t kPoolBytes = 32ULL << 10;  // {} scratch", "kPoolBytes", "64 KB", "32 KB"),
        ("const int64_t l2_bytes{{0x3000000}};  // L2 cache: {}", "l2_bytes", "32 MB", "48 MB"),
        ("#define UB_SIZE (192 * 1024)  /* UB大小：{} */", "UB_SIZE", "256KB", "192KB"),
        ("constexpr int kMaxRows = 1'048'576;  // {}", "kMaxRows", "2^21", "2^20"),
        ("constexpr int kTileElements = 32768;  // {}", "kTileElements", "128 * 128", "128 × 256"),
        ("constexpr int kTileBytes = 65536;  // = {}", "kTileBytes", "128 * 64 * 4", "128 * 128 * 4"),
        ("constexpr int kHeader = 44;  // {}", "kHeader", "32 + 8", "32 + 12"),
        ("constexpr int kKiB = 1024;\nconstexpr int kPool = 48 * kKiB;  // {}", "kPool", "32 KB", "48 KB"),
        ("void f() {{\n  data->ubSize = static_cast<int>(192 * 1024);  // {}\n}}", "ubSize", "256KB", "192KB"),
        ("BUCKET = 25 * 2**20  # {}", "BUCKET", "40 MB", "25 MB"),
        ("BUCKET: int = int(5e8)  # {}", "BUCKET", "200 MB", "500 MB"),
        ("hbm_bytes = 80 * 1024**3  # ({})", "hbm_bytes", "40 GB", "80 GB"),
        ('chip = {{\n  "l2": 50 * 1024 * 1024,  # {}\n}}', "l2", "40MB", "50MB"),
        ("f(\n  max_len=32768,  # {}\n)", "max_len", "24K", "32K"),
    ],
)
def test_a_stale_comment_is_a_warning(project, line, subject, stale, right):
    report = scanned(project, line.format(right))
    assert (report["findings"], report.verdicts(subject)) == ([], {"proved"})
    (finding,) = scanned(project, line.format(stale))["findings"]
    assert (finding["kind"], finding["severity"], finding["subject"]) == ("mismatch", "warning", subject)
    place = finding["sides"][0]
    assert place["source"][place["column"] - 1 : place["end_column"] - 1] == stale


@pytest.mark.parametrize(
    "line",
    [
        "int kVectorBytes = 32;  // 256 bits",
        "int kWidth = 256;  // 32 B",
        "int kFloatsPerBlock = 8;  // 32 B",
        "int kTile = 16 * 1024;  // 64 KB",
        "int kTileLength = 6144;  // 24KB",
        "int kPageShift = 21;  // 2 MB",
        "int kPage = 21;  // 2^21",
        "int kPongOffset = 98304;  // 32 KB",
        "int kPingBytes = 64 * 1024;  // half of 128 KB",
        "int kBothBytes = 2 * (32 * 1024);  // 32 KB",
        "int kFreeBytes = 192 * 1024 - 32768;  // 192 KB",
        "int kPoolBytes = 96 * 1024;  // 每核 48 KB",
        "int kPoolBytes = 96 * 1024;  // 32B对齐",
        "int kPoolBytes = 96 * 1024;  // was 64 KB",
        "int kPoolLimit = -1;  // 4 GB",
        "int kPoolBytes = 0;  // 4 GB",
        "int kCacheMiB = 2048;  // 2 GB",
        "int kCache = 2048;  // 2 GB",
        "int kLargest = 2147483647;  // 2^31",
        "int kRows = 128;  // 128 x 256",
        "int kTileBytes = 65536;  // 128 * 256",
        "int kMode = 1 ^ 2;  // 2 * 4",
        "int kPoolBytes = 100 / 3 * 3;  // 99 B",
        "double kHeadroom = 0.15;  // 15%",
        "int kTimeoutMs = 600000;  // 10m",
        "int kYear = 7;  // 2024-01-02",
        "parameters = 6.7e9  # 7B",
        "size = rows * 1024  # 64 KB",
    ],
)
def test_what_may_mean_something_else_is_no_finding(project, line):
    assert scanned(project, line)["findings"] == []


def test_the_message_gives_the_size_that_the_code_has(project):
    (finding,) = scanned(project, "int kPool = 96 * 1024;  // 64 KB")["findings"]
    assert finding["message"] == "`kPool` is 96 * 1024 = 98304 (96 KiB), but its comment says 64 KB"


def test_copies_of_a_line_are_one_finding(project):
    (finding,) = scanned(project, "size = 96 * 1024  # 64 KB\n" * 3)["findings"]
    assert [place["line"] for place in finding["locations"]] == [1, 2, 3]
