import io
import logging

from inmanta.plugins import plugin


@plugin
def f() -> str:
    text = io.StringIO()
    handler = logging.StreamHandler(text)
    log = logging.getLogger("p")
    log.addHandler(handler)
    log.warning("seen")
    log.removeHandler(handler)
    return f"[{text.getvalue().strip()}]"
