"""The releases of inmanta-core that floe works with."""

import sys

_FIRST_MAJOR, _LAST_MAJOR = 19, 20


class UnsupportedReleaseError(Exception):
    pass


def check() -> None:
    """floe subclasses inmanta-core's internals, which a new major release may change."""
    try:
        import inmanta
    except ModuleNotFoundError:
        found = "is not installed"
    else:
        version = getattr(inmanta, "__version__", "")
        if version.partition(".")[0] in map(str, range(_FIRST_MAJOR, _LAST_MAJOR + 1)):
            return
        found = f"is at {version or 'an older release'}"
    raise UnsupportedReleaseError(
        f"floe works with inmanta-core {_FIRST_MAJOR}.0 to {_LAST_MAJOR}.x, but here it {found}\n"
        f"help: run `{sys.executable} -m pip install "
        f"'inmanta-core>={_FIRST_MAJOR},<{_LAST_MAJOR + 1}'`"
    )


def inherits_by_ancestry() -> bool:
    """Release 20 changed which declaration wins when two parents share an ancestor."""
    import inmanta

    return int(inmanta.__version__.partition(".")[0]) >= 20
