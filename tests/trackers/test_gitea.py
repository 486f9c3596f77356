"""Pulls from a real Gitea, started on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import httpx
import pytest

from tests.programs import CHECKOUT, require

EXAMPLE = CHECKOUT / "examples/asw-regression"
NOBODY = 65534
SETTINGS = """
RUN_MODE = prod
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://localhost:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = {home}/gitea.db
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
[indexer]
ISSUE_INDEXER_TYPE = db
[cron.update_checker]
ENABLED = false
[oauth2]
ENABLED = false
[actions]
ENABLED = false
[log]
LEVEL = Warn
"""


class Gitea:
    def __init__(self, origin, token):
        self.origin, self.token = origin, token
        self.api = httpx.Client(
            base_url=f"{origin}/api/v1", headers={"Authorization": f"token {token}"}, timeout=60, trust_env=False
        )

    def send(self, method, path, **fields):
        return self.api.request(method, path, json=fields).raise_for_status().json()

    def repository(self, name, **fields):
        self.send("POST", "/user/repos", name=name, **fields)
        return f"{self.origin}/ada/{name}"

    def wait_until_up(self, server):
        while server.poll() is None:
            try:
                return self.api.get("/version")
            except httpx.TransportError:
                time.sleep(0.1)
        pytest.fail("gitea ended before it answered")


@pytest.fixture(scope="module")
def gitea():
    program = require("gitea")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    # Not pytest's own temporary folder, which another user may not enter.
    with tempfile.TemporaryDirectory(prefix="gitea-") as home:
        settings = Path(home, "app.ini")
        settings.write_text(SETTINGS.format(port=port, home=home))
        how = {"cwd": home, "env": {"HOME": home, "USER": "gitea", "PATH": os.environ["PATH"]}}
        if os.geteuid() == 0:
            # Gitea refuses to run as root.
            how |= {"user": NOBODY, "group": NOBODY, "extra_groups": []}
            for path in (home, settings):
                os.chown(path, NOBODY, NOBODY)
        command = [program, "--work-path", home, "--config", str(settings)]
        subprocess.run([*command, "migrate"], check=True, timeout=300, **how)
        account = "admin user create --username ada --email ada@example.com --random-password --access-token"
        made = subprocess.check_output([*command, *account.split(), "--must-change-password=false"], text=True, **how)
        token = next(line.split()[-1] for line in made.splitlines() if "token" in line.lower())
        with subprocess.Popen([*command, "web"], **how) as server:
            try:
                gitea = Gitea(f"http://127.0.0.1:{port}", token)
                with gitea.api:
                    gitea.wait_until_up(server)
                    yield gitea
            finally:
                server.kill()


def test_a_closed_issue_turns_its_fault_into_a_regression(project, gitea):
    shutil.copytree(EXAMPLE, project.root, dirs_exist_ok=True, ignore=shutil.ignore_patterns("issues", ".*"))
    url = gitea.repository("matmul")
    body = "预算是 `D = L2/(B·K·dt)`。\r\n\r\n## 期望\r\n\r\n`D = ⌊L2/(K·dt)⌋`"
    gitea.send("POST", "/repos/ada/matmul/issues", title="分组预算除以了 batch 数", body=body)

    def kinds_of_budget_fault():
        assert project.run("issues", "pull", url).status == 0
        findings = project.check()["findings"]
        return [f["kind"] for f in findings if f["subject"] == "D" and f["locations"][0]["path"] == "models/asw.py"]

    assert kinds_of_budget_fault() == ["mismatch"]
    gitea.send("POST", "/repos/ada/matmul/issues/1/comments", body="Fixed.")
    gitea.send("PATCH", "/repos/ada/matmul/issues/1", state="closed")
    assert kinds_of_budget_fault() == ["regression"]


def test_pages_comments_and_pull_requests(project, gitea):
    url = gitea.repository("busy", auto_init=True, default_branch="main")
    for number in range(1, 53):
        gitea.send("POST", "/repos/ada/busy/issues", title=f"Issue {number}")
    for number in range(1, 53):
        gitea.send("POST", "/repos/ada/busy/issues/1/comments", body=f"remark {number}")
    gitea.send("POST", "/repos/ada/busy/contents/note.txt", content="eA==", new_branch="change")
    gitea.send("POST", "/repos/ada/busy/pulls", title="A change", head="change", base="main")

    assert "52 new" in project.run("issues", "pull", url).out
    assert (project.root / "specs/issues/1.md").read_text().count("# Comment by ada") == 52
    assert "pull request" in project.run("issues", "pull", f"{url}/issues/53").err
    gitea.send("PATCH", "/repos/ada/busy/issues/2", body="news")
    assert "0 new, 1 changed, 51 unchanged" in project.run("issues", "pull", url).out


def test_a_private_repository_needs_its_token(project, gitea, monkeypatch):
    url = gitea.repository("private", private=True)
    gitea.send("POST", "/repos/ada/private/issues", title="Hidden")
    assert "if it is private, set GITEA_TOKEN and GITEA_HOST" in project.run("issues", "pull", url).err
    monkeypatch.setenv("GITEA_HOST", gitea.origin)
    monkeypatch.setenv("GITEA_TOKEN", "0" * 40)
    assert "refuses the token in GITEA_TOKEN" in project.run("issues", "pull", url).err
    monkeypatch.setenv("GITEA_TOKEN", gitea.token)
    assert "1 new" in project.run("issues", "pull", url).out


def test_a_renamed_repository_and_a_rejected_issue(project, gitea):
    url = gitea.repository("before")
    label = gitea.send("POST", "/repos/ada/before/labels", name="Reviewed/Won't Fix", color="#eeeeee")
    gitea.send("POST", "/repos/ada/before/issues", title="A proposal", labels=[label["id"]])
    assert "1 new" in project.run("issues", "pull", f"{url}/src/branch/main").out
    gitea.send("PATCH", "/repos/ada/before/issues/1", state="closed")
    gitea.send("PATCH", "/repos/ada/before", name="after")
    assert "0 new, 1 changed" in project.run("issues", "pull", f"{gitea.origin}/ada/after/releases").out
    assert "state_reason: not_planned" in (project.root / "specs/issues/1.md").read_text()
