"""The built-in layouts: which files of a corpus are its texts, and whose they are."""

from forensics_core import Register, hookimpl


@hookimpl
def register_layouts(register: Register) -> None:
    register("pan-problem", f"{__name__}.pan:arrange", order=10)
    register("learning-systems", f"{__name__}.coursework:arrange", order=15)
    register("mail-folders", f"{__name__}.mailboxes:arrange", order=20)
    register("chat-exports", f"{__name__}.chats:arrange", order=30)
    register("asides", f"{__name__}.folders:pass_over_asides", order=40)
    register("frequency-table", f"{__name__}.frequencies:arrange", order=50)
    register("tables", f"{__name__}.tables:arrange", order=60)
    register("author-folders", f"{__name__}.folders:arrange", order=100)
