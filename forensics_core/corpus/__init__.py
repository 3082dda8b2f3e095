"""From folders, zips and strings to documents, through the plugins' layouts and readers."""

from forensics_core.corpus.loading import Corpus, Source, load, read_file

__all__ = ["Corpus", "Source", "load", "read_file"]
