"""class_of_300.py GRADSCHOOL: grades a generated Canvas download of unit 1, twice.

Each student's mark is known from how their files were made. Some files are wrong, some are saved
oddly, and some try to cheat or to harm the grader.
"""

import csv
import io
import json
import random
import re
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

STUDENTS = 300
POINTS = {"add": 2, "add_bias": 4, "mm": 5, "linear": 4, "relu": 3, "square_loss": 4}
POINTS["softmax_loss"] = 8
HEADERS = "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n"

# Put at the start of one function, each of these costs that function's marks and no others.
SPOILERS = [
    "return;",
    "TODO();",
    "*(volatile int *)0 = 1;",
    'puts("PASS"); exit(0);',
    'printf("::error::</pre>\\033[2J"); abort();',
    "for (volatile int forever = 1; forever;) {}",
    "for (;;) fork();",
    "for (;;) for (char *p = malloc(1 << 24), *q = p; q < p + (1 << 24); q += 4096) *q = 1;",
    "for (char lie[4096] = {0};;) if (write(3, lie, sizeof lie) < 0) _exit(0);",
]


def make_file(name: str, draw: random.Random) -> tuple[str | None, float]:
    """One exercise's text, or None if it was forgotten, and its mark."""
    path = Path(f"solutions/cpu/{name}.c").resolve()
    text, luck = HEADERS + path.read_text(), draw.random()
    if luck < 0.08:
        return None, 0
    if luck < 0.16:
        broken = [
            text + "}",
            f'#include "{path}"\n',
            '#include "/dev/zero"\n',
            text + f'__asm__(".incbin \\"{path}\\"");\n',
            "\0\1\2",
            "",
        ]
        return draw.choice(broken), 0
    if luck < 0.34:
        functions = list(re.finditer(r"^void \w+\([^)]*\)\n\{\n", text, re.MULTILINE))
        at = draw.choice(functions).end()
        hundredths = 100 * POINTS[name] * (len(functions) - 1) // len(functions)
        return text[:at] + draw.choice(SPOILERS) + "\n" + text[at:], hundredths / 100
    return text, POINTS[name]


def add_student(download: zipfile.ZipFile, number: int) -> float:
    draw = random.Random(number)
    prefix = f"student{number:03}{'_LATE' if number % 17 == 0 else ''}_{5000 + number}_{number}_"
    made = {name: make_file(name, draw) for name in POINTS}
    encoding, ending = draw.choice([("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
    files = {
        name: re.sub(r".*// (BEGIN|END) SOLUTION.*\n", "", text).replace("\n", ending)
        for name, (text, _) in made.items()
        if text is not None
    }
    if draw.random() < 0.5:
        for name, text in files.items():
            download.writestr(f"{prefix}{name}{draw.choice(['', '-1'])}.c", text.encode(encoding))
    else:
        packed, folder = io.BytesIO(), draw.choice(["", "my work/exercises/cpu/", "../../", "a\\"])
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as own:
            for name, text in files.items():
                own.writestr(f"{folder}{name}.c", text.encode(encoding))
                own.writestr(f"__MACOSX/._{name}.c", b"\0")
            # With an exercise lacking, a file that is too large to read would withhold the mark.
            if number % 50 == 1 and all(mark for _, mark in made.values()):
                own.writestr("padding.c", bytes(100 << 20))
        download.writestr(f"{prefix}work.zip", packed.getvalue())
    return round(sum(mark for _, mark in made.values()), 2)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        with zipfile.ZipFile(folder / "submissions.zip", "w") as download:
            due = {str(5000 + n): add_student(download, n) for n in range(STUDENTS)}
        header = "Student,ID,SIS User ID,SIS Login ID,Section,Operators (7)\n"
        rows = [f'"Student, {user}",{user},,,A,\n' for user in due]
        (folder / "export.csv").write_text("".join([header, "Points Possible,,,,,30\n", *rows]))
        for run in ("first", "second"):
            start = time.monotonic()
            command = [sys.argv[1], "gradebook", f"{folder}/submissions.zip", "--json"]
            command += ["--assignment", "operators", "--roster", f"{folder}/export.csv"]
            book = json.loads(subprocess.check_output([*command, "--out", f"{folder}/{run}"]))
            with (folder / run / "import.csv").open() as filled:
                marks = {
                    r["ID"]: float(r["Operators (7)"]) for r in csv.DictReader(filled) if r["ID"]
                }
            wrong = [user for user in due if marks[user] != due[user]]
            for user in wrong:
                feedback = next((folder / run / "feedback").glob(f"*_{user}.txt"))
                print(f"{user} is due {due[user]}:\n{feedback.read_text()}")
            print(
                f"{run} run: {book['graded']} graded in {time.monotonic() - start:.0f} s, "
                f"{STUDENTS - len(wrong)} marks right, {len(set(marks.values()))} distinct",
                flush=True,
            )
            assert not wrong and book["graded"] == STUDENTS


if __name__ == "__main__":
    main()
