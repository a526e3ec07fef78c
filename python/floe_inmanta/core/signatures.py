"""Describes a plugin's annotations to the extension, which then checks the common calls itself."""

from inmanta import plugins
from inmanta.ast import type as types
from inmanta.execute.proxy import ProxyContext

from floe_inmanta.core.model_types import Entity, Typedef
from floe_inmanta.descriptions import Annotation, Kind, Parameter, Signature

_SIMPLE = {
    types.Any: Annotation(Kind.ANY),
    types.Null: Annotation(Kind.NULL),
    types.Bool: Annotation(Kind.BOOL),
    types.Integer: Annotation(Kind.INT),
    types.Float: Annotation(Kind.FLOAT),
    types.Number: Annotation(Kind.NUMBER),
    types.String: Annotation(Kind.STRING),
    types.List: Annotation(Kind.LIST),
    types.Dict: Annotation(Kind.DICT),
    types.LiteralList: Annotation(Kind.LIST, (Annotation(Kind.DATA),)),
    types.LiteralDict: Annotation(Kind.DICT, (Annotation(Kind.DATA),)),
}
_OTHER = Annotation(Kind.OTHER)
_STEPS_OF_A_CALL = {
    "__call__",
    "call_in_context",
    "check_args",
    "check_requirements",
    "get_arg",
    "get_kwarg",
}


def is_unchanged(plugin: plugins.Plugin) -> bool:
    """Whether it is as `@plugin` made it, of a function in the module that it is named after."""
    wrapper = getattr(plugin.call, "__func__", None)
    home = "inmanta_plugins." + plugin.ns.get_full_name().replace("::", ".")
    return (
        _is_plain(plugin)
        and getattr(wrapper, "__globals__", None) is vars(plugins)
        and getattr(type(plugin).__function__, "__globals__", {}).get("__name__") == home
    )


def _is_plain(plugin: plugins.Plugin) -> bool:
    overridden = _STEPS_OF_A_CALL & {*vars(type(plugin)), *vars(plugin)}
    return type(plugin).__bases__ == (plugins.Plugin,) and not overridden


def describe(plugin: plugins.Plugin) -> Signature | None:
    """None if a call does more than check, convert and call."""
    if (
        not _is_plain(plugin)
        or plugin.deprecated
        or plugin.opts["bin"]
        or plugin.opts["emits_statements"]
    ):
        return None
    return Signature(
        named=[_parameter(argument) for argument in (*plugin.args, *plugin.kwargs.values())],
        positional=len(plugin.args),
        more_positional=plugin.var_args and _parameter(plugin.var_args),
        more_keywords=plugin.var_kwargs and _parameter(plugin.var_kwargs),
        context_position=None if plugin._context == -1 else plugin._context,
        result=_annotation(plugin.return_type.resolved_type),
    )


def _parameter(argument: plugins.PluginArgument) -> Parameter:
    expected = argument.resolved_type
    if type(expected) is Entity and expected.has_custom_to_python():
        return Parameter(
            argument.arg_name, _annotation(expected), argument.has_default_value(), None
        )
    return Parameter(
        argument.arg_name,
        _OTHER if expected.has_custom_to_python() else _annotation(expected),
        argument.has_default_value(),
        ProxyContext(path=argument.arg_name, validated=True),
    )


def _annotation(expected: types.Type) -> Annotation:
    kind = type(expected)
    if kind in _SIMPLE:
        return _SIMPLE[kind]
    if kind is Entity:
        return Annotation(Kind.ENTITY, id=expected.number)
    if kind is plugins.UnConvertibleEntity:
        return _annotation(expected.base_entity)
    if kind is Typedef:
        return Annotation(Kind.TYPEDEF, (_annotation(expected.basetype),), expected.number)
    if kind is types.Union:
        return Annotation(Kind.ONE_OF, tuple(map(_annotation, expected.types)))
    if kind is types.NullableType:
        return Annotation(Kind.ONE_OF, (_SIMPLE[types.Null], _annotation(expected.element_type)))
    wrappers = {
        types.TypedList: Kind.LIST,
        types.TypedDict: Kind.DICT,
        types.OrReferenceType: Kind.ONE_OF,
    }
    return (
        Annotation(wrappers[kind], (_annotation(expected.element_type),))
        if kind in wrappers
        else _OTHER
    )
