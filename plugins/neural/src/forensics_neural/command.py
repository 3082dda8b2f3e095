"""`forensics-neural`: the one place where this package uses the network."""

import argparse
from collections.abc import Sequence

from forensics_core import InputError
from forensics_neural import DEFAULT_MODEL, cache
from forensics_neural.checkpoint import DATA_FILES, Checkpoint


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="forensics-neural")
    commands = parser.add_subparsers(dest="command", required=True)
    fetching = commands.add_parser("download", help="Fetch a model from the Hugging Face hub.")
    fetching.add_argument("model", nargs="?", default=DEFAULT_MODEL, help="(default: %(default)s)")
    commands.add_parser("clear-cache", help="Delete the vectors that earlier runs have kept.")
    asked = parser.parse_args(arguments)
    try:
        if asked.command == "download":
            print(f"{asked.model} is ready, in {download(asked.model).folder}")
        else:
            print(f"Vectors deleted from {cache.folder()}: {cache.clear()}")
    except InputError as error:
        parser.exit(2, f"{error}\n")


def download(name: str) -> Checkpoint:
    """Only settings, vocabularies and safetensors: no code, and no pickle."""
    from huggingface_hub import snapshot_download

    try:
        snapshot_download(name, allow_patterns=list(DATA_FILES))
    except Exception as error:  # The hub's errors, its HTTP library's, and a full disk.
        raise InputError(
            f"Cannot download the model '{name}'. Check its name and your connection. {error}"
        ) from error
    return Checkpoint.find(name)
