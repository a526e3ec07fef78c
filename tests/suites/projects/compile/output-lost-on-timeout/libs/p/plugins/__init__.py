import logging
import time

from inmanta.plugins import plugin


@plugin
def f() -> int:
    print("waiting for the vault", flush=True)
    logging.getLogger("p").warning("retrying")
    time.sleep(60)
    return 1
