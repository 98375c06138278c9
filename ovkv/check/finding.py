"""The outcome of one check."""

from dataclasses import dataclass
from typing import Literal

from ovkv.check.departure import Departure


@dataclass(frozen=True)
class Finding:
    check: str
    outcome: Literal["passed", "failed", "skipped"]
    detail: str
    departure: Departure | None = None
