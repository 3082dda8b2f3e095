"""The report of `features`."""

from forensics_core import Result, Story, count, either, file_name


def story(result: Result) -> Story:
    method, found = next(iter(result["methods"].items()))
    first = ", ".join(f"“{name}”" for name in found["features"][:5])
    finding = (
        f"By {method}, each of {count(len(result['documents']), 'text')} is described by "
        f"{count(len(found['features']), 'feature')}{f', beginning with {first}' * bool(first)}. "
        "The figures are saved for other programs."
    )
    lists = {name: [result.tables[f"wordlist/{file_name(name)}"]] for name in result["methods"]}
    return Story(
        "What are these texts' features?",
        [finding, result.tables["exports"]],
        [
            "The choice of features, their means and their deviations come from the known texts.",
            "A counted feature is given per 100 of the text's words or n-grams. A z-score says by "
            "how many standard deviations a text lies above the mean.",
        ],
        either("Method", lists),
    )
