"""A model's files on this machine. Nothing here uses the network or runs a model's code."""

import hashlib
import json
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from forensics_core import InputError

DATA_FILES = ("*.json", "*.txt", "*.model", "*.codes", "model*.safetensors", "1_Pooling/*.json")
"""Settings, vocabularies and weights: all that is downloaded, and all that a vector depends on."""


@dataclass(frozen=True)
class Checkpoint:
    name: str
    folder: Path

    @staticmethod
    def at(folder: Path) -> "Checkpoint":
        """Named by the folder alone: a result should not tell where its author keeps things."""
        folder = folder.expanduser().resolve()
        if not folder.is_dir():
            raise InputError(f"The model's folder '{folder}' does not exist. Check the path.")
        return Checkpoint(folder.name, folder).checked()

    @staticmethod
    def find(name: str) -> "Checkpoint":
        """A folder, or a model of that name in Hugging Face's cache of downloads."""
        if name and os.path.isdir(os.path.expanduser(name)):
            return Checkpoint.at(Path(name))
        from huggingface_hub import try_to_load_from_cache
        from huggingface_hub.errors import HFValidationError

        try:
            config = try_to_load_from_cache(name, "config.json")
        except HFValidationError:
            raise InputError(
                f"The model '{name}' is neither a folder nor a name such as "
                "FacebookAI/roberta-base. Check it, or set `model_folder` to its folder."
            ) from None
        if not isinstance(config, str):
            raise InputError(
                f"The model '{name}' is not on this machine, and a task never downloads one. "
                f"Run `forensics-neural download {name}`, or set `model_folder` to its folder."
            )
        return Checkpoint(name, Path(config).parent).checked()

    def checked(self) -> "Checkpoint":
        config = self.settings("config.json")
        if "model_type" not in config:
            raise self.refusal("It has no config.json that names a `model_type`")
        if "auto_map" in config or "auto_map" in self.settings("tokenizer_config.json"):
            raise self.refusal("It comes with code of its own, which is never run")
        if "quantization_config" in config:
            raise self.refusal("Its weights are quantized")
        if not self.weights:
            raise self.refusal(
                "It has no model.safetensors. Weights in other forms, such as pytorch_model.bin, "
                "can run code and are never read"
            )
        return self

    def refusal(self, cause: str) -> InputError:
        return InputError(
            f"Cannot use the model '{self.name}'. {cause}. Download it again if it is damaged, or "
            "choose a text encoder that transformers knows, saved as safetensors."
        )

    def settings(self, file: str) -> dict[str, Any]:
        """One of its JSON files; empty if there is none."""
        try:
            return dict(json.loads((self.folder / file).read_bytes()))
        except FileNotFoundError:
            return {}
        except (OSError, ValueError, TypeError, RecursionError) as error:
            raise self.refusal(f"Its {file} cannot be read ({error})") from None

    @property
    def weights(self) -> list[Path]:
        whole, shards = "model.safetensors", "model-*-of-*.safetensors"
        return list(self.folder.glob(whole)) or sorted(self.folder.glob(shards))

    @cached_property
    def digest(self) -> str:
        """SHA-256 over its files, by which a result and the cache know this very model."""
        whole = hashlib.sha256()
        for file in sorted({file for pattern in DATA_FILES for file in self.folder.glob(pattern)}):
            with file.open("rb") as stream:
                whole.update(hashlib.file_digest(stream, "sha256").digest())
        return whole.hexdigest()
