import jinja2
from inmanta.plugins import plugin

NAMES = {"eth": "Ethernet"}


@plugin
def long_name(short: str) -> str:
    environment = jinja2.Environment()
    environment.filters["expand"] = NAMES.get
    return environment.from_string("{{ short | expand }}").render(short=short)
