"""The tracker whose issues release 0.1.0 pulled into tests/released/issues/."""

from tests.programs import CHECKOUT

FOLDER = CHECKOUT / "tests/released/issues"
ORIGIN = "https://git.example"  # in place of the loopback server's


def fill(tracker):
    tracker.file(1, state="closed", title='预算: "D" 太小', body="It is wrong.\r\n\r\n## 期望\r\n\r\n`D = floor(L2/K)`")
    tracker.comment(1, "The model has `D = L2/(B·K)`.")
    tracker.file(2, title="One too many", body="```\nD = floor(L2/K) + 1")
    tracker.comment(2, "Seen again.", author=None)
    tracker.file(3, state="closed", state_reason="not_planned", title="Halve it", body="Expected: D = L2/(2·K)")
