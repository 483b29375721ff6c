"""Classroom 50 runs this in the student's checkout. It builds the grader, which writes result.json.

Students are shown release-body.md, so the grader's report goes there. The exit status is 0 whenever
there is a mark. After any other the platform writes its own page, and the run's summary says why.
"""

import html
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

COURSE = Path(__file__).resolve().parent / "course"

# GitHub refuses a release whose text has more than 125,000 characters.
MOST_CHARACTERS = 100_000


def build() -> None:
    for tool in (COURSE / "framework/tools").iterdir():
        tool.chmod(0o755)
    subprocess.run([COURSE / "framework/tools/install-packages", "build", "data"], check=True)
    subprocess.run(["make", "-C", COURSE, "NVCC="], check=True)


def recover_given(folder: Path) -> None:
    """Writes out each version of given/ in the checkout's history, in case a file was moved away.

    This bundle is public, so it has only their digests. The grader takes the files that match.
    """
    command = ["git", "-c", "safe.directory=*", "rev-list", "--objects", "HEAD", "--", "given"]
    listing = subprocess.run(command, capture_output=True, check=False).stdout
    for name, file in re.findall(rb"^(\w+) given/\w+/(\w+\.cu?)$", listing, re.MULTILINE):
        path = folder / name.decode() / file.decode()
        path.parent.mkdir(exist_ok=True)
        show = [*command[:3], "cat-file", "blob", name.decode()]
        path.write_bytes(subprocess.run(show, capture_output=True, check=False).stdout)


def as_page(report: str) -> str:
    """In <pre>, Markdown is not read, and with < escaped nothing can end the block."""
    text = html.escape(report, quote=False)
    if len(text) > MOST_CHARACTERS:
        text = text[:MOST_CHARACTERS] + "\nThe rest is left out: run `gradschool grade .` for it.\n"
    return f"<pre>\n{text}</pre>\n"


def grade(given: str) -> int:
    result, body = Path("result.json"), Path("release-body.md")
    for path in (result, body):
        path.unlink(missing_ok=True)
    options = ["--format", "classroom50", "--out", str(result), "--private", given]
    command = [str(COURSE / "build/gradschool"), "grade", ".", *options]
    report = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=False).stdout
    page = as_page(report)
    body.write_text(page, encoding="utf-8")
    with open(os.environ.get("GITHUB_STEP_SUMMARY", os.devnull), "a", encoding="utf-8") as summary:
        summary.write(page)
    tests = json.loads(result.read_bytes())["tests"]
    return 0 if tests and tests[0]["extra_data"]["status"] in ("pass", "fail") else 1


if __name__ == "__main__":
    build()
    with tempfile.TemporaryDirectory() as scratch:
        recover_given(Path(scratch))
        sys.exit(grade(scratch))
