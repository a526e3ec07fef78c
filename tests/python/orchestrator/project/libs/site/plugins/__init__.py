import inmanta.compiler
from inmanta.config import Config
from inmanta.plugins import Context, plugin


@plugin
def compiler() -> str:
    """A look at Python's table of modules would make floe run all the imports that it postpones."""
    is_floe = "floe_inmanta" in inmanta.compiler.do_compile.__code__.co_filename
    return "floe" if is_floe else "core"


@plugin
def setting(ctx: Context, key: str) -> str:
    reply = ctx.get_sync_client().environment_setting_get(
        tid=Config.get("config", "environment"), id=key
    )
    return str(reply.result["data"]["settings"][key])


@plugin
def label(name: str, n: int) -> str:
    return f"{name}-{n:03d}"


@plugin
def boom(why: str) -> str:
    raise ValueError(why)
