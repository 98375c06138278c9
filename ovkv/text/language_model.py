"""A compiled model together with its tokenizer."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

import ovkv
from ovkv.errors import InputError
from ovkv.text.files import read_json
from ovkv.text.models import resolve_model
from ovkv.text.sampling import Sampler
from ovkv.text.template import Message, read_named_tokens
from ovkv.text.tokenizer import Tokenizer


def opening_messages(system: str | None) -> list[Message]:
    return [] if system is None else [{"role": "system", "content": system}]


def feed(request: ovkv.InferRequest, token_ids: Sequence[int]) -> np.ndarray:
    """Appends tokens to a one-row request, and returns the logits for the token after them."""
    return request.infer({"input_ids": np.array([token_ids], np.int64)})["logits"][0, -1]


class LanguageModel:
    """Shared by any number of conversations; holds none of their state."""

    def __init__(
        self, name_or_folder: str | os.PathLike[str], device: str = "AUTO", config: Mapping[str, str] | None = None
    ) -> None:
        self.folder = resolve_model(name_or_folder)
        self.tokenizer = Tokenizer(self.folder)
        self._device, self._config = device, dict(config or {})
        model_config = read_json(self.folder / "config.json", optional=True)
        generation_config = read_json(self.folder / "generation_config.json", optional=True)
        self.context_length: int | None = model_config.get("max_position_embeddings") or model_config.get("n_positions")
        end_token = read_named_tokens(self.folder).get("eos_token")
        stops = [
            model_config.get("eos_token_id"),
            generation_config.get("eos_token_id"),
            None if end_token is None else self.tokenizer.token_to_id(end_token),
        ]
        self.stop_ids = frozenset(int(each) for stop in stops if stop is not None for each in np.ravel(stop))

    @cached_property
    def compiled(self) -> ovkv.CompiledModel:
        """Compiled on first use, so that a bad prompt is refused without the wait."""
        return ovkv.compile_model(self.folder, self._device, self._config)

    def new_request(self, cache_scope: str | None = None) -> ovkv.InferRequest:
        return self.compiled.create_infer_request(logits="last", cache_scope=cache_scope)

    def encode_prompt(self, prompt: str, system: str | None = None) -> list[int]:
        """The start of a conversation, or plain text to continue if the model has no chat template."""
        if self.tokenizer.template is None and system is None:
            token_ids = self.tokenizer.encode(prompt)
        else:
            token_ids = self.tokenizer.encode_chat([*opening_messages(system), {"role": "user", "content": prompt}])
        self.check_length(token_ids)
        return token_ids

    def check_length(self, token_ids: Sequence[int]) -> None:
        if not token_ids:
            raise InputError("The prompt is empty")
        if self.context_length is not None and len(token_ids) > self.context_length:
            raise InputError(
                f"The conversation has {len(token_ids):,} tokens, but the model's context is {self.context_length:,}"
            )

    def generate(
        self, request: ovkv.InferRequest, token_ids: Sequence[int], sampler: Sampler, max_new_tokens: int
    ) -> Iterator[int]:
        """Feeds `token_ids`, then yields tokens up to and including a stop token, or until the context is full.

        A token is fed only when the next is asked for, so the last one yielded is never in the state.
        """
        if self.context_length is not None:
            max_new_tokens = min(max_new_tokens, self.context_length - request.state_length - len(token_ids) + 1)
        for _ in range(max_new_tokens):
            token_id = sampler.choose(feed(request, token_ids))
            yield token_id
            if token_id in self.stop_ids:
                return
            token_ids = [token_id]
