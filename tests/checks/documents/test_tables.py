"""Derived cells and totals. In each table, `⟦wrong¦right⟧` marks the cell that one of its two versions has wrong."""

import re

import pytest

from checker.checks.documents.run import check_plain_arithmetic
from checker.design.context import RunContext

CHOICE = re.compile("⟦(.*?)¦(.*?)⟧")
CHECKED = {
    "ratio": "N,Before,After,Speed-up; a,12.6,4.2,3.0x; b,48.4,12.1,4.0x; c,190,38,⟦6.2¦5.0⟧x; d,756,168,4.5x",
    "three rows": "N,Before,After,Speed-up; a,12.6,4.2,3.0x; b,48.4,12.1,4.0x; c,190,38,⟦6.2¦5.0⟧x",
    "two rows": "N,Before,After,Speed-up; a,447,239,1.87x; b,190,38,⟦6.20¦5.00⟧x",
    "three metrics": "Metric,Old,New,Gain; a,85 GB/s,180 GB/s,2.1x; b,15 GB/s,42 GB/s,⟦4.2¦2.8⟧x; c,8 s,3 s,2.7x",
    "gains": "Metric,Old,New,Gain; a,15.2 ms,12.8 ms,+15.8%; b,65.8,78.1,+⟦28.1¦18.7⟧%; c,24.3 GB,24.5 GB,-0.8%",
    "two of two digits": "N,Old,New,Speed-up; a,67,495,7.4x; b,134,989,⟦9.4¦7.4⟧x",
    "short, against the first": "N,Time,Busy,vs first; a,9.80,-,1.0x; b,8.21,7.67,1.19x; c,7.12,6.62,⟦2.07¦1.38⟧x",
    "sizes for each": "Part,Size per GPU; a,140 GB; b,140 GB; c,560 GB; Total,⟦940¦840⟧ GB",
    "spaced digits": "Part,Rows; a,12 098; b,1 902; c,500; Total,⟦15500¦14500⟧",
    "saved sizes": "Part,Savings; a,5.8 GB; b,1.5 GB; Total,⟦9.3¦7.3⟧ GB",
    "a part named top": "Step,Time; parse,5 ms; top-K,10 ms; send,20 ms; Total,⟦45¦35⟧ ms",
    "units": "N,Old,New,加速比; a,1.2 s,400 ms,3.0; b,2.0 s,500 ms,4.0; c,3.0 s,1.2 s,⟦3.5¦2.5⟧; d,9.0 s,2.0 s,4.5",
    "change": "N,Old,New,Change; a,200,150,−25%; b,400,440,+10%; c,500,410,−⟦28¦18⟧%; d,80,120,+50%",
    "sign": "N,Old,New,Change; a,200,150,-25%; b,400,440,+10%; c,500,410,⟦+¦-⟧18%; d,80,120,+50%",
    "percent in header": "N,旧,新,降低 (%); a,200,150,25.0; b,400,360,10.0; c,500,410,⟦28.0¦18.0⟧; d,80,40,50.0",
    "difference": "N,A (ms),B (ms),Diff (ms); a,9.5,7.0,2.5; b,8.1,4.0,4.1; c,7.7,1.2,⟦5.5¦6.5⟧; d,3.0,2.2,0.8",
    "points": "N,Old,New,Δ; a,62.0%,71.0%,+9.0%; b,50.5%,52.0%,+1.5%; c,80.0%,77.0%,-⟦4.0¦3.0⟧%; d,10.0%,30.0%,+20.0%",
    "share": "Part,Time,占比; a,50 ms,25.0%; b,80 ms,40.0%; c,30 ms,⟦25.0¦15.0⟧%; d,40 ms,20.0%",
    "share of a column": "N,Hits,Calls,Hit rate; a,50,200,25%; b,80,100,80%; c,30,300,⟦20¦10⟧%; d,45,50,90%",
    "first row": "GPUs,Rows/s,Speedup; 1,216.5,1.00; 2,417.6,1.93; 4,838.2,⟦5.81¦3.87⟧; 8,1652.9,7.63",
    "previous row": "Year,Users,Growth; a,200,–; b,250,+25%; c,300,+20%; d,450,+⟦60¦50⟧%; e,495,+10%",
    "rows": "Size,S,M,L,XL; Before,12.6,48.4,190,756; After,4.2,12.1,38,168; Speed-up,3.0x,4.0x,⟦6.2¦5.0⟧x,4.5x",
    "named operands": "N,Old,New,Old / New; a,12.6,4.2,3.0; b,48.4,12.1,4.0; c,190,38,⟦6.2¦5.0⟧; d,756,168,4.5",
    "in brackets": "N,Old,New; a,200,150 (-25%); b,400,440 (+10%); c,500,410 (-⟦28¦18⟧%); d,80,120 (+50%)",
    "equal cells": "N,Old,New,Speed-up; a,10.0,5.0,2.0x; b,24.0,12.0,2.0x; c,36.0,18.0,⟦3.0¦2.0⟧x; d,50.0,25.0,2.0x",
    "with a mean": "N,A,B,Ratio; a,20,20,1.00; b,60,30,2.00; c,160,40,⟦5.00¦4.00⟧; d,640,80,8.00; Mean,220,42.5,3.75",
    "metrics": "Metric,Old,New,Change; Mean time,200,150,-25%; b,400,440,+10%; c,500,410,-⟦28¦18⟧%; d,80,120,+50%",
    "mixed marks": "N,Old,New,Gain; a,20 s,7 s,65% faster; b,90 s,2 s,45x faster; c,50 s,6 s,⟦78¦88⟧%; d,4 s,3 s,25%",
    "fractions": "N,Got,Aim,Delta; a,0.41,0.45,-4%; b,0.59,0.61,-2%; c,0.70,0.62,+⟦12¦8⟧%; d,0.33,0.30,+3%",
    "whole numbers": "N,Old,New,Saved; a,10 GB,8 GB,2 GB; b,9 GB,4 GB,5 GB; c,7 GB,1 GB,⟦5¦6⟧ GB; d,6 GB,3 GB,3 GB",
    "efficiency": "GPUs,Speedup,Efficiency; 1,1.00,100%; 2,1.90,95%; 4,3.60,⟦80¦90⟧%; 8,6.40,80%",
    "shares and a total": "P,Time,% of total; a,50,25%; b,80,40%; c,30,⟦25¦15⟧%; d,40,20%; Total,200,100%",
    "total of shares": "Part,Share; a,25%; b,50%; c,25%; Total,⟦90¦100⟧%",
    "prices": "Part,Cost; a,$100; b,$250; c,$50; Total,$⟦500¦400⟧",
    "total": "Part,Size; a,1.50 GB; b,250 MB; c,6.00 GB; **Total**,**⟦5.75¦7.75⟧ GB**",
    "total of two": "部分,行数; a,650; b,120; 合计,⟦870¦770⟧",
    "total that is short": "Part,Files,Lines; a,2,100; b,3,250; c,1,40; Total,6,⟦490¦390⟧",
    "total before a mean": "Part,Lines; a,100; b,250; c,40; Total,⟦300¦390⟧; Mean,130",
    "total column": "N,Read,Write,Total; a,10,5,15; b,20,7,27; c,30,9,⟦49¦39⟧",
}
QUIET = {
    "one cell": "N,Before,After,Speed-up; a,190,38,6.2x",
    "short, by chance": "N,P,Q,R,Speed-up; a,8,4,7,2x; b,9,5,3,2.4x",
    "short, and far off": "N,Before,After,Speed-up; a,12.6,4.2,3.0x; b,48.4,12.1,4.0x; c,190,38,62x",
    "short, with another baseline": "N,P,Q,R,Speed-up; a,12.6,9,4.2,3.0x; b,48.4,20,12.1,4.0x; c,190,152,38,4.0x",
    "half": "N,A,B,Ratio; a,6,2,3.0; b,8,2,4.0; c,10,2,5.0; d,7,2,9.1; e,9,2,1.7; f,11,2,8.3",
    "no such header": "N,A,B,Score; a,12.6,4.2,3.0; b,48.4,12.1,4.0; c,190,38,6.2; d,756,168,4.5",
    "a rate's unit": "Users,Latency,Load (req/s); 1,2.0,0.50; 2,2.5,0.80; 4,3.2,1.25; 8,5.0,1.31",
    "nearly a copy": "GPUs,Weak scaling; 1,1.00; 2,1.98; 4,3.96; 8,7.95; 16,13.19",
    "two baselines": "N,Time,Speed-up; a,90,1.0; b,45,2.0; c,30,3.0; d,20,4.5; e,60,1.0; f,20,3.0",
    "unlike metrics": "Metric,Old,New,Gain; a,9 ms,3 ms,3x; b,8 ms,2 ms,4x; c,10 MB,2 MB,5x; d,100,600,6x",
    "ellipsis": "Kernel,Time; a,48.0; b,12.5; …,…; Total,83.2",
    "top": "Top 3 kernels,Time; a,48.0; b,12.5; c,6.5; Total,83.2",
    "of which": "部分,大小; 权重,14; 其中嵌入,2; 激活,6; 合计,20",
    "subtotals": "P,Lines; a,10; b,20; Subtotal,30; c,5; d,7; Subtotal,12; Total,42",
    "rates": "Stage,Throughput; a,447; b,463; Total,461",
    "peaks": "Stage,Peak memory; a,4 GB; b,9 GB; Total,10 GB",
    "weights": "Part,Count,Size; a,2,10; b,3,20; Total,5,80",
    "far from its rows": "Item,Value; Layers,32; Heads,8; Total,7B",
    "best so far": "Run,Loss,Delta; a,1.50,-; b,1.41,-0.09; c,1.37,-0.04; d,1.30,-0.07; e,1.44,+0.14; f,1.28,-0.02",
    "rounded up": "N,Old,New,Increase; a,200,500,150%; b,341,682,100%; c,100,800,700%; d,1365,8192,501%",
    "of means": "N,Raw,Packed,Avg ratio; a,6.0,2.0,3.00; b,8.0,2.0,4.00; c,9.00,2.00,4.50; d,7.00,2.00,3.57",
    "total of the last rows": "Phase,Time; Training,600 s; Plain eval,120 s; Long eval,410 s; Total eval,530 s",
    "total of another form": "Part,Size; a,2.4 MB; b,9.4 MB; c,9.4 MB; Total,15.7 MB compressed",
    "facts": "Metric,Value; Files,6; Authors,3; Total lines,2000",
}


def errors_in(folder, table):
    header, *rows = (f"| {' | '.join(row.split(','))} |\n" for row in table.split("; "))
    (folder / "doc.md").write_text("".join([header, "|---" * (header.count("|") - 1) + "|\n", *rows]), encoding="utf-8")
    return check_plain_arithmetic(["doc.md"], RunContext(folder)).findings


@pytest.mark.parametrize("table", CHECKED.values(), ids=CHECKED)
def test_the_wrong_cell_is_the_one_finding(tmp_path, table):
    assert errors_in(tmp_path, CHOICE.sub(r"\2", table)) == []
    (finding,) = errors_in(tmp_path, CHOICE.sub(r"\1", table))
    assert finding.locations[0].line == table[: table.index("⟦")].count("; ") + 2
    assert finding.fix and not finding.fix.is_safe


@pytest.mark.parametrize("table", QUIET.values(), ids=QUIET)
def test_a_table_that_may_be_right_has_no_finding(tmp_path, table):
    assert errors_in(tmp_path, table) == []


@pytest.mark.parametrize("table", CHECKED.values(), ids=CHECKED)
def test_the_fix_gives_the_right_cell(project, table):
    errors_in(project.root, CHOICE.sub(r"\2", table))
    right = (project.root / "doc.md").read_bytes()
    errors_in(project.root, CHOICE.sub(r"\1", table))
    project.run("check", "--fix", "--unsafe-fixes")
    assert (project.root / "doc.md").read_bytes() == right


HTML = """<table>
<tr><th rowspan="2">N</th><th colspan="2">Time (ms)</th><th rowspan="2">Speed-up</th></tr>
<tr><th>Old</th><th>New</th></tr>
<tr><td>a</td><td>12.6</td><td>4.2</td><td>3.0x</td></tr>

<tr>
  <td>b</td><td>48.4</td>
  <td>11.0</td><td><b>4.4x</b></td>
</tr>
<tr><td>c</td><td>190</td><td>38</td>
  <td align="right"><b>{}x</b></td></tr>
</table>
"""


def test_a_cell_in_html_is_fixed_on_its_own_line(project):
    (finding,) = project.check({"doc.md": HTML.format("6.2")})["findings"]
    assert finding["message"].endswith("is 5, not 6.2x")
    project.run("check", "--fix", "--unsafe-fixes")
    assert (project.root / "doc.md").read_text() == HTML.format("5.0")


def test_a_figure_that_spans_rows_is_not_added_twice(project):
    rows = '<tr><td>a<td rowspan="2">10<tr><td>b<tr><td>c<td>5<tr><td>Total<td>15'
    assert project.check({"doc.md": f"<table><tr><th>Part<th>Size{rows}</table>\n"})["findings"] == []
