"""Keeps bytes from one process to the next, in `$XDG_CACHE_HOME/floe`.

The folder is private to its user, and is ignored if it is not. An entry is checked by its content,
so the folder or any part of it can be deleted at any time. A key decides in which of a fixed number
of files its entry lies, which bounds the size without any cleaning.
"""

import hashlib
import os
from contextlib import suppress

_FILES = 8192
_DIGEST_SIZE = hashlib.sha256().digest_size


class DiskCache:
    def __init__(self, name: str) -> None:
        self._name = name
        self._unsaved: dict[bytes, bytes] = {}

    def get(self, key: bytes) -> bytes | None:
        with suppress(OSError):
            if _is_private(folder := self._folder()):
                with open(_file(folder, key), "rb") as file:
                    digest, content = file.read(_DIGEST_SIZE), file.read()
                return content if digest == _digest(key, content) else None
        return None

    def put(self, key: bytes, content: bytes) -> None:
        """It reaches the disk at the next save()."""
        self._unsaved[key] = content

    def save(self) -> None:
        """A file that two processes write at once fails its check, and is then written again."""
        unsaved, self._unsaved = self._unsaved, {}
        if not unsaved:
            return
        with suppress(OSError):
            folder = self._folder()
            # Whoever may write in the folder above could put another in this one's place.
            for each in (os.path.dirname(folder), folder):
                os.makedirs(each, mode=0o700, exist_ok=True)
            for key, content in unsaved.items() if _is_private(folder) else ():
                with open(_file(folder, key), "wb") as file:
                    file.write(_digest(key, content) + content)

    def _folder(self) -> str:
        home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
        if not os.path.isabs(home):
            raise FileNotFoundError(home)
        return os.path.join(home, "floe", self._name)


def _is_private(folder: str) -> bool:
    status = os.lstat(folder)
    return status.st_uid == os.geteuid() and status.st_mode & 0o077 == 0


def _file(folder: str, key: bytes) -> str:
    return os.path.join(folder, f"{int.from_bytes(hashlib.sha256(key).digest()) % _FILES:04x}")


def _digest(key: bytes, content: bytes) -> bytes:
    return hashlib.sha256(hashlib.sha256(key).digest() + content).digest()
