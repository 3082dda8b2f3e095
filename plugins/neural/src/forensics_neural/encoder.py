"""Runs a model over a text of any length, one window at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
import transformers
from safetensors.torch import load_file

from forensics_core import Floats, InputError
from forensics_neural.checkpoint import Checkpoint

LONGEST_WINDOW = 512
"""Tokens. Some models take more, at a cost that grows with the square."""


class Encoder:
    """A model, cut off after `layer`: a number, "middle" or "last"."""

    def __init__(self, checkpoint: Checkpoint, layer: int | str) -> None:
        try:
            with _quiet():
                config = _config(checkpoint, layer)
                self.model = _model(checkpoint, config)
                self.tokenizer = transformers.AutoTokenizer.from_pretrained(
                    checkpoint.folder, config=config, local_files_only=True, trust_remote_code=False
                )
        except InputError:
            raise
        except Exception as error:  # The libraries have no common class for a damaged file.
            raise checkpoint.refusal(f"It cannot be loaded ({error})") from error
        if len(self.tokenizer) <= len(self.tokenizer.all_special_ids):
            raise checkpoint.refusal("Its tokenizer's vocabulary is missing")
        sample = self.tokenizer("a", return_special_tokens_mask=True)
        ids, inner = sample.input_ids, np.flatnonzero(np.equal(sample.special_tokens_mask, 0))
        self.opening, self.closing = ids[: inner[0]], ids[inner[-1] + 1 :]
        positions = max(config.to_dict().get("max_position_embeddings") or 0, 0)  # XLNet has -1.
        limits = (
            LONGEST_WINDOW,
            self.tokenizer.model_max_length,
            positions and positions - 2,  # RoBERTa and its kin number positions from 2.
            checkpoint.settings("sentence_bert_config.json").get("max_seq_length"),
        )
        self.window = min(filter(None, limits)) - len(self.opening) - len(self.closing)

    def vector(self, text: str, pooling: str, most: int | None) -> Floats:
        """Pooled over all windows of the text, or over the `most` that are evenly spread."""
        ids = self.tokenizer(
            text, add_special_tokens=False, split_special_tokens=True, verbose=False
        ).input_ids
        # Windows are of equal length, so that no stub of a few tokens is read out of context.
        windows = np.array_split(np.array(ids, np.int64), max(-(-len(ids) // self.window), 1))
        if most and len(windows) > most:
            windows = [windows[(2 * n + 1) * len(windows) // (2 * most)] for n in range(most)]
        count, total, squares = 0, np.zeros(1), np.zeros(1)
        for window in windows:
            states = self._states(window.tolist())[: 1 if pooling == "first" else None]
            count += len(states)
            total, squares = total + states.sum(axis=0), squares + np.square(states).sum(axis=0)
        mean = total / count
        if pooling != "mean-and-spread":
            return mean
        return np.append(mean, np.sqrt(np.maximum(squares / count - mean**2, 0)))

    def _states(self, ids: list[int]) -> Floats:
        """Each window is read alone: padding would make a vector depend on the other texts."""
        framed = [*self.opening, *ids, *self.closing] or [0]
        with torch.inference_mode():
            states = self.model(input_ids=torch.tensor([framed])).last_hidden_state[0]
        return np.asarray(states.numpy(), np.float64)


def _config(checkpoint: Checkpoint, layer: int | str) -> Any:
    # A config may name an implementation, which transformers would fetch from the hub and run.
    stated = checkpoint.settings("config.json")
    stated = {key: value for key, value in stated.items() if "_implementation" not in key}
    if stated["model_type"] not in transformers.CONFIG_MAPPING:
        raise checkpoint.refusal(f"Its type, '{stated['model_type']}', is not known")
    config = transformers.CONFIG_MAPPING[stated["model_type"]].from_dict(stated)
    if config.sub_configs:
        raise checkpoint.refusal("It is made of several models")
    layers = config.num_hidden_layers
    wanted = layer if isinstance(layer, int) else layers if layer == "last" else -(-layers // 2)
    if wanted > layers:
        raise InputError(f"The model '{checkpoint.name}' has {layers} layers. Lower `layer`.")
    config.num_hidden_layers = wanted
    return config


def _model(checkpoint: Checkpoint, config: Any) -> Any:
    """transformers is handed the weights and no path, so it chooses no file to open or fetch."""
    halved = config.is_encoder_decoder
    classes = transformers.MODEL_FOR_TEXT_ENCODING_MAPPING if halved else transformers.MODEL_MAPPING
    found: Any = classes.get(type(config), None)
    found = found[0] if isinstance(found, tuple) else found
    if found is None or found.main_input_name != "input_ids":
        raise checkpoint.refusal("It is no text encoder")
    model, loaded = found.from_pretrained(
        None,
        config=config,
        state_dict={k: v for file in checkpoint.weights for k, v in load_file(file).items()},
        dtype=torch.float32,
        use_kernels=False,
        output_loading_info=True,
    )
    # Weights that are missing would be random. A pooler comes after the states that are used.
    if missing := sorted(key for key in loaded["missing_keys"] if "pooler" not in key):
        raise checkpoint.refusal(f"It lacks {len(missing)} of its weights, such as {missing[0]}")
    return model.eval()


@contextmanager
def _quiet() -> Iterator[None]:
    """Without transformers' own progress bar, and its list of the layers that were cut off."""
    logging = transformers.utils.logging
    level, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(level)
        if bars:
            logging.enable_progress_bar()
