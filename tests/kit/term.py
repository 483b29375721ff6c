"""term.py GRADSCHOOL [STUDENTS]: takes a made-up term through Canvas and through Moodle.

Each assignment is graded, marked and imported; then some marks are revised, and all is graded
again. Every mark must be the one that term_plan works out, and a second gradebook, made from
nothing, must have the same marks.
"""

import csv
import io
import json
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from fractions import Fraction
from pathlib import Path

import term_plan
from term_plan import ASSIGNMENTS, Assignment
from term_sites import Canvas, Moodle, Site, read_csv, write_csv


def write_course(folder: Path, site: Site) -> None:
    """JSON is YAML too."""
    assignments = []
    for a in ASSIGNMENTS:
        entry = {"name": a.name, "exercises": [f"cpu/{a.exercise}"], "points": a.points}
        entry |= {"due": f"{a.due:%Y-%m-%d %H:%M}", "weight": a.weight}
        entry["questions"] = {"1.2": a.question} if a.question else {}
        entry["extra_credit"] = ["cpu/add"] if a.extra else []
        entry["extensions"] = {
            student.address: f"{days} days"
            for (name, student), days in site.plan.extensions.items()
            if name == a.name
        }
        if a.in_pairs and isinstance(site, Canvas):
            entry["groups"] = [[s.address for s in w.members] for w in site.plan.works[a.name]]
        assignments.append(entry)
    exercises = [
        {"name": f"cpu/{name}", "points": points, "hints": ["a", "b", "c"]}
        for name, points in [("add", 1), ("relu", 1), ("sgd", 4)]
    ]
    lesson = "handouts/01-operators.md"
    course = {
        "time_zone": "America/New_York",
        "late_penalty": f"{100 * term_plan.PENALTY}%",
        "slip_days": term_plan.SLIP_DAYS,
        "penalize_on_canvas": True,
        "assignments": assignments,
        "units": [{"number": 1, "title": "Operators", "lesson": lesson, "exercises": exercises}],
    }
    (folder / "handouts").mkdir(parents=True)
    (folder / "handouts/course.yaml").write_text(json.dumps(course, indent=1))
    (folder / "solutions").symlink_to(Path("solutions").resolve())
    shutil.copy(lesson, folder / lesson)


def gradschool(folder: Path, *arguments: str | Path) -> str:
    command = [sys.argv[1], *arguments, "--course", folder / "handouts/course.yaml"]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    assert run.stdout and run.returncode in (0, 1), run.stderr
    return run.stdout


def grade(folder: Path, site: Site, assignment: Assignment, out: Path) -> int:
    """Returns how many submissions were run."""
    (folder / "download.zip").write_bytes(site.download(assignment))
    write_csv(folder / "export.csv", site.export(assignment))
    options: list[str | Path] = ["--assignment", assignment.name, "--out", out, "--json"]
    options += ["--roster", folder / "export.csv"]
    if isinstance(site, Canvas):
        works = site.plan.works[assignment.name]
        times = [[w.members[0].address, f"{w.time:%Y-%m-%d %H:%M:30}"] for w in works]
        write_csv(folder / "times.csv", [["student", "time"], *times])
        options += ["--times", folder / "times.csv"]
    book = json.loads(gradschool(folder, "gradebook", folder / "download.zip", *options))
    assert not book["not_graded"] and not book["unmatched"], book
    return int(book["graded"])


def mark_answers(out: Path) -> None:
    """Each answer says what it is worth."""
    page = (out / "answers.html").read_text()
    scores = re.findall(r"<article>.*?It is worth ([\d.]+)\.<", page, re.DOTALL)
    rows = read_csv(out / "written.csv")
    for row, score in zip(rows, scores, strict=True):
        row["score"] = score
    write_csv(out / "written.csv", [list(rows[0]), *(list(row.values()) for row in rows)])


def check_and_import(site: Site, assignment: Assignment, out: Path) -> int:
    """Returns the number of marks."""
    rows = read_csv(out / "import.csv")
    cells = {row[site.address_column]: row[site.column(assignment)] for row in rows}
    with zipfile.ZipFile(out / "feedback.zip") as feedback:
        assert len(feedback.namelist()) == len(site.plan.works[assignment.name])
    marks = 0
    for student in site.plan.students:
        share, cell = term_plan.shares(site.plan, student)[assignment.name], cells[student.address]
        if share is None:
            assert not cell, f"{assignment.name}: {student} has {cell}, and is due no mark"
            continue
        due = term_plan.rounded(
            assignment.out_of * (share if site.takes_extra_credit else min(share, Fraction(1)))
        )
        assert cell and Fraction(cell) == due, (
            f"{assignment.name}: {student} has {cell}, not {float(due)}"
        )
        site.marks[assignment.name, student.address] = f"{float(due):.2f}"
        marks += 1
    return marks


def check_totals(folder: Path, site: Site, books: Path) -> str:
    table = gradschool(folder, "term", *books.iterdir())
    totals = {row["student"]: Fraction(row["total"]) for row in csv.DictReader(io.StringIO(table))}
    assert totals == {site.person(s): term_plan.total(site.plan, s) for s in site.plan.students}
    return table


def revise(site: Site, books: Path) -> None:
    term_plan.regrade(site.plan)
    for (name, student), score in site.plan.overrides.items():
        with (books / name / "overrides.csv").open("a") as overrides:
            overrides.write(f"{student.address},,{score},Regraded\n")
    enter_by_hand(site)


def enter_by_hand(site: Site) -> None:
    for (name, student), mark in site.plan.by_hand.items():
        site.marks[name, student.address] = f"{float(mark):.2f}"


def run_term(folder: Path, site: Site) -> None:
    write_course(folder, site)
    first, second, graded = folder / "first-run", folder / "second-run", 0
    for a in ASSIGNMENTS:
        graded += grade(folder, site, a, first / a.name)
        if a.question:
            mark_answers(first / a.name)
            assert grade(folder, site, a, first / a.name) == 0
        check_and_import(site, a, first / a.name)
    revise(site, first)
    regraded = marks = 0
    for a in ASSIGNMENTS:
        regraded += grade(folder, site, a, first / a.name)
        marks += check_and_import(site, a, first / a.name)
    assert regraded == 1
    totals = check_totals(folder, site, first)

    site.marks.clear()
    enter_by_hand(site)
    for a in ASSIGNMENTS:
        (second / a.name).mkdir(parents=True)
        for name in ["overrides.csv", *(["written.csv"] if a.question else [])]:
            shutil.copy(first / a.name / name, second / a.name)
        grade(folder, site, a, second / a.name)
        check_and_import(site, a, second / a.name)
        assert (first / a.name / "marks.csv").read_text() == (
            second / a.name / "marks.csv"
        ).read_text()
    assert check_totals(folder, site, second) == totals
    print(
        f"{type(site).__name__}: {len(site.plan.students)} students, {graded} submissions graded; "
        f"{marks} marks and every total as planned, in both runs",
        flush=True,
    )


def main() -> None:
    size = int(sys.argv[2]) if len(sys.argv) > 2 else 200
    assert size >= 6, "the plan needs six students"
    with tempfile.TemporaryDirectory() as scratch:
        for kind in (Canvas, Moodle):
            run_term(Path(scratch, kind.__name__), kind(term_plan.make_plan(size)))


if __name__ == "__main__":
    main()
