import re
import shlex

from tests.programs import CHECKOUT, git

BLOCK = re.compile(r"(?:Save (?:it|this) as\s`(?P<path>[^`]+)`:\n\n```\w+|```console)\n(?P<body>.*?)```", re.DOTALL)


def shows(printed, quoted):
    """A line of `…` stands for any lines."""
    return re.fullmatch(".*".join(map(re.escape, re.split(r"(?m)^…\n", quoted))), printed, re.DOTALL)


def run_page(project, name):
    """Saves the page's files and runs its commands. Returns how many of those there are."""
    commands = 0
    for block in BLOCK.finditer((CHECKOUT / "docs" / name).read_text(encoding="utf-8")):
        if block["path"]:
            project.write({block["path"]: block["body"]})
            continue
        for session in block["body"].split("$ specproof ")[1:]:
            command, _, quoted = session.partition("\n")
            run = project.run(*shlex.split(command))
            assert run.status in (0, 1), run.err
            assert shows(run.out + run.err, quoted), run.out
            commands += 1
    return commands


def test_the_page_on_drafts_runs_as_written(project):
    assert run_page(project, "init.md") == 3
    quoted = re.search(r"(?s)```yaml\n(.*?)```", (CHECKOUT / "docs/init.md").read_text(encoding="utf-8"))[1]
    assert (project.root / "rules/read_bytes.yaml").read_text(encoding="utf-8").endswith(quoted)


def follow(project, page):
    """Save the page's files and run its commands. Returns how many of those were specproof's."""
    commands = 0
    for block in BLOCK.finditer((CHECKOUT / page).read_text(encoding="utf-8")):
        if block["path"]:
            project.write({block["path"]: block["body"]})
            continue
        for transcript in re.split(r"(?m)^\$ ", block["body"])[1:]:
            command, _, quoted = transcript.partition("\n")
            program, *arguments = shlex.split(command)
            if program == "git":
                git(".", *arguments)
                continue
            run = project.run(*arguments)
            assert run.status in (0, 1), run.err
            assert shows(run.out + run.err, quoted), run.out
            commands += 1
    return commands


def test_the_tutorial_runs_as_written(project):
    assert follow(project, "docs/tutorial.md") == 8
    assert "kv_pages" in (project.root / "report.html").read_text(encoding="utf-8")


def test_the_readme_quotes_real_findings(project):
    review, regression = re.findall(r"```text\n(.*?)```", (CHECKOUT / "README.md").read_text("utf-8"), re.DOTALL)
    git(project.write({"models/asw.py": (CHECKOUT / "models/asw.py").read_text("utf-8")}).root, "init")
    git(".", "add", ".")
    git(".", "commit", "-m", "Add the model")
    project.write({"models/asw.py": (CHECKOUT / "examples/asw-regression/models/asw.py").read_text("utf-8")})
    assert shows("\n" + project.run("diff", "HEAD").out, f"…\n{review}…\n")
    run = project.run("check", str(CHECKOUT / "examples/asw-regression"), "--no-cache")
    assert shows(run.out, f"…\n{regression}…\n")


def test_links_between_pages_lead_somewhere():
    pages = [CHECKOUT / "README.md", CHECKOUT / "CHANGELOG.md", *CHECKOUT.glob("docs/*.md")]
    for page in pages:
        prose = re.sub(r"(?s)```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"))
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                headings = re.findall(r"(?m)^#+ (.+)$", target.read_text(encoding="utf-8"))
                assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings], (page, anchor)
