"""A made-up term, and the marks that it is due, worked out here in exact fractions."""

import math
import random
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from fractions import Fraction

SLIP_DAYS = 2
PENALTY = Fraction(1, 10)
GIVEN = ["Ann", "Bo", "Zoë", "José", "Mary-Ann", "Lee", "Søren", "美咲"]
FAMILY = ["Lee", "O'Neil", "Müller", "van Dijk", "Ng"]


@dataclass(frozen=True)
class Assignment:
    name: str
    exercise: str
    functions: int
    points: int
    due: datetime
    weight: int
    out_of: int  # On the course site.
    question: int = 0  # The points of question 1.2.
    extra: int = 0  # The points of cpu/add, as extra credit.
    in_pairs: bool = False


# The clocks go forward two days after the second is due.
ASSIGNMENTS = [
    Assignment("first", "add", 2, 30, datetime(2027, 2, 5, 23, 59), 20, 100),
    Assignment("second", "relu", 2, 20, datetime(2027, 3, 12, 23, 59), 30, 40, 5, in_pairs=True),
    Assignment("third", "sgd", 1, 12, datetime(2027, 4, 9, 17, 0), 50, 15, extra=3),
]


@dataclass(frozen=True)
class Student:
    number: int
    given: str
    family: str

    @property
    def address(self) -> str:
        return f"s{self.number}@example.edu"


@dataclass
class Work:
    members: list[Student]  # The first uploads it.
    right: int  # Of the exercise's functions.
    time: datetime  # By the course's clock.
    packing: str
    has_extra: bool
    written: Fraction


@dataclass
class Plan:
    students: list[Student]
    works: dict[str, list[Work]] = field(default_factory=dict)
    # Each of these is keyed by an assignment's name and a student.
    extensions: dict[tuple[str, Student], int] = field(default_factory=dict)
    overrides: dict[tuple[str, Student], str] = field(default_factory=dict)
    by_hand: dict[tuple[str, Student], Fraction] = field(default_factory=dict)


def make_work(assignment: Assignment, members: list[Student], draw: random.Random) -> Work:
    minutes = draw.choice([-3000, -600, -1, 0, 0, -90, -45, 1, 1440, 1441, 2900, 4400, 20000])
    return Work(
        members,
        draw.choice([assignment.functions] * 3 + list(range(assignment.functions))),
        assignment.due + timedelta(minutes=minutes),
        draw.choice(["loose", "renamed", "windows", "zip", "nested", "tar.xz"]),
        bool(assignment.extra) and draw.random() < 0.2,
        Fraction(draw.randrange(2 * assignment.question + 1), 2),
    )


def make_plan(size: int) -> Plan:
    """The first six students have a set part each, so that the smallest class has every case."""
    draw = random.Random(size)
    plan = Plan([Student(n, draw.choice(GIVEN), draw.choice(FAMILY)) for n in range(size)])
    students = plan.students
    for assignment in ASSIGNMENTS:
        step = 2 if assignment.in_pairs else 1
        teams = [students[i : i + step] for i in range(0, size, step)]
        plan.works[assignment.name] = [
            make_work(assignment, draw.sample(team, len(team)), draw)
            for team in teams
            if team[0].number < 6 or draw.random() < 0.95
        ]
    first, second, third = (plan.works[a.name] for a in ASSIGNMENTS)
    first[0].time = ASSIGNMENTS[0].due + timedelta(hours=5)
    second[0].time = ASSIGNMENTS[1].due + timedelta(days=2, minutes=30)
    plan.extensions["second", students[1]] = 2
    first[2].packing = "rar"
    first[3].right = 0
    third[4].has_extra, third[4].right, third[4].time = True, 1, ASSIGNMENTS[2].due
    del third[5]
    return plan


def regrade(plan: Plan) -> None:
    """What happens between the first import and the last."""
    first = plan.works["first"]
    first[3].right = 2
    plan.overrides["first", plan.students[2]] = "21/30"
    plan.overrides["second", plan.students[3]] = "+1.5"
    plan.by_hand["third", plan.students[0]] = Fraction(1234, 100)


def rounded(number: Fraction) -> Fraction:
    return Fraction(math.floor(100 * number + Fraction(1, 2)), 100)


def days_late(plan: Plan, assignment: Assignment, work: Work, student: Student) -> int:
    days = math.ceil((work.time - assignment.due) / timedelta(days=1))
    return max(days - plan.extensions.get((assignment.name, student), 0), 0)


def shares(plan: Plan, student: Student) -> dict[str, Fraction | None]:
    """The student's share of each assignment's total, or None for no mark."""
    result: dict[str, Fraction | None] = {}
    slip_days = SLIP_DAYS
    for assignment in ASSIGNMENTS:
        key = assignment.name, student
        work = next((w for w in plan.works[assignment.name] if student in w.members), None)
        override = plan.overrides.get(key, "+0")
        share = None if override.startswith("+") else Fraction(override)
        if work and share is None:
            days = days_late(plan, assignment, work, student)
            spent = min(days, slip_days)
            slip_days -= spent
            points = Fraction(assignment.points * work.right, assignment.functions)
            points += work.written + work.has_extra * assignment.extra
            points = points * max(1 - PENALTY * (days - spent), Fraction(0)) + Fraction(override)
            if work.packing != "rar":
                share = points / (assignment.points + assignment.question)
        if key in plan.by_hand:
            share = plan.by_hand[key] / assignment.out_of
        result[assignment.name] = share
    return result


def total(plan: Plan, student: Student) -> Fraction:
    marks = shares(plan, student)
    return rounded(
        sum((a.weight * (marks[a.name] or Fraction(0)) for a in ASSIGNMENTS), Fraction(0))
    )
