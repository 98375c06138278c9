"""LLM: from a model's name to its replies."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ovkv.config import normalize
from ovkv.errors import Error, InputError
from ovkv.generation.chat import Chat, Overflow
from ovkv.generation.language_model import LanguageModel, opening_messages
from ovkv.generation.loop import Loop
from ovkv.generation.options import Options
from ovkv.generation.prompt import Prompt
from ovkv.generation.reply import Reply
from ovkv.generation.sequence import Sequence
from ovkv.generation.stream import Mailbox, Stream
from ovkv.generation.transcript import Transcript
from ovkv.text.tokenizer import Tokenizer

if TYPE_CHECKING:
    from ovkv.api.compiled_model import CompiledModel

ModelSource = str | os.PathLike[str] | LanguageModel


class LLM:
    """A language model with its tokenizer. Safe from any number of threads, whose calls share passes.

    A prompt is a string to continue, a list of messages, or a list of token ids.
    """

    def __init__(
        self,
        model: ModelSource,
        device_name: str = "AUTO",
        config: Mapping[Any, Any] | None = None,
        *,
        draft: ModelSource | None = None,
    ) -> None:
        """`model` and `draft` are each a Hugging Face id, a folder, an .xml file or a GGUF file."""
        self._model = _opened("model", model, device_name, config)
        # A draft's steps run between two passes, where nothing may wait for the disk.
        self._draft = (
            None if draft is None else _opened("draft", draft, device_name, normalize(config) | {"STATE_DIR": ""})
        )
        self._loop = Loop(self._model, self._draft)

    @property
    def compiled(self) -> CompiledModel:
        return self._model.compiled

    @property
    def tokenizer(self) -> Tokenizer:
        return self._model.tokenizer

    @property
    def folder(self) -> Path:
        """Where the model's IR and tokenizer are, after any download and conversion."""
        return self._model.folder

    @property
    def context_length(self) -> int | None:
        return self._model.context_length

    @property
    def stop_token_ids(self) -> frozenset[int]:
        return self._model.stop_ids

    def generate(self, prompt: Any, **options: Any) -> Reply:
        return self.stream(prompt, **options).result()

    async def generate_async(self, prompt: Any, **options: Any) -> Reply:
        stream = await asyncio.to_thread(self.stream, prompt, **options)
        return await stream.result_async()

    def stream(self, prompt: Any, **options: Any) -> Stream:
        model, checked = self._model, self._model.read_options(options)
        read, rules = model.read_prompt(prompt, checked), model.new_rules(checked)
        return Stream(self._loop, Sequence(model, read, checked, listener=Mailbox(), rules=rules))

    def generate_many(self, prompts: Iterable[Any], **options: Any) -> list[Reply]:
        """Each reply is what generate() gives. If one fails the others go on, and the error has them as `replies`."""
        if isinstance(prompts, str | bytes | Mapping) or not isinstance(prompts, Iterable):
            raise InputError(f"generate_many takes a list of prompts, not {type(prompts).__name__}")
        checked = self._model.read_options(options)
        read = [self._read_one_of_many(index, prompt, checked) for index, prompt in enumerate(prompts)]
        rules = self._model.new_rules(checked)
        sequences = [Sequence(self._model, prompt, checked, rules=rules) for prompt in read]
        self._loop.run(sequences)
        for index, sequence in enumerate(sequences):
            if sequence.error is not None:
                error: Any = type(sequence.error)(f"Prompt {index}: {sequence.error}")
                error.replies = [None if each.error else each.reply() for each in sequences]
                raise error from sequence.error.__cause__
        return [sequence.reply() for sequence in sequences]

    def _read_one_of_many(self, index: int, prompt: Any, options: Options) -> Prompt:
        try:
            return self._model.read_prompt(prompt, options)
        except Error as error:
            raise type(error)(f"Prompt {index}: {error}") from error.__cause__

    def chat(
        self, system: str | None = None, *, overflow: Overflow = "drop_oldest", cache_scope: str | None = None
    ) -> Chat:
        if self.tokenizer.template is None:
            raise InputError("The model has no chat template, so it can only continue plain text")
        transcript = Transcript(opening_messages(system), [])
        return Chat(self._loop, self._model.new_request(cache_scope), transcript, overflow)

    def erase_scope(self, cache_scope: str) -> None:
        """Removes its prefixes and images from memory and from STATE_DIR. Open chats keep their own state."""
        self._model.erase_scope(cache_scope)
        if self._draft is not None:
            self._draft.erase_scope(cache_scope)

    def load_chat(self, path: str | os.PathLike[str], *, overflow: Overflow = "drop_oldest") -> Chat:
        return Chat._load(self._loop, path, overflow)


def _opened(name: str, source: ModelSource, device_name: str, config: Mapping[Any, Any] | None) -> LanguageModel:
    if isinstance(source, LanguageModel):
        return source
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"{name} must be a Hugging Face id or a path, not {type(source).__name__}")
    return LanguageModel(source, device_name, config)
