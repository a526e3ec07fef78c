"""Builds the validator of one of inmanta-core's pydantic models when the model is first used.

Most of these models are the server's. pydantic's own `defer_build` does the work, but it shows:
subclasses inherit it, and an instance that another model has made cannot be serialized. So the
setting is taken off again, and each attribute that a build sets builds the model when it is read.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from floe_inmanta.core import patches

_SET_BY_BUILD = (
    "__pydantic_complete__",
    "__pydantic_serializer__",
    "__pydantic_validator__",
    "__signature__",
)

_unbuilt: dict[Any, dict[str, object]] = {}  # With what pydantic had set of those attributes.
_lock = threading.RLock()


class _BuildsOnRead:
    def __init__(self, model: type, name: str) -> None:
        self._model = model
        self._name = name

    def __get__(self, instance: object, owner: type) -> object:
        _build(self._model)
        return getattr(owner if instance is None else instance, self._name)


@contextmanager
def defining() -> Iterator[None]:
    """Postpones the models that the block defines. No other thread may define one meanwhile."""
    from pydantic import BaseModel

    if "defer_build" in BaseModel.model_config or not patches.applies("models"):
        yield
        return
    older = _subclasses(BaseModel)
    # A model takes the setting from its bases.
    bases = {BaseModel, *(model for model in older if model.__module__.startswith("inmanta."))}
    for base in bases:
        base.model_config["defer_build"] = True
    try:
        yield
    finally:
        for base in bases:
            base.model_config.pop("defer_build", None)
        for model in _subclasses(BaseModel) - older:
            if model.model_config.pop("defer_build", False) and not model.__pydantic_complete__:
                _postpone(model)


def build(*module_names: str) -> None:
    """Builds the models of these modules, or else all."""
    for model in list(_unbuilt):
        if not module_names or model.__module__ in module_names:
            _build(model)


def _subclasses(kind: type) -> set[Any]:
    direct = kind.__subclasses__()
    return set(direct).union(*map(_subclasses, direct))


def _postpone(model: type) -> None:
    _unbuilt[model] = {name: vars(model)[name] for name in _SET_BY_BUILD if name in vars(model)}
    for name in _SET_BY_BUILD:
        setattr(model, name, _BuildsOnRead(model, name))


def _build(model: Any) -> None:
    with _lock:
        if (attributes := _unbuilt.pop(model, None)) is None:
            return
        for name in _SET_BY_BUILD:
            if name in attributes:
                setattr(model, name, attributes[name])
            else:
                delattr(model, name)
        # At depth 0, the local names of the code that uses the model resolve no annotation.
        model.model_rebuild(raise_errors=False, _parent_namespace_depth=0)
