import re

from tests.programs import CHECKOUT

PAGE = (CHECKOUT / "docs/diff.md").read_text(encoding="utf-8")


def test_the_manuals_example(project, commit):
    rules, before, (path, after) = re.findall(r"(?ms)^`(\S+)`:\n\n```\w+\n(.*?)^```$", PAGE)
    commit(dict([rules, before]))
    (shown,) = re.findall(r"(?ms)^\$ specproof diff HEAD\n(.*?)^```$", PAGE)
    assert project.write({path: after}).run("diff", "HEAD").out == shown
    assert project.write({path: after.replace("+ 128", "+ 127")}).report("diff", "HEAD")["summary"]["proved"] == 2
