"""Who is calling, and whose cached pages they may use."""

import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path

from ovkv.cli.serve.errors import ApiError
from ovkv.errors import InputError

# A bearer token of RFC 6750. Anything wider would take a spreadsheet's quotes, or a Markdown fence, for a key.
_KEY = re.compile(r"[A-Za-z0-9._~+/-]+=*")


def digest(*parts: object) -> str:
    """JSON keeps the parts apart, so ("ab", "c") and ("a", "bc") differ."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


@dataclass(frozen=True)
class Tenants:
    """Holds only digests, so no key reaches Ray, and the time that a look-up takes says nothing of a key."""

    key_digests: frozenset[str] | None = None  # None lets everyone in, as one tenant

    @classmethod
    def read(cls, path: Path) -> "Tenants":
        try:
            lines = path.read_text(encoding="utf-8-sig").splitlines()
        except UnicodeDecodeError as error:
            raise InputError(f"{path} is not UTF-8 text; save it as UTF-8, one key a line") from error
        digests = set()
        for number, line in enumerate(map(str.strip, lines), 1):
            if not line or line.startswith("#"):
                continue
            if not _KEY.fullmatch(line):
                rule = "a line must be one key: ASCII letters, digits and . _ ~ + / -, with = only at its end"
                raise InputError(f"{path}, line {number}: {rule}")
            digests.add(digest(line))
        if not digests:
            raise InputError(f"{path} holds no key; write one a line")
        return cls(frozenset(digests))

    def identify(self, authorization: str | None) -> str:
        """The tenant that an Authorization header names."""
        if self.key_digests is None:
            return ""
        scheme, _, key = (authorization or "").partition(" ")
        if scheme.lower() != "bearer":
            raise ApiError(401, "Send an API key as 'Authorization: Bearer KEY'", code="invalid_api_key")
        if (tenant := digest(key.strip())) not in self.key_digests:
            raise ApiError(401, "The API key is not one of this server's", code="invalid_api_key")
        return tenant
