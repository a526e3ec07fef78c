"""Has `pytest --floe` collect little garbage while it imports its plugins.

pytest-inmanta imports all of inmanta-core, and collections take a fifth of that time. pytest may
load that plugin before floe's, so floe_inmanta.pth calls begin() as Python starts.
"""

import gc

_YOUNG_OBJECTS = 500_000

_has_begun = False
_earlier: int | None = None


def begin() -> None:
    """Each project's environment has Python read the .pth file again."""
    global _has_begun, _earlier
    if not _has_begun:
        _has_begun, _earlier = True, gc.get_threshold()[0]
        gc.set_threshold(_YOUNG_OBJECTS)


def end() -> None:
    """A threshold that other code has set meanwhile stays."""
    global _has_begun, _earlier
    if _earlier is not None and gc.get_threshold()[0] == _YOUNG_OBJECTS:
        gc.set_threshold(_earlier)
    _has_begun, _earlier = True, None
