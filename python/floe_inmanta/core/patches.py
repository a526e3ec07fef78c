"""The one table of what floe replaces in inmanta-core, `std`, Jinja and Python itself.

A patch that redoes what some modules of inmanta-core do applies only while their source is one
that tools/admit_release.py has seen. FLOE_SHORTCUTS=0 turns off each patch that is there for speed,
and FLOE_SHORTCUTS=no-NAME,no-NAME some of them.
"""

import functools
import importlib.util
import logging
import os
import zlib
from typing import NamedTuple

from floe_inmanta.core import known_sources


class Patch(NamedTuple):
    name: str
    purpose: str
    replaces: tuple[str, ...]
    sources: tuple[str, ...] = ()  # The modules of inmanta-core whose behaviour it repeats.
    # For a patch that is there for speed: by how many per cent the benchmark that gains most is
    # slower without it. `python3 -m benchmarks patches` measures that, and demands at least 5.
    gain: int | None = None


def _members(owner: str, names: str) -> tuple[str, ...]:
    return tuple(f"{owner}.{name}" for name in names.split())


_PROXY = "inmanta.execute.proxy"
_STD = "inmanta_plugins.std"

TABLE = (
    Patch(
        "compiler",
        "Has inmanta-core's own commands and pytest compile with floe",
        ("inmanta.compiler.do_compile",),
    ),
    Patch(
        "explainers",
        "Leaves out advice that needs inmanta-core's own statements",
        ("inmanta.compiler.help.explainer.ExplainerFactory.explain",),
    ),
    Patch(
        "logs",
        "Tells a log from the other writes of a plugin, while a compile runs",
        ("logging.Handler.handle",),
    ),
    Patch(
        "output",
        "Holds back what plugins print, until it is known that the attempt is the last",
        ("sys.stdout",),
    ),
    Patch(
        "input",
        "Notices that a plugin reads standard input, while a compile runs",
        _members("sys.stdin.buffer.raw", "readall readinto"),
    ),
    Patch(
        "changes",
        "Notices that a template takes a method which changes a list or a dict",
        (f"{_PROXY}.CallProxy.__init__",),
    ),
    Patch(
        "variables",
        "Notes which variables of the environment the daemon's imports read, while they run",
        ("os._Environ.__getitem__",),
    ),
    Patch(
        "warnings",
        "Shows the warnings of plugins at their calls, and notes those of loading a project",
        ("warnings.showwarning",),
    ),
    Patch(
        "passwords",
        "Replaces the password file whole, where Python's `std` would empty it first",
        (f"{_STD}.save_passwords",),
    ),
    Patch(
        "bytecode",
        "Keeps no bytecode of a file that was saved a moment ago, and may be saved again",
        ("_frozen_importlib_external.SourceFileLoader.set_data",),
    ),
    Patch(
        "parser",
        "Has floe parse the project that a test loads",
        ("inmanta.module.Project.load",),
        gain=38,
    ),
    Patch(
        "metadata",
        "Has a test run parse each metadata file, and find each module's version, once",
        ("inmanta.module.Metadata.parse",),
        sources=("inmanta.module",),
        gain=30,
    ),
    Patch(
        "plugins",
        "Reads and resolves the signature of a plugin once for all compiles of a process",
        (),
        sources=("inmanta.plugins", "inmanta.ast.type"),
        gain=14,
    ),
    Patch(
        "source-lines",
        "Takes a plugin's line from its code, while its object is made",
        ("inspect.getsourcelines",),
        sources=("inmanta.plugins",),
        gain=12,
    ),
    Patch(
        "imports",
        "Runs a module of inmanta-core's server or client when it is first used",
        # Until then, the module and its names in deferrable.MODULES have stand-ins.
        ("inmanta.protocol.common.MethodProperties.methods", "logging.logAsyncioTasks"),
        gain=250,
    ),
    Patch(
        "classes",
        "Keeps the code that Python generates for dataclasses and named tuples",
        ("dataclasses.exec", "collections.eval"),
        gain=7,
    ),
    Patch(
        "models",
        "Builds a pydantic model of inmanta-core when it is first used",
        # It sets `defer_build` there. Until its build, a model has stand-ins for what that sets.
        ("pydantic.BaseModel.model_config",),
        gain=8,
    ),
    Patch(
        "project",
        "Does without inmanta-core's project while the metadata is as it last found it",
        # Only in a module that asks it for nothing but folders.
        ("inmanta.module.Project",),
        sources=("inmanta.module", "inmanta.loader"),
        gain=30,
    ),
    Patch(
        "exporter",
        "Has commands and pytest export with floe",
        ("inmanta.export.Exporter.run",),
        sources=("inmanta.export", "inmanta.references", "inmanta.resources"),
        gain=104,
    ),
    Patch(
        "proxies",
        "Reads attributes, lists and dicts natively",
        (
            *_members(f"{_PROXY}.DynamicProxy", "__getattr__ __hash__ __eq__ _allow_references"),
            *_members(f"{_PROXY}.DynamicProxy", "_get_instance _type return_value unwrap"),
            *_members(f"{_PROXY}.SequenceProxy", "__getitem__ __iter__ __len__"),
            *_members(f"{_PROXY}.DictProxy", "__getitem__ __iter__ __len__"),
            f"{_PROXY}.IteratorProxy.__next__",
        ),
        sources=(_PROXY,),
        gain=178,
    ),
    Patch(
        "calls",
        "Checks and converts the common arguments and results of plugins natively",
        (),
        sources=(_PROXY, "inmanta.plugins", "inmanta.ast.type", "inmanta.ast.statements.call"),
        gain=12,
    ),
    Patch(
        "template-proxies",
        "Reads the model natively in templates",
        (
            *_members(f"{_STD}.JinjaDynamicProxy", "__getattr__ wrap return_value"),
            *_members(f"{_STD}.JinjaGetItemProxy", "__getitem__ __iter__ __len__"),
            f"{_STD}.JinjaIteratorProxy.__next__",
            f"{_STD}.ResolverContext.resolve_or_missing",
            "jinja2.environment.Environment.getattr",
        ),
        sources=(_PROXY,),
        gain=12,
    ),
    Patch(
        "template-cache",
        "Compiles a template once, and keeps its code on disk",
        ("jinja2.environment.Environment.compile",),
        gain=8,
    ),
    Patch(
        "template-calls",
        "Begins a render, and the call of a macro, with less work",
        ("jinja2.environment.Template.new_context", "jinja2.runtime.Context.call"),
        gain=7,
    ),
    Patch(
        "template-tracebacks",
        "Makes no traceback for a template that only waits for a value",
        ("jinja2.environment.Environment.handle_exception",),
        gain=42,
    ),
)
_BY_NAME = {patch.name: patch for patch in TABLE}

_UNKNOWN = "floe does not know this source of"
_off: dict[str, str] = {}  # Each patch that was wanted and did not apply, with the reason.


def applies(name: str) -> bool:
    """Ask it before the patch is made. If not, report() says why."""
    patch = _BY_NAME[name]
    setting = os.environ.get("FLOE_SHORTCUTS", "").split(",")
    if patch.gain is not None and ("0" in setting or f"no-{name}" in setting):
        turn_off(name, "FLOE_SHORTCUTS says so")
    elif unknown := [module for module in patch.sources if not _is_known(module)]:
        turn_off(name, f"{_UNKNOWN} {unknown[0]}")
    return name not in _off


def turn_off(name: str, reason: str) -> None:
    _off.setdefault(name, reason)


def report(suspended: dict[str, str]) -> None:
    """Logs those that are off, if any are. `suspended` are off for now, each with its reason."""
    names: dict[str, list[str]] = {}
    for name, reason in (suspended | _off).items():
        names.setdefault(reason, []).append(name)
    if names:
        # Only this reason comes as a surprise, after an upgrade.
        is_news = any(reason.startswith(_UNKNOWN) for reason in names)
        logging.getLogger("floe").log(
            logging.WARNING if is_news else logging.INFO,
            "floe is slower, as these shortcuts are off: %s",
            "; ".join(f"{', '.join(names[reason])} ({reason})" for reason in names),
        )


@functools.cache
def _is_known(module: str) -> bool:
    """It imports nothing."""
    spec = importlib.util.find_spec("inmanta")
    if spec is None or spec.origin is None:
        return False
    checksum = source_checksum(os.path.dirname(spec.origin), module)
    return checksum in known_sources.CHECKSUMS.get(module, ())


def source_checksum(package_folder: str, module: str) -> int | None:
    stem = os.path.join(package_folder, *module.split(".")[1:])
    for path in (f"{stem}.py", f"{stem}/__init__.py"):
        if os.path.isfile(path):
            with open(path, "rb") as source:
                return zlib.crc32(source.read())
    return None
