"""Members of OpenVINO's classes that ovkv lacks fail by name."""

from typing import Any, ClassVar

from ovkv.errors import Error


class MissingMember(Error, AttributeError):
    """Also an AttributeError, so that hasattr() tells the truth."""


class LikeOpenVino:
    _counterpart: ClassVar[type]

    def __getattr__(self, name: str) -> Any:
        owner = type(self).__name__
        if not name.startswith("_") and hasattr(self._counterpart, name):
            raise MissingMember(f"ovkv does not support OpenVINO's {owner}.{name}")
        raise AttributeError(f"{owner!r} object has no attribute {name!r}")
