"""Texts as a pretrained encoder sees them. Registering imports neither torch nor transformers."""

from forensics_core import Register, hookimpl

FORENSICS_API = 1
DEFAULT_MODEL = "FacebookAI/roberta-base"


@hookimpl
def register_dictionaries(register: Register) -> None:
    register("embedding", "forensics_neural.embedding:Embedding", gives="features")


@hookimpl
def register_methods(register: Register) -> None:
    register(
        "neural",
        {
            "description": "Cosine Delta of a pretrained encoder's vectors",
            "dictionary": "embedding",
            "measure": "cosine-delta",
            "normalizers": [],
            "punctuation": True,
            "language_normalizers": False,
        },
    )
