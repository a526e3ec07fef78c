import time

from inmanta.plugins import plugin


@plugin
def val() -> "string":
    text = open("inventory.json").read().strip()
    open(".read", "w").close()
    time.sleep(1)
    return text
