"""What a pull writes, and what it leaves alone."""

import pytest
import yaml
from markdown_it import MarkdownIt


def pull(project, url, *flags):
    run = project.run("issues", "pull", url, *flags)
    assert run.status == 0, run.err
    return run.out.splitlines()[-1]


def saved(project):
    return {file.name: file.read_text(encoding="utf-8") for file in project.root.glob("specs/issues/*.md")}


def inodes(project):
    return {file.name: file.stat().st_ino for file in project.root.glob("specs/issues/*")}


def front_matter(text):
    return yaml.safe_load(text.split("---\n")[1])


def test_writes_front_matter_body_and_comments(project, tracker):
    tracker.file(7, title='预算: "D"\nstate: open', body="first\r\nsecond\r\n", state="closed")
    tracker.comment(7, "one")
    tracker.comment(7, "two", author=None)
    assert pull(project, tracker.url) == "Issues: 1 new, 0 changed, 0 unchanged."
    text = saved(project)["7.md"]
    assert front_matter(text) | {"pulled": ""} == {
        "issue": 7,
        "state": "closed",
        "title": '预算: "D" state: open',
        "url": f"{tracker.url}/{tracker.page_path}/7",
        "pulled": "",
    }
    assert text.split("---\n")[2] == (
        "\nfirst\nsecond\n\n# Comment by ada, 2024-01-01\n\none\n\n# Comment by a deleted user, 2024-01-01\n\ntwo\n"
    )


def test_one_issue_does_not_stand_in_for_the_repository(project, tracker):
    tracker.file(1, body=None)
    tracker.file(2)
    pull(project, f"{tracker.url}/{tracker.page_path}/2#note-5")
    assert list(saved(project)) == ["2.md"]
    assert pull(project, tracker.url) == "Issues: 1 new, 0 changed, 1 unchanged."
    assert front_matter(saved(project)["1.md"])["state"] == "open"


def test_reads_every_page_of_issues_and_comments(project, tracker):
    for number in range(1, 131):
        tracker.file(number)
        tracker.comment(1, f"remark {number}")
    pull(project, tracker.url)
    files = saved(project)
    assert len(files) == 130
    assert [line for line in files["1.md"].split("\n") if "remark" in line] == [f"remark {n}" for n in range(1, 131)]


def test_pull_requests_are_left_out(project, github):
    github.file(1)
    github.file(2, pull_request={"url": "elsewhere"})
    pull(project, github.url)
    run = project.run("issues", "pull", f"{github.url}/issues/2")
    assert (run.status, list(saved(project))) == (2, ["1.md"])
    assert "pull request" in run.err


def test_second_pull_fetches_and_rewrites_only_what_changed(project, tracker):
    for number in (1, 2, 3):
        tracker.file(number)
        tracker.comment(number, "hello")
    pull(project, tracker.url)
    before = inodes(project)
    assert pull(project, tracker.url) == "Issues: 0 new, 0 changed, 3 unchanged."
    assert inodes(project) == before

    tracker.file(2, state="closed")
    tracker.requests.clear()
    assert pull(project, tracker.url) == "Issues: 0 new, 1 changed, 2 unchanged."
    assert {name for name, inode in inodes(project).items() if inode != before[name]} == {"2.md", ".pulled.json"}
    *_, listing, comments = (target for target, _ in tracker.requests)
    assert "2024-01-01T00%3A08%3A59Z" in listing
    assert f"/2/{tracker.comments_path}" in comments


def test_a_change_within_the_same_second_is_seen(project, github):
    github.file(1)
    pull(project, github.url)
    github.issues[1]["state"] = "closed"
    assert pull(project, github.url) == "Issues: 0 new, 1 changed, 0 unchanged."


def test_refresh_sees_an_edit_that_the_list_does_not_show(project, github):
    github.file(1)
    github.comment(1, "typo")
    pull(project, github.url)
    github.issues[1]["said"][0]["body"] = "mended"
    pull(project, github.url, "--refresh")
    assert saved(project)["1.md"].endswith("mended\n")


def test_a_deleted_file_comes_back_and_a_renamed_one_is_followed(project, github):
    for number in (1, 2, 3):
        github.file(number)
    pull(project, github.url)
    folder = project.root / "specs/issues"
    (folder / "1.md").unlink()
    (folder / "2.md").rename(folder / "budget.md")
    github.file(2, body="news")
    pull(project, github.url)
    assert sorted(saved(project)) == ["1.md", "3.md", "budget.md"]
    assert "news" in saved(project)["budget.md"]


def test_files_resaved_on_windows_and_damaged_progress_are_harmless(project, github):
    github.file(1)
    pull(project, github.url)
    file = project.root / "specs/issues/1.md"
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    project.write({"specs/issues/.pulled.json": "<<<<<<< ours"})
    assert pull(project, github.url) == "Issues: 0 new, 0 changed, 1 unchanged."


def test_a_clash_of_numbers_overwrites_nothing(project, github, gitlab):
    mine = f"---\nissue: 1\nstate: open\nurl: {github.url}/issues/1\n---\nMy own words.\n"
    project.write({"specs/issues/1.md": mine})
    github.file(1, body="from GitHub")
    gitlab.file(1, body="from GitLab")
    for _ in range(2):
        pull(project, github.url)
        pull(project, gitlab.url)
    assert {name: text.split("\n")[-2] for name, text in saved(project).items()} == {
        "1.md": "My own words.",
        "perf-model-1.md": "from GitHub",
        "perf-model-1-2.md": "from GitLab",
    }


def test_a_link_in_the_folder_is_not_written_through(project, github):
    (project.root / "specs/issues").mkdir(parents=True)
    (project.root / "specs/issues/1.md").symlink_to(project.root / "outside.md")
    github.file(1, title="../../outside")
    pull(project, github.url)
    assert not (project.root / "outside.md").exists()
    assert (project.root / "specs/issues/perf-model-1.md").is_file()


@pytest.mark.parametrize("number", ["../../escape", "/tmp/escape", -1, 1.5, True, 10**300])
def test_a_number_that_is_none_is_refused(project, github, number):
    github.file(number)
    run = project.run("issues", "pull", github.url)
    assert (run.status, list(project.root.iterdir())) == (2, [])
    assert "number" in run.err


def test_a_failed_pull_loses_nothing_and_the_next_goes_on(project, github, pauses):
    for number in (1, 2):
        github.file(number)
    pull(project, github.url)
    before = saved(project)
    for number in (1, 2):
        github.comment(number, "news")
    github.script = [("/2/comments", 500, {}, b"")] * 4
    assert project.run("issues", "pull", github.url).status == 2
    assert saved(project)["2.md"] == before["2.md"]
    assert pull(project, github.url) == "Issues: 0 new, 1 changed, 1 unchanged."


@pytest.mark.parametrize(
    "body",
    ["```\nx", "~~~~ text\nx\n~~~", "<!-- x", "<pre>\nx", "<script>", "<?x", "- ```\n  x", "> ```\n> x", "$$\nx"],
)
def test_nothing_left_open_swallows_a_comment(project, github, body):
    github.file(1, body=f"## Expected\n\n{body}")
    github.comment(1, body)
    github.comment(1, "last")
    pull(project, github.url)
    tokens = MarkdownIt().parse(saved(project)["1.md"].split("---\n")[2])
    assert [token.tag for token in tokens if token.type == "heading_open"] == ["h2", "h1", "h1"]


def test_a_comment_is_not_part_of_what_is_expected(project, github):
    github.file(1, state="closed", body="# Expected\n\n```\narea = side * side\n")
    github.comment(1, "It used to be `area = 2 * side`.")
    pull(project, github.url)
    report = project.check({"rules/square.yaml": "inputs: {side: 1..9}\nquantities: {area: side^2}\n"})
    assert report.alarms == []
    assert "proved" in report.verdicts("area", "specs/issues/1.md")


@pytest.mark.parametrize(
    ("server", "fields", "reason"),
    [
        ("github", {"state_reason": "completed", "labels": [{"name": "invalid input"}]}, None),
        ("github", {"state_reason": None, "labels": None}, None),
        ("github", {"state_reason": "not_planned"}, "not_planned"),
        ("github", {"state_reason": "duplicate"}, "duplicate"),
        ("github", {"labels": [{"name": "bug"}, {"name": "Reviewed/Won't Fix"}]}, "not_planned"),
        ("github", {"labels": [{"name": "duplicate"}], "state": "open"}, None),
        ("gitlab", {"duplicate_of": "https://git.example/api/v4/projects/1/issues/75"}, "duplicate"),
        ("gitlab", {"moved_to_id": 12}, "moved"),
        ("gitlab", {"labels": ["closed::wontfix"]}, "not_planned"),
    ],
)
def test_only_a_fixed_issue_binds_the_rules(project, request, server, fields, reason):
    tracker = request.getfixturevalue(server)
    tracker.file(1, **{"state": "closed", "body": "Expected: area = 2 * side", **fields})
    pull(project, tracker.url)
    assert front_matter(saved(project)["1.md"]).get("state_reason") == reason
    report = project.check({"rules/square.yaml": "inputs: {side: 1..9}\nquantities: {area: side^2}\n"})
    assert report.alarms == ([] if reason or "state" in fields else [("mismatch", "area")])


@pytest.mark.parametrize("first", ["", "guest"])
def test_a_better_token_brings_older_confidential_issues(project, gitlab, monkeypatch, first):
    gitlab.file(1, readers=["member"])
    gitlab.file(2)
    gitlab.sign_in(monkeypatch, first)
    pull(project, gitlab.url)
    gitlab.sign_in(monkeypatch, "member")
    assert pull(project, gitlab.url) == "Issues: 1 new, 0 changed, 1 unchanged."


def test_comments_that_need_a_token_are_left_out_until_there_is_one(project, gitlab, monkeypatch):
    refusal = ("/notes", 401, {}, {"message": "401 Unauthorized"})
    for number in (1, 2):
        gitlab.file(number)
        gitlab.comment(number, "a remark")
    gitlab.file(3)
    gitlab.script = [refusal]
    run = project.run("issues", "pull", gitlab.url)
    assert (run.status, run.err.count("comments are left out"), len(saved(project))) == (0, 1, 3)
    gitlab.sign_in(monkeypatch, "member")
    assert pull(project, gitlab.url) == "Issues: 0 new, 2 changed, 1 unchanged."

    gitlab.sign_in(monkeypatch, "")
    gitlab.file(1, body="news")
    gitlab.script = [refusal]
    assert pull(project, gitlab.url) == "Issues: 0 new, 1 changed, 2 unchanged."
    assert saved(project)["1.md"].endswith("news\n\n# Comment by ada, 2024-01-01\n\na remark\n")


@pytest.mark.parametrize("status", [404, 410])
def test_an_issue_that_goes_during_a_pull_is_left_out_and_asked_for_again(project, tracker, status):
    for number in (1, 2):
        tracker.file(number)
        tracker.comment(number, "a remark")
    tracker.script = [(f"/1/{tracker.comments_path}", status, {}, {"message": "This issue was deleted"})]
    run = project.run("issues", "pull", tracker.url)
    assert (run.status, list(saved(project))) == (0, ["2.md"])
    assert "issues/1 was deleted" in run.err
    assert pull(project, tracker.url) == "Issues: 1 new, 0 changed, 1 unchanged."


@pytest.mark.parametrize("redirects", [True, False])
def test_a_renamed_repository_keeps_its_files(project, tracker, redirects):
    for number in (1, 2):
        tracker.file(number)
    pull(project, tracker.url)
    tracker.rename("costs")
    tracker.file(2, state="closed")
    if redirects:
        tracker.file(1, body="news")
    else:
        tracker.former_apis.clear()
    assert pull(project, tracker.url) == "Issues: 0 new, 2 changed, 0 unchanged."
    assert front_matter(saved(project)["1.md"])["url"] == f"{tracker.url}/{tracker.page_path}/1"
    assert pull(project, tracker.url) == "Issues: 0 new, 0 changed, 2 unchanged."


def test_another_repository_of_the_server_is_no_new_name(project, github):
    github.file(1, body="first")
    pull(project, github.url)
    github.script = [(github.api, 200, {}, [github.as_json(github.issues[1])])] * 2
    github.rename("costs")
    github.file(1, body="second")
    assert pull(project, github.url) == "Issues: 1 new, 0 changed, 0 unchanged."
    assert saved(project)["1.md"].endswith("first\n")


@pytest.mark.parametrize("page", ["tree/main/docs", "releases", "issues/new"])
def test_any_page_of_a_repository_names_it(project, github, page):
    github.file(1)
    pull(project, f"{github.url}/{page}")
    assert front_matter(saved(project)["1.md"])["url"] == f"{github.url}/issues/1"
