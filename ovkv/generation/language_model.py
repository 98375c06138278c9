"""A compiled model together with its tokenizer."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ovkv.errors import Error, InputError, StateError, UnsupportedModelError
from ovkv.generation.guidance.guide import Rules, make_rules
from ovkv.generation.options import Options, is_integer, read_options
from ovkv.generation.prompt import Prompt
from ovkv.graph.dims import static
from ovkv.graph.ir import IMAGE_ROWS
from ovkv.models.files import models_in, read_json
from ovkv.models.finding import resolve_model
from ovkv.models.names import is_gguf_file
from ovkv.text.messages import Message, Part, check_message, check_messages, pictures_in
from ovkv.text.tokenizer import Tokenizer

if TYPE_CHECKING:
    from ovkv.api.compiled_model import CompiledModel
    from ovkv.api.infer_request import InferRequest
    from ovkv.generation.guidance.constraints import Grammars
    from ovkv.generation.vision import Vision

_CONTEXT_KEYS = ("max_position_embeddings", "n_positions", "max_seq_len")  # Llama's, GPT-2's and MPT's


def opening_messages(system: str | None) -> list[Message]:
    return [] if system is None else check_messages([{"role": "system", "content": system}])


def _read_text_config(path: Path) -> dict[str, Any]:
    """A vision-language model keeps these settings one level down."""
    config = read_json(path, optional=True)
    inner = config.get("text_config")
    return (inner if isinstance(inner, dict) else {}) | {key: each for key, each in config.items() if each is not None}


def _read_context_length(path: Path) -> int | None:
    config = _read_text_config(path)
    for key in _CONTEXT_KEYS:
        if length := config.get(key):
            if type(length) is not int or length < 1:
                raise InputError(f"{path}: {key} must be a positive integer, not {length!r}")
            return length
    return None


def _read_stop_ids(path: Path) -> list[int]:
    given = _read_text_config(path).get("eos_token_id")
    token_ids = [each for each in (given if isinstance(given, list) else [given]) if each is not None]
    if not all(type(each) is int for each in token_ids):
        raise InputError(f"{path}: eos_token_id must be a token id or a list of them, not {given!r}")
    return token_ids


class LanguageModel:
    """Shared by any number of conversations; holds none of their state."""

    def __init__(
        self, name_or_folder: str | os.PathLike[str], device: str = "AUTO", config: Mapping[Any, Any] | None = None
    ) -> None:
        self.folder = resolve_model(name_or_folder)
        is_ir_file = os.path.isfile(name_or_folder) and not is_gguf_file(name_or_folder)
        self._path = Path(name_or_folder) if is_ir_file else self.folder
        self.tokenizer = Tokenizer(self.folder)
        self._device, self._config = device, config
        self.context_length = _read_context_length(self.folder / "config.json")
        self._generation_config = read_json(self.folder / "generation_config.json", optional=True)
        end_token = self.tokenizer.named_tokens.get("eos_token")
        stops = [
            *_read_stop_ids(self.folder / "config.json"),
            *_read_stop_ids(self.folder / "generation_config.json"),
            None if end_token is None else self.tokenizer.token_to_id(end_token),
        ]
        self.stop_ids = frozenset(stop for stop in stops if stop is not None)

    @cached_property
    def compiled(self) -> CompiledModel:
        """Compiled on first use, so that a bad prompt is refused without the wait."""
        # Late: they load OpenVINO and OpenCL.
        from ovkv.api.core import compile_model
        from ovkv.generation.exports import language_model_source

        width = None if isinstance(self._vision, str) else self._vision.width
        return compile_model(language_model_source(self._path, width), self._device, self._config)

    @cached_property
    def _vision(self) -> Vision | str:
        """Or why it reads no images, which does not keep it from reading text."""
        if len(models_in(self.folder)) < 2:
            return "it has no vision tower"
        from ovkv.generation.vision import Vision

        try:
            return Vision(self.folder, self.tokenizer, self._device, self._config)
        except Error as error:
            return str(error)

    @property
    def vision(self) -> Vision:
        if isinstance(self._vision, str):
            raise UnsupportedModelError(f"The model cannot be given images: {self._vision}")
        if not any(IMAGE_ROWS in port.names for port in self.compiled.inputs):
            raise UnsupportedModelError(
                "The model cannot be given images: its language model does not take its tower's rows as plain tokens"
            )
        return self._vision

    def vision_identity(self) -> str | None:
        return None if isinstance(self._vision, str) else self._vision.identity()

    @cached_property
    def cut_independent_tokens(self) -> int:
        """Up to this length a state that was built in any steps is that of one prompt."""
        return self.compiled.get_property("CUT_INDEPENDENT_TOKENS")

    @cached_property
    def vocabulary_size(self) -> int:
        """The model's, which may be padded past the tokenizer's."""
        engine = self.compiled._engine
        if engine.logits_output is None:
            raise UnsupportedModelError('The model has no output named "logits" of shape [batch, tokens, vocabulary]')
        return static(engine.graph.outputs[engine.logits_output].node.shape[2])

    def new_request(self, cache_scope: str | None = None) -> InferRequest:
        """While it is idle, its state gives way to the others' that are made here."""
        return self.compiled._create_request("last", cache_scope, is_expendable=True)

    def erase_scope(self, cache_scope: str) -> None:
        self.compiled.erase_scope(cache_scope)
        if not isinstance(self._vision, str):
            self._vision.erase_scope(cache_scope)

    def rewind(self, request: InferRequest, most_tokens: int) -> None:
        """Leaves the state that a prompt of at most so many of its first tokens gives."""
        if request.state_length > self.cut_independent_tokens:  # Only one prompt gives the state of one prompt.
            request.reset_state()
        elif request.state_length > most_tokens:
            try:
                request.trim(request.state_length - most_tokens)
            except StateError:  # Recurrent state that was loaded has no past.
                request.reset_state()

    def encode_prompt(self, prompt: str, system: str | None = None) -> list[int]:
        return self.opening_prompt(prompt, system).token_ids

    def opening_prompt(self, content: str | list[Part], system: str | None = None) -> Prompt:
        """The start of a conversation, or plain text to continue if the model has no chat template."""
        if self.tokenizer.template is None and system is None and isinstance(content, str):
            prompt = Prompt(self.tokenizer.encode(content), is_continued=True)
        else:
            prompt = self.chat_prompt([*opening_messages(system), check_message({"role": "user", "content": content})])
        self.check_length(prompt.token_ids)
        return prompt

    def read_prompt(self, prompt: object, options: Options | None = None) -> Prompt:
        """A string is continued, messages get the template, and integers are token ids."""
        if isinstance(prompt, np.ndarray):
            prompt = prompt.tolist()
        if isinstance(prompt, Prompt):
            read = prompt
        elif isinstance(prompt, str):
            read = Prompt(self.tokenizer.encode(prompt), is_continued=True)
        elif not isinstance(prompt, list | tuple):
            raise InputError(
                f"A prompt is a string, a list of messages or a list of token ids, not {type(prompt).__name__}"
            )
        elif all(map(is_integer, prompt)):
            read = Prompt(list(map(int, prompt)), is_continued=True)
        else:
            read = self.chat_prompt(check_messages(prompt), options)
        if read.is_continued and options is not None and (options.tools or options.chat_template_kwargs):
            raise InputError("tools and chat_template_kwargs go to the chat template, so the prompt must be messages")
        self.check_length(read.token_ids)
        self.check_token_ids("The prompt", read.token_ids)
        return read

    def chat_prompt(
        self, messages: Sequence[Message], options: Options | None = None, *, add_generation_prompt: bool = True
    ) -> Prompt:
        options = options or Options()
        if pictures := pictures_in(messages):
            self.vision.compile()
        token_ids = self.tokenizer.encode_chat(
            messages,
            add_generation_prompt=add_generation_prompt,
            tools=options.offered_tools,
            chat_template_kwargs=options.chat_template_kwargs,
        )
        return Prompt(token_ids) if isinstance(self._vision, str) else self._vision.prompt(token_ids, pictures)

    def read_options(self, given: Mapping[str, Any]) -> Options:
        """Checked against this model, which also gives the defaults."""
        options = read_options(given, self._generation_config, self.folder / "generation_config.json")
        self.check_token_ids("logit_bias", options.logit_bias)
        return options

    def new_rules(self, options: Options) -> Rules | None:
        """None for a reply of free text."""
        return make_rules(options, self.tokenizer, lambda: self._grammars)

    @cached_property
    def _grammars(self) -> Grammars:
        from ovkv.generation.guidance.constraints import Grammars  # Late: the commands start without llguidance.

        return Grammars(self.tokenizer, self.vocabulary_size, self.stop_ids)

    def check_token_ids(self, what: str, token_ids: Iterable[int]) -> None:
        for token_id in token_ids:
            if not 0 <= token_id < self.vocabulary_size:
                raise InputError(f"{what} has token id {token_id}, but the model's are 0 to {self.vocabulary_size - 1}")

    def check_length(self, token_ids: Sequence[int]) -> None:
        if not token_ids:
            raise InputError("The prompt is empty")
        if self.context_length is not None and len(token_ids) > self.context_length:
            raise InputError(
                f"The conversation has {len(token_ids):,} tokens, but the model's context is {self.context_length:,}"
            )
