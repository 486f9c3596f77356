import sys
from pathlib import Path

import pytest

from tests.programs import execute
from tests.samples import FAULTY, SOUND

pytestmark = pytest.mark.slow


def wheel(repository, folder):
    execute(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, repository, check=True)
    return next(folder.glob("*.whl"))


def git_url(repository, _):
    return f"git+{repository.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_a_new_environment_drafts_checks_and_reports(project, repository, tmp_path_factory, source):
    home = tmp_path_factory.mktemp("home")
    execute(sys.executable, "-m", "venv", "--without-pip", home / "venv", check=True)
    pip = (sys.executable, "-m", "pip", "--python", home / "venv/bin/python")
    execute(*pip, "install", "--no-compile", source(repository, home), check=True)
    specproof = home / "venv/bin/specproof"

    project.write({name: text for name, text in SOUND.items() if name.startswith("models/")})
    project.write({"models/half.cpp": "int Half(int n) { return n / 2; }\n"})
    execute(specproof, "init", "models/tiling.py::plan", check=True)
    execute(specproof, "init", "models/half.cpp::Half", check=True)
    assert "0 refuted" in execute(specproof, "check", check=True).stdout

    project.write({"models/tiling.py": FAULTY["models/tiling.py"]})
    assert execute(specproof, "check", "--format", "html", "--output", "report.html").returncode == 1
    page = Path("report.html").read_text("utf-8")
    assert all(part in page for part in ("error: mismatch", "<math", "<svg", "color-scheme"))
