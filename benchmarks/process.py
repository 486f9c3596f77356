"""Time and weigh a whole process."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

PROGRAM = str(Path(sys.executable).with_name("specproof"))
CHECK = (PROGRAM, "check")


class Measured(NamedTuple):
    """A negative `status` is the signal that ended the process."""

    status: int
    out: str
    err: str
    seconds: float
    cpu_seconds: float
    megabytes: float


def measure(command: Sequence[str], folder: Path, caps: Mapping[int, int] | None = None) -> Measured:
    """`caps` maps `resource` limits to their values."""

    def apply_caps() -> None:
        for limit, value in (caps or {}).items():
            resource.setrlimit(limit, (value, value))

    with tempfile.TemporaryFile("w+", encoding="utf-8") as out, tempfile.TemporaryFile("w+", encoding="utf-8") as err:
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=out, stderr=err, preexec_fn=apply_caps)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        cpu_seconds = usage.ru_utime + usage.ru_stime
        return Measured(process.returncode, out.read(), err.read(), seconds, cpu_seconds, peak_bytes / 1e6)


def write_files(folder: Path, files: Mapping[str, str]) -> Path:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder
