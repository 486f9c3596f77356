"""Loopback servers that answer as the REST documentation of GitHub and GitLab says."""

import json
import os
import threading
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

from checker.trackers import waiting


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        status, headers, body = self.server.tracker.answer(self.path, self.headers)
        if status is None:
            return
        payload = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(payload), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(payload)

    def log_message(self, *_):
        pass


class FakeTracker:
    """`script` holds answers that come before the real ones: (part of a path, status, headers, body)."""

    def __init__(self):
        self.issues, self.requests, self.script = {}, [], []
        self.token = None
        self.former_apis = []
        self.clock = datetime(2024, 1, 1, tzinfo=UTC)
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.tracker = self
        self.origin = self.link_origin = f"http://127.0.0.1:{self.server.server_port}"
        self.url = f"{self.origin}/{self.repository}"
        threading.Thread(target=self.server.serve_forever, args=(0.005,), daemon=True).start()

    def stop(self):
        self.server.shutdown()
        self.server.server_close()

    def sign_in(self, monkeypatch, secret):
        monkeypatch.setenv(self.token_variable, secret)
        monkeypatch.setenv(self.host_variable, self.origin)

    def tick(self):
        self.clock += timedelta(minutes=1)
        return f"{self.clock:%Y-%m-%dT%H:%M:%SZ}"

    def file(self, number, **fields):
        issue = self.issues.setdefault(number, {"title": "A title", "body": "A body", "state": "open", "said": []})
        issue.update({"number": number, "updated_at": self.tick(), **fields})

    def comment(self, number, body, author="ada"):
        self.issues[number]["said"].append({"body": body, "author": author, "created_at": self.tick()})
        self.file(number)

    def rename(self, name):
        self.former_apis.append(self.api)
        self.api, self.url = self.api.replace("model", name), self.url.replace("model", name)

    def answer(self, target, headers):
        self.requests.append((target, headers.get("Authorization")))
        for step in self.script:
            if step[0] in target:
                self.script.remove(step)
                return step[1:]
        url = urlsplit(target)
        query = dict(parse_qsl(url.query))
        for former in self.former_apis:
            if url.path.startswith(former):
                return 301, {"Location": target.replace(former, self.api)}, {"message": "Moved Permanently"}
        if not url.path.startswith(self.api):
            return 404, {}, {"message": "Not Found"}
        if self.token and headers.get("Authorization") != f"Bearer {self.token}":
            return 401, {}, {"message": f"Bad credentials {headers.get('Authorization', '')}"}
        match url.path.removeprefix(self.api).split("/")[1:]:
            case []:
                reader = headers.get("Authorization", "").removeprefix("Bearer ")
                seen = [issue for issue in self.listed(query) if reader in issue.get("readers", [reader])]
                return self.page(url.path, query, list(map(self.as_json, seen)))
            case [number] if int(number) in self.issues:
                return 200, {}, self.as_json(self.issues[int(number)])
            case [number, self.comments_path]:
                return self.page(url.path, query, self.comments(self.issues[int(number)], query))
        return 404, {}, {"message": "Not Found"}

    def page(self, path, query, items):
        size, page = min(int(query.get("per_page", 20)), 100), int(query.get("page", 1))
        link = f'<{self.link_origin}{path}?{urlencode({**query, "page": page + 1})}>; rel="next"'
        return 200, {"Link": link} if page * size < len(items) else {}, items[(page - 1) * size : page * size]


class FakeGitHub(FakeTracker):
    repository, api, comments_path, page_path = "perf/model", "/api/v3/repos/perf/model/issues", "comments", "issues"
    token_variable, host_variable = "GH_ENTERPRISE_TOKEN", "GH_HOST"

    def listed(self, query):
        wanted = (it for it in self.issues.values() if query.get("state", "open") in ("all", it["state"]))
        return [it for it in wanted if it["updated_at"] >= query.get("since", "")]

    def as_json(self, issue):
        return {**issue, "id": 9000, "comments": len(issue["said"])}

    def comments(self, issue, query):
        return [{**it, "user": it["author"] and {"login": it["author"]}, "author": None} for it in issue["said"]]


class FakeGitLab(FakeTracker):
    repository, api = "org/perf/model", "/api/v4/projects/org%2Fperf%2Fmodel/issues"
    comments_path, page_path = "notes", "-/issues"
    token_variable, host_variable = "GITLAB_TOKEN", "GITLAB_HOST"

    def listed(self, query):
        wanted = (it for it in self.issues.values() if "readers" in it or "confidential" not in query)
        return [it for it in wanted if it["updated_at"] >= query.get("updated_after", "")]

    def as_json(self, issue):
        return {
            "id": 9000,
            "iid": issue["number"],
            "title": issue["title"],
            "description": issue["body"],
            "state": {"open": "opened"}.get(issue["state"], issue["state"]),
            "updated_at": issue["updated_at"].replace("Z", ".000Z"),
            "user_notes_count": len(issue["said"]),
            "labels": issue.get("labels", []),
            "moved_to_id": issue.get("moved_to_id"),
            "_links": {"closed_as_duplicate_of": issue.get("duplicate_of")},
        }

    def comments(self, issue, query):
        notes = [{**it, "author": it["author"] and {"username": it["author"]}, "system": False} for it in issue["said"]]
        notes.append({"body": "added a label", "created_at": issue["updated_at"], "system": True})
        return notes if query.get("sort") == "asc" else notes[::-1]


@pytest.fixture(autouse=True)
def no_ambient_tokens(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("GH_", "GITHUB_", "GITLAB_", "GITEA_", "FORGEJO_")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


@pytest.fixture
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr(waiting, "pause", taken.append)
    return taken


def serve(kind):
    tracker = kind()
    yield tracker
    tracker.stop()


@pytest.fixture
def github():
    yield from serve(FakeGitHub)


@pytest.fixture
def gitlab():
    yield from serve(FakeGitLab)


@pytest.fixture(params=["github", "gitlab"])
def tracker(request):
    return request.getfixturevalue(request.param)
