import ipaddress

from inmanta.plugins import plugin
from inmanta.resources import Resource, resource


@plugin
def nth_address(network: str, number: int) -> str:
    """The address at this place in the network."""
    return str(ipaddress.ip_network(network)[number])


@resource("dns::Record", agent="zone", id_attribute="name")
class Record(Resource):
    fields = ("name", "address", "ttl")
