"""Makes the Python code of this process keep to a scratch copy of the project.

A container seldom lets a user mount anything, so each of Python's functions that takes a path asks
the copy first. The copy then makes its own version of what is used, and names that in the place of
a path that leads to the original.
"""

import abc
import atexit
import functools
import io
import multiprocessing.spawn
import os
import re
import subprocess
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from types import BuiltinFunctionType, ModuleType
from typing import Any, NamedTuple

from floe_inmanta import _native, environment
from floe_inmanta._native import Access


class _Use(NamedTuple):
    """What a function does with one of its parameters."""

    position: int
    name: str
    access: Access
    follows_link: bool = True
    base: str = "dir_fd"  # The parameter for the folder in which a relative path starts.


_READ = _Use(0, "path", Access.READ)
_WRITE = _Use(0, "path", Access.WRITE)
_WRITE_ENTRY = _Use(0, "path", Access.WRITE, False)
_TARGET = _Use(1, "dst", Access.WRITE, False, "dst_dir_fd")
_USES = {
    ("stat", "access", "statvfs", "getxattr", "listxattr"): [_READ],
    ("lstat", "readlink"): [_Use(0, "path", Access.READ, False)],
    ("listdir", "chdir"): [_Use(0, "path", Access.LIST)],
    ("scandir",): [_Use(0, "path", Access.SCAN)],
    ("chmod", "chown", "truncate", "utime", "setxattr", "removexattr"): [_WRITE],
    ("mkdir", "mkfifo", "mknod", "rmdir", "remove", "unlink", "lchown"): [_WRITE_ENTRY],
    ("rename", "replace"): [_Use(0, "src", Access.MOVE, False, "src_dir_fd"), _TARGET],
    ("link",): [_Use(0, "src", Access.WRITE, True, "src_dir_fd"), _TARGET],
    ("symlink",): [_Use(1, "dst", Access.WRITE, False)],
}
_WORD = re.compile(r"""[^\s"'`=:;,|&<>()]+""")

Function = Callable[..., Any]


def enter(folder: bytes) -> None:
    """Call it once, before any code of the project is imported."""
    _guard_process(folder)
    atexit.register(_list_libraries, folder)


def _guard_process(folder: bytes) -> None:
    environment.scratch_name = os.fsdecode(b"/".join(folder.split(b"/")[-2:]))
    environment.scratch_copy = _native.ScratchCopy(folder)
    guard = _Guard(environment.scratch_copy)
    guard.redirect_imports()
    wraps = {
        getattr(os, name): guard.around(uses) for names, uses in _USES.items() for name in names
    }
    wraps |= {
        os.open: guard.around_open("path", "flags"),
        open: guard.around_open("file", "mode"),
        io.open_code: guard.around([_READ]),
        os.system: guard.around_program(0),
    }
    starters = (os.posix_spawn, os.posix_spawnp, os.execv, os.execve)
    wraps |= dict.fromkeys(starters, guard.around_exec)
    with suppress(ImportError):
        import _sqlite3

        wraps[_sqlite3.connect] = guard.around_database
    wrappers: dict[Function, Function] = {
        original: _Builtin(wrap(original), original) for original, wrap in wraps.items()
    }
    wrappers[io.FileIO] = _guarded_file_class(guard)
    _replace(wrappers)
    start = guard.around_program(1)(subprocess.Popen.__init__)
    subprocess.Popen.__init__ = start  # type: ignore[method-assign]
    _guard_workers(folder)


def _guard_workers(folder: bytes) -> None:
    """A worker that `multiprocessing` does not fork from here begins by unpickling this."""

    class Entry:
        def __reduce__(self) -> tuple[Function, tuple[bytes]]:
            return _guard_process, (folder,)

    describe = multiprocessing.spawn.get_preparation_data
    multiprocessing.spawn.get_preparation_data = lambda name: {"floe": Entry(), **describe(name)}


def _guarded_file_class(guard: "_Guard") -> type:
    """`open` still makes instances of the original, so those must count as the new class's."""
    original = io.FileIO

    class Kind(abc.ABCMeta):
        def __instancecheck__(cls, instance: object) -> bool:
            return cls.__subclasscheck__(type(instance))

        def __subclasscheck__(cls, other: type) -> bool:
            return (original if cls is FileIO else cls) in other.__mro__

    class FileIO(io.FileIO, metaclass=Kind):
        def __init__(self, /, *given: Any, **keywords: Any) -> None:
            guard.around_open("file", "mode")(super().__init__)(*given, **keywords)

    return FileIO


class _Builtin:
    """Like the function that it stands for, it gets no `self` as an attribute of a class."""

    def __init__(self, call: Function, original: Function) -> None:
        functools.update_wrapper(self, original)
        self._call = call

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        return self._call(*arguments, **keywords)

    def __reduce__(self) -> str:
        return str(vars(self)["__name__"])


def _globals(module: object) -> dict[str, Any]:
    """Any other way to ask would load a module whose import was postponed."""
    return object.__getattribute__(module, "__dict__") if isinstance(module, ModuleType) else {}


def _replace(wrappers: dict[Function, Function]) -> None:
    """Also where a module has given a function another name, as `tarfile` does."""
    file_class = io.FileIO
    for module in list(sys.modules.values()):
        names = _globals(module)
        for name, value in list(names.items()):
            if type(value) is BuiltinFunctionType or value is file_class:
                names[name] = wrappers.get(value, value)
    # In Python 3.13, a class of `glob` holds the functions that pathlib searches with.
    globber = getattr(sys.modules.get("glob"), "_StringGlobber", None)
    for name in ("lstat", "scandir"):
        if (original := getattr(globber, name, None)) in wrappers:
            setattr(globber, name, wrappers[original])
    # Libraries ask these sets what a function can do.
    for able in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
        able.update([wrappers[function] for function in able if function in wrappers])


class _Guard:
    def __init__(self, copy: _native.ScratchCopy) -> None:
        self._copy = copy
        self._readlink = os.readlink

    def redirect_imports(self) -> None:
        """Libraries in C get no other path than the one that a module derives from `__file__`."""

        def own(folder: str) -> str:
            return os.fsdecode(self._copy.import_folder(os.fsencode(folder)))

        sys.path[:] = map(own, sys.path)
        sys.path_importer_cache.clear()
        for name, finder in list(sys.modules.items()):
            if name.startswith("__editable___"):  # setuptools maps packages to their sources.
                for package, folder in getattr(finder, "MAPPING", {}).items():
                    top = folder.rsplit("/", package.count(".") + 1)[0]
                    finder.MAPPING[package] = own(top) + folder.removeprefix(top)

    def path(self, given: Any, access: Access, follows_link: bool = True, base: Any = None) -> Any:
        """What to use in the place of a path. Any other argument is left to the function."""
        try:
            spelled = os.curdir if given is None else os.fspath(given)
            path = os.fsencode(spelled)
            if not path.startswith(b"/"):
                start = os.getcwdb() if base is None else self._readlink(b"/proc/self/fd/%d" % base)
                path = start + b"/" + path
        except (TypeError, ValueError, OSError):
            return given
        other = self._copy.provide(path, access, follows_link) if spelled else None
        if other is None:
            return given
        return other if isinstance(spelled, bytes) else os.fsdecode(other)

    def _call(self, function: Function, uses: list[_Use], given: Any, keywords: Any) -> Any:
        arguments = list(given)
        for use in uses:
            follows_link = keywords.get("follow_symlinks", use.follows_link)
            how = (use.access, bool(follows_link), keywords.get(use.base))
            if use.position < len(arguments):
                arguments[use.position] = self.path(arguments[use.position], *how)
            elif use.name in keywords:
                keywords[use.name] = self.path(keywords[use.name], *how)
            else:
                self.path(None, *how)
        return function(*arguments, **keywords)

    def around(self, uses: list[_Use]) -> Callable[[Function], Function]:
        return lambda function: (
            lambda *given, **keywords: self._call(function, uses, given, keywords)
        )

    def around_open(self, path_name: str, mode_name: str) -> Callable[[Function], Function]:
        def call(function: Function, /, *given: Any, **keywords: Any) -> Any:
            mode = given[1] if len(given) > 1 else keywords.get(mode_name, "r")
            if isinstance(mode, int):
                writes = bool(mode & (os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC))
                # A borrowed file is a link, and a folder may be opened to be scanned.
                access = Access.WRITE if writes or mode & os.O_NOFOLLOW else Access.SCAN
                use = _Use(0, path_name, access, not mode & os.O_NOFOLLOW)
            else:
                writes = not set(str(mode)).isdisjoint("wax+")
                use = _Use(0, path_name, Access.WRITE if writes else Access.READ)
            return self._call(function, [use], given, keywords)

        return lambda function: functools.partial(call, function)

    def around_database(self, connect: Function) -> Function:
        def call(database: Any, *arguments: Any, **keywords: Any) -> Any:
            name = os.fsdecode(database)
            address = re.fullmatch(r"(file:(?://)?)([^?]*)(.*)", name)
            scheme, path, query = address.groups() if address else ("", name, "")
            for suffix in ("-wal", "-shm", "-journal"):
                self.path(path + suffix, Access.WRITE)
            return connect(scheme + self.path(path, Access.WRITE) + query, *arguments, **keywords)

        return call

    def around_program(self, position: int) -> Callable[[Function], Function]:
        """Another program asks nothing, so it gets copies of all that it is likely to use."""

        def call(function: Function, /, *given: Any, **keywords: Any) -> Any:
            self._copy.prepare_for_program()
            arguments = list(given)
            folder = os.curdir
            os.environ.update(self._variables(os.environ))
            if keywords.get("env") is not None:
                keywords["env"] = self._variables(keywords["env"])
            if keywords.get("executable") is not None:
                keywords["executable"] = self.path(keywords["executable"], Access.WRITE)
            if keywords.get("cwd") is not None:
                folder = keywords["cwd"] = os.fsdecode(self.path(keywords["cwd"], Access.LIST))
            if position < len(arguments):
                arguments[position] = self._command(arguments[position], folder)
            elif "args" in keywords:
                keywords["args"] = self._command(keywords["args"], folder)
            return function(*arguments, **keywords)

        def wrap(function: Function) -> Function:
            return functools.wraps(function)(
                lambda *given, **keywords: call(function, *given, **keywords)
            )

        return wrap

    def around_exec(self, start: Function) -> Function:
        """These take the program's file before its arguments, and its variables after them."""

        def call(file: Any, *given: Any, **keywords: Any) -> Any:
            rest = [self._variables(part) if isinstance(part, Mapping) else part for part in given]
            return start(self.path(file, Access.WRITE), *rest, **keywords)

        return self.around_program(1)(call)

    def _variables(self, given: Mapping[Any, Any]) -> dict[Any, str]:
        """`PATH` and `PYTHONPATH` may lead a program to code of the repository."""

        def own(part: str) -> str:
            return str(self.path(part, Access.WRITE)) if part.startswith("/") else part

        return {
            name: ":".join(map(own, os.fsdecode(value).split(":"))) for name, value in given.items()
        }

    def _command(self, command: Any, folder: str) -> Any:
        def own(word: re.Match[str]) -> str:
            path = os.path.join(folder, word[0])
            other = self.path(path, Access.WRITE)
            return word[0] if other is path else str(other)

        if isinstance(command, str | bytes | os.PathLike):
            text = os.fsdecode(command)
            # A whole argument may be a path with spaces in it.
            whole = self.path(text, Access.WRITE) if os.path.lexists(text) else text
            return _WORD.sub(own, text) if whole is text else whole
        return [self._command(word, folder) for word in command]


def _list_libraries(folder: bytes) -> None:
    """Writes each imported package and its file, as compiler/diff/compile_notes.cc reads them."""
    records = []
    for name, module in list(sys.modules.items()):
        if "." not in name and isinstance(file := _globals(module).get("__file__"), str):
            records += [name, file]
    with suppress(FileNotFoundError), open(folder + b"/libraries", "wb") as file:
        file.writelines(os.fsencode(record) + b"\0" for record in records)
