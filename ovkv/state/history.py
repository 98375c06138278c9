"""What a row remembers so that its mask and positions can be derived."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class RowHistory:
    """A token's position is the number of visible tokens before it, plus the shift in force."""

    hidden: tuple[int, ...] = ()  # tokens that the mask hides, ascending
    shifts: tuple[tuple[int, int], ...] = ()  # (first token, shift), wherever given positions changed the shift

    @property
    def shift(self) -> int:
        return self.shifts[-1][1] if self.shifts else 0

    def next_position(self, length: int) -> int:
        return length - len(self.hidden) + self.shift

    def cut(self, length: int) -> "RowHistory":
        return RowHistory(
            tuple(token for token in self.hidden if token < length),
            tuple(shift for shift in self.shifts if shift[0] < length),
        )

    def with_positions(self, first_token: int, departures: np.ndarray, visible: np.ndarray) -> "RowHistory":
        """Records new tokens whose positions are `departures` away from the derived ones."""
        tokens = np.flatnonzero(visible)
        changes = tokens[np.diff(departures[tokens], prepend=0) != 0]
        added = tuple((first_token + int(token), self.shift + int(departures[token])) for token in changes)
        return RowHistory(self.hidden, self.shifts + added)
