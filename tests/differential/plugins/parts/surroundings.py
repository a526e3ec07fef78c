"""Plugins that use inmanta-core as a library, look into types, or mock what `std` calls."""

_LIBRARY = (
    "Config.get('agent_rest_transport', 'ssl')",
    "Config.get('agent_rest_transport', 'port')",
    "Config.get('client_rest_transport', 'request_timeout')",
    "Config.get('server', 'bind-port')",
    "Config.get('database', 'port')",
    "Config.get('compiler', 'cache')",
    "sorted(Config.get_config_options())",
    "__import__('cryptography').x509.NameOID.COMMON_NAME.dotted_string",
    "__import__('tornado').httpclient.HTTPRequest.__name__",
    "__import__('inmanta').protocol.json_encode({'a': uuid.UUID(int=1)})",
    "isinstance(__import__('inmanta').data.Environment, type)",
    "type('Vlan', (BaseModel,), {'__annotations__': {'id': int}}).__pydantic_complete__",
    "type('Vlan', (BaseModel,), {'__annotations__': {'id': int}})(id='3').model_dump()",
)
_INTROSPECTION = (
    "str(host._type())",
    "str(instance.location)",
    "instance.location.lnr",
    "str(instance)",
    "host._type().get_all_parent_names()",
    "sorted(host._type().get_all_attribute_names())",
    "host._type().get_attribute('ports').end.name",
    "str(host._type().get_attribute('flags').type)",
    "sorted(host._type().get_default_values())",
    "len(host._type().get_all_instances())",
    "instance.get_attribute('ports').is_ready()",
    "instance.get_attribute('motto').hasValue",
    "instance.get_attribute('rules').get_value()",
    "instance.get_attribute('absent')",
    "sorted(instance.slots)",
    "context.owner.namespace.get_full_name()",
    "context.owner.location.lnr",
    "context.get_type('lab::Port').get_full_name()",
    "context.get_compiler().get_plugins()['std::upper']('x')",
)
# What a module patches for good, and a call of `std` that depends on it.
_MOCKS = (
    ("mock.patch('os.getenv', {'ZONE': 'mocked'}.get)", 'std::get_env("ZONE", "no")'),
    ("mock.patch.dict(os.environ, ZONE='set')", 'std::get_env("ZONE", "no")'),
    ("mock.patch.dict(os.environ, SIZE='3')", 'std::get_env_int("SIZE", 0)'),
    ("mock.patch('time.time', lambda: 86400.0)", "std::timestamp(ready)"),
    ("mock.patch('hashlib.md5', __import__('hashlib').sha1)", 'std::unique_file("a", "b", "c")'),
)


def core_library(part):
    """A forked compiler has made all its imports, so floe starts from nothing for this part."""
    part.needs_cold_start = True
    part.settings["agent_rest_transport"] = {"ssl": "false", "port": "8889"}
    part.python("from inmanta.config import Config\nfrom inmanta.types import BaseModel")
    name = part.plugin("", "return $tries", tries=_tries(part, _LIBRARY))
    part.main("std::print(lab::$name())", name=name)


def introspection(part):
    name = part.plugin(
        "context: Context, host: 'lab::Host'",
        "instance = host._get_instance()\nreturn $tries",
        tries=_tries(part, _INTROSPECTION),
    )
    part.for_hosts(part.report(f"lab::{name}(host)"))


def mocked_std(part):
    patch, call = part.pick(*_MOCKS)
    part.python("patch$n = $patch\nfinalizer(mock.patch.stopall)", patch=patch)
    if part.chance(0.5):
        part.python("patch$n.start()")
        ready = '"yes"'
    else:
        ready = f"lab::{part.plugin('', 'patch$n.start(); return str()')}()"
    part.main(
        """
        if true:
            ready = $ready
            std::print(ready == "never" ? null : $call)
        end
        """,
        ready=ready,
        call=call,
    )


def _tries(part, actions):
    return " + ' | ' + ".join(f"attempt(lambda: {action})" for action in part.some(actions, 2, 4))
