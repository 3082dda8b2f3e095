"""`style` and `lambdag` beside `auto`, and `lambdag` beside its authors' package.

python tests/benchmarks/grammar.py [style] [lambdag] [package]

The last part needs `pip install lambdag`.
"""

import sys
import time
from statistics import fmean

import numpy as np
from sklearn.metrics import roc_auc_score

from accuracy import crossed, held_out
from forensics_core import Document, Problem, evaluate, verify
from timing import CORPORA, show

ENRON = CORPORA / "enron-masked"


def style():
    both = {"methods": ["auto", "style"]}
    runs = {
        "`federalist`, disputed": lambda: held_out("federalist", **both),
        "`federalist`, leave-one-out": lambda: crossed("federalist", **both),
        "`novel-excerpts`, leave-one-out": lambda: crossed("novel-excerpts", **both),
        "`pan12-i`": lambda: held_out("pan12-i", **both),
        "`c50`": lambda: held_out("c50", **both),
        "`italian`, leave-one-out": lambda: crossed("italian", **both),
        "`blogs-b`, 10 folds": lambda: crossed("blogs-b", 10, **both),
        "`japanese`, leave-one-out": lambda: crossed("japanese", **both),
    }
    rows = [(n, *(100 * m["accuracy"] for m in r()["methods"].values())) for n, r in runs.items()]
    for name in ("pan18", "pan19"):
        problems = sorted((CORPORA / name).glob("problem*"))
        keys = {"open_set": name == "pan19", "risk": 0.6, **both}
        found = [evaluate(p, p, p, **keys)["methods"] for p in problems]
        means = (fmean(one[method]["macro_f1"] for one in found) for method in both["methods"])
        rows.append((f"`{name}`, mean macro-F1", *means))
    show("Attribution", ("corpus", *both["methods"]), rows)


def enron():
    """Each writer's known mails, and questioned mail."""
    writers = sorted(folder.name for folder in (ENRON / "known").iterdir())

    def read(files, writer):
        return [Document(f"{writer}/{f.name}", f.read_text("utf-8"), writer) for f in sorted(files)]

    known = {w: read((ENRON / "known" / w).iterdir(), w) for w in writers}
    return known, {w: read((ENRON / "questioned").glob(f"{w}_*"), w)[0] for w in writers}


def enron_problems(rivals):
    """Each questioned mail against its writer, and against the next few in the alphabet."""
    known, questioned = enron()
    writers = list(known)
    pairs = [
        (w, writers[(n + k) % len(writers)])
        for n, w in enumerate(writers)
        for k in range(rivals + 1)
    ]
    problems = [Problem(f"{a} {b}", tuple(known[b]), questioned[a], a == b) for a, b in pairs]
    return problems, [text for texts in known.values() for text in texts]


def lambdag():
    methods = ["auto", "lambdag", "style"]

    def row(name, result):
        same = [answer["truth"] for answer in result.answers("auto")]
        scores = [np.array([a["score"] for a in result.answers(method)]) for method in methods]
        # Scaled by the set's own spreads, which if anything flatters the sum.
        summed = sum(some / some.std() for some in scores[:2])
        costs = (result["methods"][method]["metrics"]["cllr"] for method in methods[:2])
        return name, *(float(roc_auc_score(same, some)) for some in (*scores, summed)), *costs

    problems, reference = enron_problems(47)
    rows = [row("enron-masked", verify(problems=problems, reference=reference, methods=methods))]
    for folder in sorted((CORPORA / "verification").glob("pan1[45]-*/train")):
        rows.append(
            row(folder.parent.name, verify(problems=folder, calibration=folder, methods=methods))
        )
    for folder in sorted((CORPORA / "verification").glob("pan13-*")):
        found = verify(problems=folder / "test", calibration=folder / "train", methods=methods)
        rows.append(row(folder.name, found))
    header = ("set", *(f"AUC {m}" for m in (*methods, "sum")), "Cllr auto", "Cllr lambdag")
    show("Verification", header, rows)


def package(count=6):
    from lambdag import LambdaGMethod
    from lambdag.language_models import KneserNeyLanguageModel

    from forensics_plugins.rules.lambdag_models import probabilities

    theirs = LambdaGMethod("tokens", 10, "kneser_ney", False, True, 30, random_seed=0)
    problems, reference = enron_problems(1)
    sentences = [s for text in reference[:40] for s in theirs._preprocess_text(text.text)]
    model = KneserNeyLanguageModel(10, 0.75)
    for sentence in sentences[200:]:
        model.fit(sentence)
    wanted = np.concatenate([model.probabilities(sentence) for sentence in sentences[:200]])
    ids = np.unique([token for s in sentences for token in s], return_inverse=True)[1]
    bounds, every = np.cumsum([0, *map(len, sentences)]), np.arange(len(sentences))
    found = probabilities(ids.astype(np.int32), bounds, every[:200], [every[200:]], 10, 0.75)[0]
    print(f"{len(wanted):,} probabilities differ by at most {abs(found / wanted - 1).max():.1e}")

    def timed(function):
        started = time.process_time()
        return function(), time.process_time() - started

    some = problems[:: len(problems) // count - 1][:count]
    cases = [
        (
            " ".join(k.text for k in p.known),
            p.known[0].author,
            p.questioned.text,
            p.questioned.author,
        )
        for p in some
    ]
    by_writer = {writer: [text.text for text in texts] for writer, texts in enron()[0].items()}
    scores, slow = timed(lambda: theirs.lambdag(cases, by_writer))

    def ours(asked):
        return verify(problems=asked, reference=reference, methods=["lambdag"], jobs=1).answers()

    ours(some)  # Loads the compiled code and the tagger.
    answers, whole = timed(lambda: ours(problems))
    own = {answer["problem"]: answer["score"] for answer in answers}
    show(
        "Scores",
        ("problem", "package", "ours"),
        [(p.name, float(s), own[p.name]) for p, s in zip(some, scores, strict=True)],
    )
    many = enron_problems(11)[0]
    further = (timed(lambda: ours(many))[1] - whole) / (len(many) - len(problems))
    costs = {
        "the package": slow / count,
        f"`verify`, {len(problems)} problems, with calibration and checks": whole / len(problems),
        "`verify`, each further problem": further,
    }
    rows = [(name, 1000 * cost, slow / count / cost) for name, cost in costs.items()]
    show("CPU time for a problem", ("run", "ms", "times faster"), rows)


if __name__ == "__main__":
    parts = {"style": style, "lambdag": lambdag, "package": package}
    for part in sys.argv[1:] or ("style", "lambdag"):
        parts[part]()
