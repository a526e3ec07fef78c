"""Which of inmanta-core's imports can wait. The tests check these tables against its source."""

# Each module that can wait, with the names that inmanta-core can take from it without running it.
# It must only call or subclass such a name, read its attributes, or use it in an annotation.
MODULES: dict[str, tuple[str, ...]] = {
    "asyncio": (
        *("AbstractEventLoop", "CancelledError", "Event", "Future", "Lock", "Task"),
        *("ensure_future", "gather"),
    ),
    "asyncio.subprocess": (),
    "asyncpg": ("Connection", "Record"),
    "asyncpg.connection": ("Connection",),
    "asyncpg.pool": ("Pool",),
    "click": ("Group",),
    "concurrent.futures": ("Future", "ThreadPoolExecutor"),
    "cookiecutter.main": ("cookiecutter",),
    "cryptography.hazmat.backends": ("default_backend",),
    "cryptography.hazmat.primitives.asymmetric.rsa": ("RSAPublicNumbers",),
    "cryptography.hazmat.primitives.serialization": (),
    "docstring_parser": (),
    "email_validator": (),
    "importlib.metadata": ("EntryPoint",),
    "inmanta.agent": (),
    "inmanta.data": ("LogLine",),
    "inmanta.data.model": (
        *("AgentName", "AttributeStateChange", "DiscoveredResourceInput", "ExecutorModuleSource"),
        *("InmantaModule", "InmantaModuleName", "ModuleFileMetadata", "ModuleSource"),
    ),
    "inmanta.module": (),
    "inmanta.parser.plyInmantaParser": ("cache_manager",),
    "inmanta.protocol": ("Client", "Result", "SessionClient", "SyncClient", "json_encode"),
    "inmanta.protocol.common": (),
    "inmanta.protocol.endpoints": (),
    "inmanta.protocol.exceptions": (),
    "inmanta.protocol.methods": (),
    "inmanta.protocol.methods_v2": (),
    "inmanta.protocol.openapi.model": (),
    "inmanta.protocol.rest.client": (),
    "inmanta.server.bootloader": ("InmantaBootloader",),
    "inmanta.server.services.databaseservice": ("initialize_database_connection_pool",),
    "inmanta.server.services.metricservice": ("MetricsService",),
    "inmanta.tornado": (),
    "jsonpath_ng": (),
    "jwt": (),
    "packaging.requirements": ("Requirement",),
    "packaging.utils": ("NormalizedName",),
    "ruamel.yaml": ("YAML",),
    "ruamel.yaml.comments": ("CommentedMap",),
    "secrets": (),
    "ssl": (),
    "subprocess": (),
    "texttable": (),
    "toml": (),
    "tornado.concurrent": (),
    "tornado.escape": (),
    "tornado.gen": (),
    "tornado.httpclient": ("AsyncHTTPClient", "HTTPRequest"),
    "tornado.web": (),
    "urllib.error": (),
    "urllib.request": (),
    "zipfile": (),
}

# What can be imported from a waiting package, and run, without running the package.
INDEPENDENT = {
    "inmanta.agent.cache",
    "inmanta.agent.config",
    "inmanta.agent.handler",
    "inmanta.data.model",
    "inmanta.protocol.auth",
    "inmanta.protocol.common",
    "inmanta.protocol.endpoints",
    "inmanta.protocol.exceptions",
    "inmanta.protocol.openapi",
    "inmanta.protocol.rest",
}

# A name that a waiting module only imports, and the module that defines it.
DEFINED_IN = {
    "inmanta.data.model.BaseModel": "inmanta.types",
    "inmanta.data.model.ResourceIdStr": "inmanta.types",
}

# These register settings, so they never wait.
WITH_SETTINGS = (
    "inmanta.server.config",
    "inmanta.compiler.config",
    "inmanta.agent.config",
    "inmanta.protocol.auth.policy_engine",
    "inmanta.export",
)

# A module, and the module of inmanta-core that configures it.
CONFIGURED_BY = {"tornado.netutil": "inmanta.tornado"}

# These register the methods of the REST client, in this order.
WITH_METHODS = ("inmanta.protocol.methods", "inmanta.protocol.methods_v2")

# The packages that inmanta-core imports, directly or not.
PACKAGES = frozenset(
    """
    asyncio asyncpg binaryornot build certifi chardet charset_normalizer click colorlog compression
    concurrent cookiecutter crontab cryptography dateutil docstring_parser email email_validator
    encodings graphql greenlet html http idna importlib inmanta jinja2 jsonpath_ng jwt logging
    markupsafe more_itertools multiprocessing packaging ply pydantic pydantic_core pyproject_hooks
    requests rich ruamel setproctitle sqlalchemy strawberry string toml tomllib tornado
    typing_inspection urllib urllib3 yaml zipfile zoneinfo
    """.split()  # noqa: SIM905
)

_WITH_STAND_INS = {
    "inmanta.agent.handler",
    "inmanta.data.model",
    "inmanta.protocol.auth.auth",
    "inmanta.protocol.auth.policy_engine",
}


def takes_stand_ins(name: str) -> bool:
    """Most of the server's layers read their annotations, and so need the real classes."""
    if name.startswith(("inmanta.agent", "inmanta.data", "inmanta.protocol", "inmanta.server")):
        return name in _WITH_STAND_INS
    return name.startswith("inmanta.")
