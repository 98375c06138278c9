"""Tokens to text, one at a time."""

import codecs
from collections.abc import Callable, Sequence
from itertools import islice

_Utf8Decoder = codecs.getincrementaldecoder("utf-8")
_MOST_BYTES_PENDING = 3

# The bytes that a token adds after the token before it, if any. None for one that is no text at all.
Speller = Callable[[int, int | None], bytes | None]


class TextStream:
    """What add() and finish() return joins to the tokens' text, with U+FFFD for bytes that are no character.

    It goes on from the tokens `after`, and returns nothing of theirs but a character that it completes.
    """

    def __init__(self, spell: Speller, after: Sequence[int] = ()) -> None:
        self._spell = spell
        self._decoder = _Utf8Decoder(errors="replace")
        self._previous: int | None = None
        self._unfinished_before = b""
        text_ids = (token_id for token_id in reversed(after) if spell(token_id, None) is not None)
        for token_id in reversed(list(islice(text_ids, _MOST_BYTES_PENDING))):
            self.add(token_id)
        self._unfinished_before, _ = self._decoder.getstate()
        self._decoder.reset()

    def add(self, token_id: int) -> str:
        """The characters that this token completes."""
        if (data := self._spell(token_id, self._previous)) is None:
            return ""
        if self._unfinished_before and _can_start_text(self._unfinished_before + data[:1]):
            data = self._unfinished_before + data
        self._previous, self._unfinished_before = token_id, b""
        return self._decoder.decode(data)

    def finish(self) -> str:
        """U+FFFD if the text ends inside a character."""
        return self._decoder.decode(b"", final=True)


def _can_start_text(data: bytes) -> bool:
    try:
        _Utf8Decoder().decode(data)
    except UnicodeDecodeError:
        return False
    return True
