"""Who in a class shares text, and whose work is unlike their own?"""

from forensics_core import CorpusValue, Task, corpus_key, setting
from forensics_plugins.tasks.reuse import SearchSettings

QUESTION = "Who in the class shares text, and whose work is unlike their own?"


class Settings(SearchSettings):
    """Check a whole class for shared text, and against its earlier work."""

    submissions: CorpusValue = corpus_key(
        "The export from Moodle, Canvas or Blackboard, a folder of such zips, or of essays."
    )
    earlier: CorpusValue | None = corpus_key(
        "The same students' earlier work, to compare each one's style with.",
        default=None,
        basic=True,
        option=True,
    )
    sources: CorpusValue | None = corpus_key(
        "Other texts that may have been copied, such as earlier years' essays, or an index.",
        default=None,
        basic=True,
        option=True,
    )
    risk: float = setting(
        "The chance to allow that anyone in an honest class is called unlike their earlier work.",
        default=0.05,
        above=0,
        most=0.5,
    )


TASK = Task(Settings, ".analysis:run", ".tables:tables", ".report:story", QUESTION)
