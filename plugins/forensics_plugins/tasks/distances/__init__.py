"""How far apart are these texts?"""

from forensics_core import CorpusValue, SampledSettings, Task, corpus_key
from forensics_core import InputError as InputError
from forensics_core import setting as setting


class Settings(SampledSettings):
    """Measure the distance between every two texts."""

    documents: CorpusValue = corpus_key("The texts to compare.")


TASK = Task(
    Settings, ".analysis:run", ".tables:tables", ".report:story", "How far apart are these texts?"
)
