"""What Canvas and Moodle would hand an instructor for a term of term_plan's."""

import csv
import io
import re
import tarfile
import zipfile
from abc import ABC, abstractmethod
from pathlib import Path

from term_plan import ASSIGNMENTS, Assignment, Plan, Student, Work


def source(exercise: str, right: int) -> str:
    """The solution, with all but the first `right` functions doing nothing."""
    text = re.sub(
        r".*// (BEGIN|END) SOLUTION.*\n", "", Path(f"solutions/cpu/{exercise}.c").read_text()
    )
    starts = [m.end() for m in re.finditer(r"^void \w+\([^)]*\)\n\{\n", text, re.MULTILINE)]
    for at in reversed(starts[right:]):
        text = f"{text[:at]}    return;\n{text[at:]}"
    return text


def zipped(files: dict[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def tarred(files: dict[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:xz", preset=0) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def uploads(assignment: Assignment, work: Work) -> dict[str, bytes]:
    texts = {f"{assignment.exercise}.c": source(assignment.exercise, work.right)}
    if work.has_extra:
        texts["add.c"] = source("add", 2)
    if assignment.question:
        texts["answers-second.md"] = f"## Question 1.2\n\nIt is worth {float(work.written)}.\n"
    files = {name: text.encode() for name, text in texts.items()}
    match work.packing:
        case "renamed":
            return {name.replace(".", "-1."): content for name, content in files.items()}
        case "windows":
            return {n: t.replace("\n", "\r\n").encode("utf-16") for n, t in texts.items()}
        case "zip":
            litter = {"__MACOSX/._add.c": b"\0", "report.pdf": b"%PDF-1.4"}
            return {"my work.zip": zipped(files | litter)}
        case "nested":
            return {"final (2).zip": zipped({"hw/inner.zip": zipped(files)})}
        case "tar.xz":
            return {"hw.tar.xz": tarred({f"hw/exercises/cpu/{n}": c for n, c in files.items()})}
        case "rar":
            return {"hw.rar": b"Rar!\x1a\x07\x00"}
    return files


def write_csv(path: Path, rows: list[list[str]]) -> None:
    with path.open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file).writerows(rows)


def read_csv(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


class Site(ABC):
    address_column: str
    takes_extra_credit: bool

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        # What has been imported or entered, by an assignment's name and a student's address.
        self.marks: dict[tuple[str, str], str] = {}

    def download(self, assignment: Assignment) -> bytes:
        return zipped(
            {
                f"{self.prefix(assignment, work, index)}{name}": content
                for work in self.plan.works[assignment.name]
                for index, (name, content) in enumerate(uploads(assignment, work).items())
            }
        )

    def person(self, student: Student) -> str:
        return student.address

    @abstractmethod
    def prefix(self, assignment: Assignment, work: Work, index: int) -> str: ...

    @abstractmethod
    def export(self, assignment: Assignment) -> list[list[str]]: ...

    @abstractmethod
    def column(self, assignment: Assignment) -> str: ...


class Canvas(Site):
    """Its IDs are the SIS IDs in reverse, and it leaves pairs and times to the instructor."""

    address_column = "SIS Login ID"
    takes_extra_credit = True

    def user(self, student: Student) -> int:
        return 1000 + len(self.plan.students) - student.number

    def person(self, student: Student) -> str:
        return str(self.user(student))

    def prefix(self, assignment: Assignment, work: Work, index: int) -> str:
        student = work.members[0]
        name = re.sub(r"\W", "", student.family + student.given).lower()
        late = "_LATE" if work.time > assignment.due else ""
        return f"{name}{late}_{self.user(student)}_{10 * student.number + index + 1}_"

    def column(self, assignment: Assignment) -> str:
        return f"{assignment.name.title()} ({assignment.weight})"

    def export(self, assignment: Assignment) -> list[list[str]]:
        rows = [
            ["Student", "ID", "SIS User ID", "SIS Login ID", *map(self.column, ASSIGNMENTS)],
            ["    Points Possible", "", "", "", *(f"{a.out_of}.00" for a in ASSIGNMENTS)],
        ]
        for s in self.plan.students:
            marks = [self.marks.get((a.name, s.address), "") for a in ASSIGNMENTS]
            ids = [str(self.user(s)), str(1001 + s.number), s.address]
            rows.append([f"{s.family}, {s.given}", *ids, *marks])
        return rows


class Moodle(Site):
    """Each assignment numbers its participants afresh, and groups' numbers overlap with them."""

    address_column = "Email address"
    takes_extra_credit = False

    def participant(self, assignment: Assignment, student: Student) -> int:
        return 1 + (student.number + assignment.weight) % len(self.plan.students)

    def prefix(self, assignment: Assignment, work: Work, index: int) -> str:
        student = work.members[0]
        owner = f"{student.given} {student.family.replace(chr(39), '')}"
        owner += f"_{self.participant(assignment, student)}"
        if assignment.in_pairs:
            owner = f"Pair {student.number // 2}_{student.number // 2 + 1}"
        return f"{owner}_assignsubmission_file/"

    def column(self, assignment: Assignment) -> str:
        return "Grade"

    def export(self, assignment: Assignment) -> list[list[str]]:
        works = {s: work for work in self.plan.works[assignment.name] for s in work.members}
        rows = []
        for s in self.plan.students:
            time = works[s].time if s in works else None
            late = " - 1 day late" if time and time > assignment.due else ""
            row = {
                "Identifier": f"Participant {self.participant(assignment, s)}",
                "Full name": f"{s.given} {s.family}",
                "Email address": s.address,
                "Status": f"Submitted for grading{late}" if time else "No submission",
                **({"Group": f"Pair {s.number // 2}"} if assignment.in_pairs else {}),
                "Grade": self.marks.get((assignment.name, s.address), ""),
                "Maximum grade": f"{assignment.out_of}.00",
                "Last modified (submission)": f"{time:%A, %-d %B %Y, %-I:%M %p}" if time else "-",
            }
            rows.append(list(row.values()))
        return [list(row), *rows]
