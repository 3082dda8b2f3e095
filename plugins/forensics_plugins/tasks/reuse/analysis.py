"""Which passages do the questioned texts share with the sources, or with each other?"""

from dataclasses import replace

from forensics_core import Case, Findings, warn
from forensics_plugins.tasks.reuse import Settings
from forensics_plugins.tasks.reuse.comparison import compare, read_sources
from forensics_plugins.tasks.reuse.pairs import read_pairs
from forensics_plugins.tasks.reuse.search import Scope
from forensics_plugins.tasks.reuse.twins import same_files


def run(case: Case[Settings]) -> Findings:
    settings, corpus = case.settings, case.settings.corpus
    if len(case.methods) > 1:
        warn("methods", f"The task 'reuse' takes one method, and used '{case.methods[0].name}'.")
    questioned = case.documents("questioned")
    shortlist = "all" if "pairs" in corpus else settings.shortlist
    sources, index = read_sources(case, questioned, shortlist)
    twins = same_files(corpus["questioned"], questioned, corpus.get("sources"), sources)
    # To list a pair, or to give one person's texts and no others, is to ask that they be compared.
    authors = {document.author for document in questioned}
    alone = len(authors) == 1 and len(twins) == len(sources)
    asked = settings.same_author or "pairs" in corpus or alone
    scope = Scope(questioned, sources, not sources, twins=twins, same_author=asked)
    if "pairs" in corpus:
        names = (
            [document.name for document in some] for some in (questioned, sources or questioned)
        )
        listed, file = read_pairs(corpus["pairs"], *names, skip=settings.skip_unreadable)
        pairs = [(q, s) for q, s in listed if q != (twins.get(s) if sources else s)]
        scope, case.read["pairs"] = replace(scope, pairs=pairs), [file]
    return Findings({**compare(case, scope), **index})
