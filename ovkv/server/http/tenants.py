"""Who is calling, and whose cached pages they may use."""

import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path

from ovkv.errors import InputError
from ovkv.server.errors import ApiError
from ovkv.state.prefix_cache import INNER_SCOPE

# A bearer token of RFC 6750. Anything wider would take a spreadsheet's quotes, or a Markdown fence, for a key.
_KEY = re.compile(r"[A-Za-z0-9._~+/-]+=*")
# A column's title, a rule under one, or a variable that was left empty. Taken for a key, it would let anyone in.
_TITLE = re.compile(r"((ovkv|openai|api|access)[-_.]?)*(key|token)s?=?|[\W_]+", re.IGNORECASE)
_MAX_FILE_CHARS = 16 << 20


def digest(*parts: object) -> str:
    """JSON keeps the parts apart, so ("ab", "c") and ("a", "bc") differ."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def whole_scope(tenant: str) -> str:
    """No call has it, but all of the tenant's cache scopes lie within it."""
    return digest(tenant)


def salted_scope(tenant: str, cache_salt: str | None) -> str:
    return whole_scope(tenant) + INNER_SCOPE + digest(tenant, cache_salt)


@dataclass(frozen=True)
class Tenants:
    """Holds only digests, so no key reaches Ray, and the time that a look-up takes says nothing of a key."""

    key_digests: frozenset[str] | None = None  # None lets everyone in, as one tenant

    @classmethod
    def read(cls, path: Path) -> "Tenants":
        try:
            with path.open(encoding="utf-8-sig") as file:
                text = file.read(_MAX_FILE_CHARS + 1)
        except UnicodeDecodeError as error:
            raise InputError(f"{path} is not UTF-8 text; save it as UTF-8, one key a line") from error
        if len(text) > _MAX_FILE_CHARS:
            raise InputError(f"{path} is longer than the limit of {_MAX_FILE_CHARS:,} characters")
        lines = enumerate(map(str.strip, text.split("\n")), 1)
        keys = {number: line for number, line in lines if line and not line.startswith("#")}
        for number, key in keys.items():
            if not _KEY.fullmatch(key):
                rule = "a line must be one key: ASCII letters, digits and . _ ~ + / -, with = only at its end"
                raise InputError(f"{path}, line {number}: {rule}")
            if _TITLE.fullmatch(key) and (len(keys) > 1 or key.endswith("=")):
                raise InputError(f"{path}, line {number}: this is a title or a name, not a key; start it with #")
        if not keys:
            raise InputError(f"{path} holds no key; write one a line")
        return cls(frozenset(map(digest, keys.values())))

    def identify(self, authorization: str | None) -> str:
        """The tenant that an Authorization header names. Prometheus needs `authorization: {credentials: KEY}`."""
        if self.key_digests is None:
            return ""
        scheme, _, key = (authorization or "").partition(" ")
        if scheme.lower() != "bearer":
            raise ApiError(401, "Send an API key as 'Authorization: Bearer KEY'", code="invalid_api_key")
        if (tenant := digest(key.strip())) not in self.key_digests:
            raise ApiError(401, "The API key is not one of this server's", code="invalid_api_key")
        return tenant
