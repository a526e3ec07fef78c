"""Only an extension can ask the server for a partial compile, or pass it variables."""

import uuid

from inmanta import data, protocol
from inmanta.const import ClientType, CoreAuthorizationLabel
from inmanta.protocol.auth.decorators import auth
from inmanta.protocol.decorators import typedmethod
from inmanta.server.protocol import ServerSlice


@auth(
    auth_label=CoreAuthorizationLabel.COMPILER_EXECUTE,
    read_only=False,
    environment_param="environment",
)
@typedmethod(path="/trigger", operation="POST", client_types=[ClientType.api], api_version=2)
def trigger(
    environment: uuid.UUID, variables: dict[str, str], partial: bool, export: bool, update: bool
) -> uuid.UUID:
    """Requests a compile."""


class Trigger(ServerSlice):
    def get_dependencies(self):
        return ["core.compiler"]

    def get_depended_by(self):
        return ["core.transport"]

    async def prestart(self, server):
        self.compiler = server.get_slice("core.compiler")

    @protocol.handle(trigger)
    async def trigger(self, environment, variables, partial, export, update):
        env = await data.Environment.get_by_id(environment)
        return (
            await self.compiler.request_recompile(
                env, update, export, uuid.uuid4(), env_vars=variables, partial=partial
            )
        )[0]


def setup(application):
    application.register_slice(Trigger("trigger.trigger"))
