"""The built-in components. They are named by path, so registering them imports nothing."""

from forensics_core import Register, hookimpl
from forensics_plugins.kcm import TOKEN_CLASSES

FORENSICS_API = 1


@hookimpl
def register_normalizers(register: Register) -> None:
    register("lowercase", "forensics_plugins.text.normalizers:Lowercase", default=True)
    register("english-s", "forensics_plugins.text.normalizers:english_s", language="en", stems=True)
    register(
        "italian-vowel",
        "forensics_plugins.text.normalizers:italian_vowel",
        language="it",
        stems=True,
    )
    register("stem", "forensics_plugins.text.normalizers:Stem")
    register("fold-accents", "forensics_plugins.text.normalizers:FoldAccents")
    register("mask-digits", "forensics_plugins.text.normalizers:MaskDigits")
    register("mask-topics", "forensics_plugins.text.normalizers:MaskTopics", hides_topic=True)
    register(
        "mask-content",
        "forensics_plugins.text.content:MaskContent",
        detect_language=True,
        hides_topic=True,
    )
    register("word-shapes", "forensics_plugins.text.shapes:WordShapes", hides_topic=True)


@hookimpl
def register_tokenizers(register: Register) -> None:
    register("words", "forensics_plugins.text.words:Words", default=True)


@hookimpl
def register_dictionaries(register: Register) -> None:
    register("lzw", "forensics_plugins.dictionaries.lzw:Lzw")
    register("word-ngrams", "forensics_plugins.dictionaries.ngrams:WordNgrams")
    register("phrases", "forensics_plugins.dictionaries.phrases:Phrases")
    register("char-ngrams", "forensics_plugins.dictionaries.ngrams:CharacterNgrams")
    register("words", "forensics_plugins.dictionaries.whole:WordLists", gives="words", default=True)
    register("text", "forensics_plugins.dictionaries.whole:Strings", gives="text")
    register("bytes", "forensics_plugins.dictionaries.whole:Bytes", gives="bytes")
    for name, builder in (("z-scores", "ZScores"), ("frequencies", "RelativeFrequencies")):
        register(name, f"forensics_plugins.dictionaries.zscores:{builder}", gives="features")
    register("kcm", "forensics_plugins.kcm.builder:Kcm", gives="features", detect_language=True)


@hookimpl
def register_measures(register: Register) -> None:
    register("fcd", "forensics_plugins.measures.fcd:Fcd", dictionary="lzw")
    register("ncd", "forensics_plugins.measures.ncd:Ncd", dictionary="bytes")
    register(
        "relative-entropy",
        "forensics_plugins.measures.relative_entropy:RelativeEntropy",
        dictionary="bytes",
    )
    register("ziv-merhav", "forensics_plugins.measures.ziv_merhav:ZivMerhav", dictionary="bytes")
    register(
        "algorithmic-kl",
        "forensics_plugins.measures.algorithmic_kl:AlgorithmicKl",
        dictionary="words",
    )
    register(
        "squared-euclidean",
        "forensics_plugins.measures.euclidean:SquaredEuclidean",
        dictionary="kcm",
    )
    register("eder-delta", "forensics_plugins.measures.delta:EderDelta", dictionary="word-ngrams")
    register("min-max", "forensics_plugins.measures.delta:MinMax", dictionary="word-ngrams")
    register("cng", "forensics_plugins.measures.cng:Cng", dictionary="char-ngrams")
    register(
        "cosine",
        "forensics_plugins.measures.cosine:Cosine",
        takes=["features"],
        dictionary="word-ngrams",
    )
    register(
        "pareto",
        "forensics_plugins.measures.cosine:Pareto",
        takes=["features"],
        dictionary="word-ngrams",
    )
    register(
        "delta",
        "forensics_plugins.measures.delta:Delta",
        takes=["features"],
        dictionary="word-ngrams",
    )
    register(
        "cosine-delta",
        "forensics_plugins.measures.delta:CosineDelta",
        takes=["features"],
        dictionary="word-ngrams",
    )


@hookimpl
def register_rules(register: Register) -> None:
    register("nearest", "forensics_plugins.rules.nearest:Nearest")
    register("svm", "forensics_plugins.rules.svm:Svm")
    register("ridge", "forensics_plugins.rules.ridge:Ridge", default=True)
    register(
        "cohort",
        "forensics_plugins.rules.verification:CohortNormalised",
        default=True,
        task="verify",
    )
    register("impostors", "forensics_plugins.rules.verification:Impostors", task="verify")
    register("lambdag", "forensics_plugins.rules.lambdag:LambdaG", task="verify")
    register("mean-distance", "forensics_plugins.rules.verification:MeanDistance", task="verify")


@hookimpl
def register_methods(register: Register) -> None:
    from forensics_plugins.methods.recipes import METHODS

    for name, recipe in METHODS.items():
        register(name, recipe)


@hookimpl
def register_parts(register: Register) -> None:
    for name in TOKEN_CLASSES:
        source = f"forensics_plugins.kcm.classes:{name.title().replace('-', '')}"
        register("token-class", name, source)
    register("tagger", "hanta", "forensics_plugins.kcm.hanta:Hanta")
    for compressor in ("zlib", "bz2", "zstd", "lzma"):
        register(
            "compressor", compressor, f"forensics_plugins.measures.compressors:{compressor.title()}"
        )
    register("fusion", "weighted", "forensics_plugins.rules.fusion:Weighted", default=True)
