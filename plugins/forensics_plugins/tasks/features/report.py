"""The report of `features`."""

import numpy as np

from forensics_core import Block, Result, Story, Table, count, either


def story(result: Result) -> Story:
    summaries: dict[str, list[Block]] = {}
    for name, found in result["methods"].items():
        values = np.array(found["values"])
        figures = (summary(values, axis=0).tolist() for summary in (np.min, np.median, np.max))
        rows = list(zip(found["features"], *figures, strict=True))
        summaries[name] = [Table("", "", ("feature", "least", "median", "most"), rows)]
    return Story(
        "What are these texts' features?",
        [
            f"Features of {count(len(result['documents']), 'text')} were saved.",
            result.tables["exports"],
        ],
        ["Which words count as common or unique was learned from the known texts."],
        either("Method", summaries),
    )
