"""The built-in recipes. Unless a recipe says otherwise, case is folded and punctuation dropped."""

from typing import Any

from forensics_plugins.methods.auto import AUTO
from forensics_plugins.methods.style import LAMBDAG, STYLE
from forensics_plugins.methods.unlabelled_views import UNLABELLED_VIEWS
from forensics_plugins.methods.verify_views import VERIFY_VIEWS

AS_WRITTEN = {"normalizers": [], "punctuation": True, "language_normalizers": "spelling"}
# With fewer features than known texts, a light penalty lets ridge fit the noise.
FIRM = {"rule": {"name": "ridge", "penalty": 0.3}}

METHODS: dict[str, dict[str, Any]] = {
    "auto": {**AUTO, "verify_views": VERIFY_VIEWS, "unlabelled_views": UNLABELLED_VIEWS},
    "style": STYLE,
    "lambdag": LAMBDAG,
    "fcd": {
        "description": "Length-balanced FCD of LZW dictionaries",
        "measure": "fcd",
        "match_length": True,
    },
    "fcd-paper": {
        "description": "FCD as published: equation 2 and the nearest neighbour",
        "measure": {"name": "fcd", "balanced": False},
        "rule": "nearest",
        "verify_rule": "mean-distance",
    },
    "cng": {"description": "Common character n-grams", "measure": "cng", **AS_WRITTEN},
    "delta": {"description": "Burrows's Delta of frequent words", "measure": "delta", **FIRM},
    "cosine-delta": {
        "description": "Cosine Delta of frequent words",
        "measure": "cosine-delta",
        **FIRM,
    },
    "eder-delta": {
        "description": "Eder's Delta of frequent words",
        "measure": "eder-delta",
        **FIRM,
    },
    "min-max": {"description": "Min-max distance of frequent words", "measure": "min-max", **FIRM},
    "word-counts": {
        "description": "Cosine of whole words; what `contrast` counts by default",
        "measure": "cosine",
        "language_normalizers": "spelling",
    },
    "relative-entropy": {
        "description": "Benedetto's relative entropy, by zipping",
        "measure": "relative-entropy",
        "rule": "nearest",
        **AS_WRITTEN,
    },
    "ziv-merhav": {
        "description": "Ziv and Merhav's relative entropy, by cross-parsing",
        "measure": "ziv-merhav",
        "rule": "nearest",
        **AS_WRITTEN,
    },
    "algorithmic-kl": {
        "description": "Algorithmic Kullback-Leibler divergence of LZW over words",
        "measure": "algorithmic-kl",
        "rule": "nearest",
    },
    "kcm": {
        "description": "Ratios and run-length complexities of ten token classes",
        "measure": "squared-euclidean",
        "rule": "svm",
        **AS_WRITTEN,
    },
    "kcm-ratio": {"description": "KCM's ratios alone", "extends": "kcm", "features": "*-ratio"},
    "kcm-complexity": {
        "description": "KCM's complexities alone",
        "extends": "kcm",
        "features": "*-complexity",
    },
    **{
        f"ncd-{compressor}": {
            "description": f"Normalized compression distance with {compressor}",
            "measure": {"name": "ncd", "compressor": compressor},
            **AS_WRITTEN,
        }
        for compressor in ("zlib", "bz2", "zstd", "lzma")
    },
}
