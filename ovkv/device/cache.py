"""A folder of files that are expensive to make and safe to lose."""

import hashlib
from pathlib import Path

import platformdirs

from ovkv.files import write_file

_CHECKSUM_BYTES = hashlib.sha256().digest_size


def user_cache_folder(application: str) -> Path | None:
    """None for a user without a home."""
    try:
        folder = platformdirs.user_cache_path(application)
    except (KeyError, RuntimeError):
        return None
    return folder if folder.is_absolute() else None


class DiskCache:
    """Bytes by key, for one device and driver. A damaged entry is a miss; a failed write is dropped."""

    def __init__(self, folder: Path | None, identity: str) -> None:
        self.folder = folder
        self._identity = identity

    def read(self, section: str, key: str) -> bytes | None:
        if self.folder is None:
            return None
        try:
            stored = (self.folder / section / self._file_name(key)).read_bytes()
        except OSError:
            return None
        # Drivers crash on a cut-off binary instead of refusing it.
        checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        return content if hashlib.sha256(content).digest() == checksum else None

    def write(self, section: str, key: str, content: bytes, private: bool = False) -> bool:
        """Returns whether it was stored. Other processes see the whole entry or none of it."""
        if self.folder is None:
            return False
        path = self.folder / section / self._file_name(key)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_file(path, hashlib.sha256(content).digest() + content, private=private)
        except OSError:
            return False
        return True

    def _file_name(self, key: str) -> str:
        return hashlib.sha256(f"{self._identity}\0{key}".encode()).hexdigest()[:40]
