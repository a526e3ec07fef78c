"""Which of inmanta-core's imports can wait. The tests check these tables against its source."""

# Each module that can wait, with the names that inmanta-core can take from it without running it.
# It must only call or subclass such a name, read its attributes, or use it in an annotation.
MODULES: dict[str, tuple[str, ...]] = {
    "asyncpg": ("Connection", "Record"),
    "asyncpg.connection": ("Connection",),
    "asyncpg.pool": ("Pool",),
    "click": ("Group",),
    "cookiecutter.main": ("cookiecutter",),
    "cryptography.hazmat.backends": ("default_backend",),
    "cryptography.hazmat.primitives.asymmetric.rsa": ("RSAPublicNumbers",),
    "cryptography.hazmat.primitives.serialization": (),
    "email_validator": (),
    "inmanta.agent": (),
    "inmanta.data": ("LogLine",),
    "inmanta.parser.plyInmantaParser": ("cache_manager",),
    "inmanta.protocol": ("Client", "Result", "SyncClient", "json_encode"),
    "inmanta.protocol.common": (),
    "inmanta.protocol.exceptions": (),
    "inmanta.protocol.methods": (),
    "inmanta.protocol.methods_v2": (),
    "inmanta.server.bootloader": ("InmantaBootloader",),
    "inmanta.server.services.databaseservice": ("initialize_database_connection_pool",),
    "inmanta.server.services.metricservice": ("MetricsService",),
    "inmanta.tornado": (),
    "jsonpath_ng": (),
    "jwt": (),
    "ruamel.yaml": ("YAML",),
    "ruamel.yaml.comments": ("CommentedMap",),
    "texttable": (),
    "toml": (),
    "tornado.concurrent": (),
    "tornado.gen": (),
    "tornado.httpclient": ("AsyncHTTPClient", "HTTPRequest"),
    "urllib.error": (),
    "urllib.request": (),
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


def takes_stand_ins(name: str) -> bool:
    """The REST layer reads its annotations when it runs, so it needs the real classes."""
    is_rest = name.startswith("inmanta.protocol") and not name.startswith("inmanta.protocol.auth.")
    return name.startswith("inmanta.") and not is_rest and name not in MODULES
