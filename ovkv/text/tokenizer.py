"""Text to token ids and back, with the model's own tokenizer and chat template."""

import json
import re
import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import tokenizers

from ovkv.errors import InputError
from ovkv.text.files import read_json
from ovkv.text.template import Message, read_chat_template

MAX_TEXT_CHARS = 4_000_000

# A byte-level vocabulary spells visible bytes as themselves, and the others as the letters from U+0100 on.
_VISIBLE_BYTES = [*range(33, 127), *range(161, 173), *range(174, 256)]
_BYTE_OF_LETTER = {chr(byte): byte for byte in _VISIBLE_BYTES} | {
    chr(256 + index): byte for index, byte in enumerate(sorted(set(range(256)) - set(_VISIBLE_BYTES)))
}
_FALLBACK_BYTE = re.compile(r"<0x([0-9A-F]{2})>")
_MOST_TOKENS_PER_CHARACTER = 4


class _Backend:
    """One interface to tokenizers 1 and to tokenizers 0.x, which transformers still requires.

    Special tokens in the input are encoded as ordinary text, and left out of decoded text.
    """

    def __init__(self, tokenizer: tokenizers.Tokenizer) -> None:
        if hasattr(tokenizer, "compile"):
            compiled = tokenizer.compile()
            self.encode = partial(compiled.encode, encode_special_tokens=True, padding=None, truncation=None)
            self.start_stream = lambda: compiled.decode_stream(skip_special_tokens=True).step
        else:
            compiled = tokenizer
            compiled.encode_special_tokens = True
            compiled.no_padding()
            compiled.no_truncation()
            self.encode = compiled.encode
            self.start_stream = lambda: partial(
                tokenizers.decoders.DecodeStream(skip_special_tokens=True).step, compiled
            )
        self.decode = compiled.decode
        self.token_to_id = compiled.token_to_id
        self.id_to_token = compiled.id_to_token


class TextStream:
    """Decodes one token at a time. What add() and finish() return joins to the text of all the tokens."""

    def __init__(self, step: Callable[[int], str | None], decode: Callable[[Iterable[int]], str]) -> None:
        self._step, self._decode = step, decode
        self._token_ids: list[int] = []
        self._num_chars = 0

    def add(self, token_id: int) -> str:
        """The characters that this token completes."""
        self._token_ids.append(token_id)
        piece = self._step(token_id) or ""
        self._num_chars += len(piece)
        return piece

    def finish(self) -> str:
        """What was never completed, as replacement characters."""
        return self._decode(self._token_ids)[self._num_chars :]


class Tokenizer:
    """Only the chat template can produce a special token; in a message, one is ordinary text.

    For that, each special token has an alias that nobody can guess. The template's output is rewritten
    to use the aliases, and the tokenizer knows special tokens by nothing else.
    """

    def __init__(self, folder: Path) -> None:
        path = folder / "tokenizer.json"
        if not path.is_file():
            raise InputError(f"{folder} has no tokenizer.json; copy the model's tokenizer files there")
        self.template = read_chat_template(folder)
        try:
            tokenizer = tokenizers.Tokenizer.from_str(path.read_text(encoding="utf-8-sig"))
            # Read from the file, since the library's two major versions share no way to ask.
            description = read_json(path)
            added = description.get("added_tokens", [])
            specials = [token for token in added if token["special"]]
            secret = secrets.token_hex(8)
            self._aliases = {token["content"]: f"<{secret}:{token['id']}>" for token in specials}
            tokenizer.add_tokens([_alias_token(token, self._aliases[token["content"]]) for token in specials])
            self._backend = _Backend(tokenizer)
        except Exception as error:  # The library raises plain Exception.
            raise InputError(f"Cannot read the tokenizer {path}: {error}") from error
        self._byte_level = '"ByteLevel"' in json.dumps(description.get("decoder"))
        self._added_text = {token["id"]: token["content"] for token in added}
        self._special_text = {token["id"]: token["content"] for token in specials}
        self._unaliased = {
            self._backend.token_to_id(self._aliases[token["content"]]): token["id"] for token in specials
        }
        self._unmask = {alias: special for special, alias in self._aliases.items()}
        self._special_pattern = _any_of(self._aliases)
        self._either_pattern = _any_of([*self._aliases, *self._unmask])

    def token_to_id(self, token: str) -> int | None:
        return self._backend.token_to_id(token)

    def encode(self, text: str) -> list[int]:
        """Plain text, with the start token if the model wants one."""
        _check_text(text)
        return self._backend.encode(text, add_special_tokens=True).ids

    def encode_chat(self, messages: Sequence[Message], *, add_generation_prompt: bool = True) -> list[int]:
        if self.template is None:
            raise InputError("The model has no chat template, so it can only continue plain text")
        _check_text("".join(message["content"] for message in messages))
        # Look-alikes pass through the template as aliases; afterwards they and the real ones trade places.
        masked = [{key: self._swap(self._special_pattern, text) for key, text in each.items()} for each in messages]
        rendered = self.template.render(masked, add_generation_prompt=add_generation_prompt)
        ids = self._backend.encode(self._swap(self._either_pattern, rendered), add_special_tokens=False).ids
        return [self._unaliased.get(token_id, token_id) for token_id in ids]

    def decode(self, ids: Iterable[int]) -> str:
        """The text of `ids`, without special tokens."""
        # A model's vocabulary may be padded past its tokenizer's, into the ids that the aliases took.
        return self._backend.decode([token_id for token_id in ids if token_id not in self._unaliased])

    def decode_stream(self, ids: Iterable[int]) -> Iterator[str]:
        """Pieces that join to `decode(ids)`, each as soon as its characters are complete."""
        stream = self.start_stream()
        yield from filter(None, map(stream.add, ids))
        if rest := stream.finish():
            yield rest

    def start_stream(self, after: Sequence[int] = ()) -> TextStream:
        """For text that goes on from the tokens `after`. Some decoders drop a space that starts a text."""
        step = self._backend.start_stream()
        stream = TextStream(lambda token_id: None if token_id in self._unaliased else step(token_id), self.decode)
        endings = (after[-count:] for count in range(1, _MOST_TOKENS_PER_CHARACTER + 1))
        for token_id in next((ids for ids in endings if (text := self.decode(ids)) and "\ufffd" not in text), ()):
            stream.add(token_id)
        return stream

    def token_bytes(self, token_id: int) -> bytes:
        """What the token stands for in the middle of a text, which may be part of a character."""
        if token_id in self._added_text:
            return self._added_text[token_id].encode()
        if token_id in self._unaliased or (spelling := self._backend.id_to_token(token_id)) is None:
            return b""
        if self._byte_level and set(spelling) <= _BYTE_OF_LETTER.keys():
            return bytes(_BYTE_OF_LETTER[letter] for letter in spelling)
        if fallback := _FALLBACK_BYTE.fullmatch(spelling):
            return bytes.fromhex(fallback[1])
        return self.decode([token_id, token_id]).removeprefix(self.decode([token_id])).encode()

    def token_text(self, token_id: int) -> str:
        """One token as a label, special or not."""
        return self._special_text.get(token_id) or self.decode([token_id])

    def _swap(self, pattern: re.Pattern[str], text: str) -> str:
        return pattern.sub(lambda match: self._aliases.get(match[0]) or self._unmask[match[0]], text)


def _alias_token(token: dict[str, Any], alias: str) -> tokenizers.AddedToken:
    return tokenizers.AddedToken(alias, **{key: token[key] for key in ("lstrip", "rstrip", "normalized")})


def _any_of(texts: Iterable[str]) -> re.Pattern[str]:
    longest_first = sorted(texts, key=len, reverse=True)
    return re.compile("|".join(map(re.escape, longest_first)) or "(?!)")


def _check_text(text: str) -> None:
    if len(text) > MAX_TEXT_CHARS:
        raise InputError(f"The text has {len(text):,} characters; the limit is {MAX_TEXT_CHARS:,}")
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InputError(f"The text is not valid UTF-8 at character {error.start + 1}") from error
