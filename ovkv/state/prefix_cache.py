"""Full pages by the tokens that lead to them: one trie for each cache scope."""

import hashlib
import json
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator, Sequence

import numpy as np

from ovkv.errors import StateError
from ovkv.state.encoding import PAGE_TOKENS

TOKEN_BYTES = 20  # of a token's key: its id as an int32, and a digest of its image row or zeros
_BLOCK_BYTES = PAGE_TOKENS * TOKEN_BYTES
INNER_SCOPE = "\x1f"  # What follows it names a scope that is erased with the outer one, and shares nothing with it.


def is_within(scope: Hashable, outer: Hashable) -> bool:
    return scope == outer or (isinstance(scope, str) and scope.startswith(f"{outer}{INNER_SCOPE}"))


def token_keys(ids: np.ndarray, image_rows: np.ndarray | None, marked: np.ndarray | None) -> bytes:
    """Of one sequence. All images have the same ids, so a marked token is known by its row as well."""
    keys = np.zeros((ids.size, TOKEN_BYTES // 4), np.int32)
    keys[:, 0] = ids.reshape(-1)
    if image_rows is not None and marked is not None:
        for token in np.flatnonzero(marked):
            digest = hashlib.sha256(image_rows[0, token].tobytes()).digest()
            keys[token, 1:] = np.frombuffer(digest[: TOKEN_BYTES - 4], np.int32)
    return keys.tobytes()


def prefix_digests(scope: Hashable, token_ids: bytes) -> list[bytes]:
    """For each full page, a SHA-256 of the scope and all tokens up to its end."""
    running, digests = hashlib.sha256(json.dumps(scope).encode()), []
    for end in range(_BLOCK_BYTES, len(token_ids) + 1, _BLOCK_BYTES):
        running.update(token_ids[end - _BLOCK_BYTES : end])
        digests.append(running.digest())
    return digests


class _Block:
    """A dict compares its keys, so a child is found by its tokens and not only by their hash."""

    __slots__ = ("children", "key", "page", "siblings")

    def __init__(self, siblings: dict[Hashable, "_Block"], key: Hashable, page: int) -> None:
        self.siblings = siblings
        self.key = key
        self.page = page
        self.children: dict[Hashable, _Block] = {}


def _keys(scope: Hashable, token_ids: bytes) -> Iterator[Hashable]:
    """Only the first block's key names the scope: every other block is reached through it."""
    for start in range(0, len(token_ids) - _BLOCK_BYTES + 1, _BLOCK_BYTES):
        tokens = token_ids[start : start + _BLOCK_BYTES]
        yield tokens if start else (scope, tokens)


class PrefixCache:
    """Keeps pages alive and read-only without counting as a holder. Guarded by the pool's lock."""

    def __init__(self) -> None:
        self.hit_tokens = 0
        self._roots: dict[Hashable, _Block] = {}
        self._by_age: OrderedDict[int, _Block] = OrderedDict()  # oldest first; a child is older than its parent

    def __contains__(self, page: int) -> bool:
        return page in self._by_age

    def match(self, scope: Hashable, token_ids: bytes) -> list[int]:
        """The pages of the longest known prefix."""
        pages, level = [], self._roots
        for key in _keys(scope, token_ids):
            if key not in level:
                break
            pages.append(level[key].page)
            level = level[key].children
        self._touch(pages)
        return pages

    def insert(self, scope: Hashable, token_ids: bytes, pages: Sequence[int]) -> None:
        """A block that is known already keeps its page: both hold the same bits."""
        path, level = [], self._roots
        for key, page in zip(_keys(scope, token_ids), pages, strict=False):
            if key not in level:
                level[key] = self._by_age[page] = _Block(level, key, page)
            path.append(level[key].page)
            level = level[key].children
        self._touch(path)

    def _touch(self, path: list[int]) -> None:
        for page in reversed(path):
            self._by_age.move_to_end(page)

    def evict(self, count: int, is_idle: Callable[[int], bool]) -> list[int]:
        """Forgets the `count` oldest idle pages, and returns them with the held pages that they led to."""
        oldest: list[int] = []
        for page in self._by_age:
            if len(oldest) == count:
                break
            if is_idle(page):
                oldest.append(page)
        return [forgotten for page in oldest for forgotten in self.forget(page)]

    def forget(self, page: int) -> list[int]:
        """Forgets a page and all that it leads to, and returns them."""
        forgotten, branch = [], [self._by_age[page]]
        del branch[0].siblings[branch[0].key]
        while branch:
            block = branch.pop()
            forgotten.append(self._by_age.pop(block.page).page)
            branch.extend(block.children.values())
        return forgotten

    def erase(self, scope: Hashable) -> list[int]:
        roots = [block for key, block in self._roots.items() if isinstance(key, tuple) and is_within(key[0], scope)]
        return [page for root in roots for page in self.forget(root.page)]

    def clear(self) -> list[int]:
        return self.evict(len(self._by_age), lambda page: True)

    def audit(self) -> set[int]:
        """The cached pages, after checking that the trie reaches each exactly once."""
        reached, branch = [], list(self._roots.values())
        while branch:
            block = branch.pop()
            reached.append(block.page)
            branch.extend(block.children.values())
        if sorted(reached) != sorted(self._by_age):
            raise StateError("Audit failed: the prefix cache's trie and its list of pages differ")
        return set(reached)
