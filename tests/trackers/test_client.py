"""Tokens, retries and failures."""

import time

import pytest

from checker.trackers import client
from checker.trackers.tokens import token_for

SECRET = "s3cret-value"


def failure(project, url):
    run = project.run("issues", "pull", url)
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert "internal error" not in run.err
    return run.err


def test_a_token_is_sent_and_never_written(project, tracker, monkeypatch):
    tracker.token = SECRET
    tracker.file(1)
    tracker.sign_in(monkeypatch, SECRET)
    run = project.run("issues", "pull", tracker.url)
    assert run.status == 0
    written = [file.read_text() for file in project.root.rglob("*") if file.is_file()]
    assert written and SECRET not in "".join([run.out, run.err, *written])


def test_tokens_of_other_servers_are_not_sent(project, gitlab, github, monkeypatch):
    github.sign_in(monkeypatch, SECRET)
    for variable in ("GITHUB_TOKEN", "GH_TOKEN", "GITLAB_TOKEN"):
        monkeypatch.setenv(variable, SECRET)
    gitlab.token = SECRET
    assert f"set GITLAB_HOST={gitlab.origin} if GITLAB_TOKEN belongs" in failure(project, gitlab.url)
    assert {header for _, header in gitlab.requests} == {None}


@pytest.mark.parametrize(
    ("origin", "variable"),
    [
        ("https://github.com", "GITHUB_TOKEN"),
        ("https://gitlab.com", "GITLAB_TOKEN"),
        ("https://git.example", "GITEA_TOKEN"),
        ("http://git.example", None),
        ("https://git.example:8443", None),
        ("https://github.com.example", None),
    ],
)
def test_which_token_a_server_gets(monkeypatch, origin, variable):
    for name in ("GITHUB_TOKEN", "GITLAB_TOKEN", "GITEA_TOKEN", "FORGEJO_TOKEN"):
        monkeypatch.setenv(name, SECRET)
    monkeypatch.setenv("GITEA_HOST", "Git.Example")
    assert getattr(token_for(origin), "variable", None) == variable


@pytest.mark.parametrize("secret", [SECRET, f"{SECRET}\nX: y", f"{SECRET}密"])
def test_a_bad_token_is_named_but_not_shown(project, tracker, monkeypatch, secret):
    tracker.token = "another"
    tracker.sign_in(monkeypatch, secret)
    message = failure(project, tracker.url)
    assert tracker.token_variable in message and SECRET not in message


def test_a_redirect_is_followed_only_on_the_same_server(project, github, gitlab, monkeypatch):
    github.sign_in(monkeypatch, SECRET)
    github.file(1)
    github.script = [("issues/1", 301, {"Location": f"{github.api}/1?renamed"}, b"")]
    assert project.run("issues", "pull", f"{github.url}/issues/1").status == 0
    github.script = [("issues/1", 302, {"Location": f"{gitlab.origin}/elsewhere"}, b"")]
    assert f"redirects to {gitlab.origin}" in failure(project, f"{github.url}/issues/1")
    assert gitlab.requests == []


def test_a_link_to_another_server_gives_only_the_page(project, github, gitlab):
    github.link_origin = gitlab.origin
    for number in range(1, 103):
        github.file(number)
    assert "102 new" in project.run("issues", "pull", github.url).out
    assert gitlab.requests == []


def test_pages_in_a_circle_end(project, github):
    github.script = [("state=all", 200, {"Link": '<?state=all&page=2>; rel="next"'}, [])] * 3
    assert "circle" in failure(project, github.url)


@pytest.mark.parametrize(
    ("status", "headers", "body", "wait"),
    [
        (429, {"Retry-After": 7}, {}, 7),
        (403, {"Retry-After": 3}, {}, 3),
        (403, {}, {"message": "You have exceeded a secondary rate limit."}, 60),
        (429, {}, b"Retry later", 60),
        (502, {}, b"<html>", 0.5),
        (None, {}, b"", 0.5),
    ],
)
def test_waits_as_asked_and_tries_again(project, github, pauses, status, headers, body, wait):
    github.file(1)
    github.script = [("state=all", status, headers, body)]
    assert "1 new" in project.run("issues", "pull", github.url).out
    assert pauses == [wait]


@pytest.mark.parametrize("prefix", ["X-RateLimit", "RateLimit"])
def test_waits_for_a_reset_only_if_it_is_near(project, github, pauses, prefix):
    def limited(seconds):
        return [("state=all", 403, {f"{prefix}-Remaining": 0, f"{prefix}-Reset": int(time.time()) + seconds}, {})]

    github.script = limited(3000)
    assert "pull again in" in failure(project, github.url)
    assert pauses == []
    github.script = limited(100)
    assert project.run("issues", "pull", github.url).status == 0
    assert 60 < pauses[0] <= 101


def test_a_missing_repository_or_issue(project, tracker):
    assert "no such repository or issue" in failure(project, f"{tracker.origin}/perf/missing")
    assert "no such repository or issue" in failure(project, f"{tracker.url}/issues/5")
    assert list(project.root.iterdir()) == []


def test_a_dead_server(project, github):
    github.stop()
    assert f"cannot reach {github.origin}" in failure(project, github.url)


@pytest.mark.parametrize(("variable", "value"), [("ALL_PROXY", "socks://me:{}@{}"), ("SSL_CERT_FILE", "missing.pem")])
def test_settings_of_the_environment_that_cannot_work(project, github, monkeypatch, variable, value):
    monkeypatch.setenv(variable, value.format(SECRET, github.origin.removeprefix("http://")))
    message = failure(project, github.url)
    assert "set in the environment" in message and SECRET not in message


def test_a_server_that_is_no_tracker(project, github):
    github.script = [("/", 200, {}, b"<html>Welcome</html>")] * 3
    assert "does not answer as an issue tracker" in failure(project, github.url)


def test_an_answer_past_the_limit(project, github, monkeypatch):
    monkeypatch.setattr(client, "MAX_ANSWER_BYTES", 2**20)
    github.file(1, body="x" * 2**20)
    assert "more than 1 MiB" in failure(project, github.url)


def test_either_enterprise_variable_is_sent_to_its_host(project, github, monkeypatch):
    github.token, github.token_variable = SECRET, "GITHUB_ENTERPRISE_TOKEN"
    github.sign_in(monkeypatch, SECRET)
    assert project.run("issues", "pull", github.url).status == 0
    assert token_for("https://github.com") is None


def test_a_deleted_issue_is_not_called_private(project, github):
    github.script = [("issues/1", 410, {}, {"message": "This issue was deleted"})]
    assert "has deleted that issue" in failure(project, f"{github.url}/issues/1")
