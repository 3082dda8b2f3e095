"""What is said of a student, in the class's report and on the student's own page."""

from forensics_core import count
from forensics_plugins.tasks.reuse.stored import Record

STYLE_LIMIT = (
    "Style changes with the subject, the kind of task, help in editing, and time. A submission "
    "that is unlike earlier work is a reason to ask, and no proof. Most essays by someone else "
    "are not flagged."
)

UNTESTABLE = (
    "The test needs at least 100 words of the student's own, and earlier work that is not the same "
    "text. Across the class, it needs several students with two or more earlier texts, whose "
    "styles can be told apart."
)


def name_of(student: Record) -> str:
    return f"{student['name']} ({student['author']})" if student["name"] else str(student["author"])


def style_word(student: Record) -> str:
    if student["same"] is None:
        return "could not be tested" if student["earlier"] else "no earlier work"
    return "no clear difference" if student["same"] else "unlike earlier work"


def risk_sentence(style: Record) -> str:
    return (
        f"The test covered {count(style['tested'], 'student')} at once. It is set so that, where "
        f"all wrote their own work, someone is wrongly flagged in at most 1 class in "
        f"{round(1 / style['risk']):,}."
    )
