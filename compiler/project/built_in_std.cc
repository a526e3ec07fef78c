#include "compiler/project/built_in_std.h"

namespace floe {
namespace {

// The names, types and defaults are those of std 8.7. `Entity` is defined by the compiler.
constexpr std::string_view kStd = R"cf(
# For an entity that needs no refinement.
implementation none for Entity:
end

# ---- Resources: what an orchestrator deploys.

entity Resource:
    bool send_event = true
    bool receive_events = true
    bool report_only = false
end

entity ManagedResource extends Resource:
    bool managed = true
end

entity PurgeableResource extends Resource:
    bool purged = false
    bool purge_on_delete = false
end

entity DiscoveryResource extends Resource:
end

entity ResourceSet:
    non_empty_string name
end
index ResourceSet(name)
ResourceSet.resources [0:] -- Resource
implement ResourceSet using none

entity AgentConfig extends PurgeableResource:
    bool autostart = false
    config_agent agentname
    string agent = "internal"
    string uri = "local:"
end
index AgentConfig(agentname)
implement AgentConfig using none

# ---- Hosts.

entity ManagedDevice:
    hoststring name
end

entity Host extends ManagedDevice:
    ipv_any_address? ip = null
    bool remote_agent = false
    string remote_user = "root"
    port remote_port = 22
end
index Host(name)
Host.os [1] -- OS
Host.host_config [1] -- HostConfig.host [1]
Host.host_groups [0:] -- HostGroup.hosts [0:]
implement Host using hostDefaults

implementation hostDefaults for Host:
    HostConfig(host=self)
end

entity HostGroup:
    string name
end
implement HostGroup using none

entity HostConfig:
end
implement HostConfig using none
implement HostConfig using agentConfig when host.ip != null and host.remote_agent

# A remote host's agent logs in over SSH.
implementation agentConfig for HostConfig:
    python = host.os.python_cmd
    query = python == null or python == "" ? "" : "?python={{ python }}"
    AgentConfig(
        agentname=host.name,
        uri="ssh://{{ host.remote_user }}@{{ host.ip }}:{{ host.remote_port }}{{ query }}",
        autostart=true,
        provides=host,
    )
end

entity OS:
    string name
    float version = 0.0
    string? python_cmd = "python"
end
OS.family [0:1] -- OS.member [0:]
implement OS using none

# This order shows in `unix.member`.
unix = OS(name="unix")
windows = OS(name="windows")
linux = OS(name="linux", family=unix)
solaris = OS(name="solaris", family=unix)
freebsd = OS(name="freebsd", family=unix)
openbsd = OS(name="openbsd", family=unix)
macos = OS(name="macos", family=unix)

# ---- Values in an instance.

# The parent of entities that plugins see as Python dataclasses.
entity Dataclass:
end

# Each holds one value, which can be set later and in another scope.
entity MutableBool:
    bool? value
end
entity MutableFloat:
    float? value
end
entity MutableInt:
    int? value
end
entity MutableString:
    string? value
end
implement MutableBool using none
implement MutableFloat using none
implement MutableInt using none
implement MutableString using none

# ---- Numbers.

typedef port as int matching 0 <= self and self <= 65535
typedef positive_int as int matching std::validate_type("pydantic.PositiveInt", self)
typedef negative_int as int matching std::validate_type("pydantic.NegativeInt", self)
typedef positive_float as float matching std::validate_type("pydantic.PositiveFloat", self)
typedef negative_float as float matching std::validate_type("pydantic.NegativeFloat", self)

# ---- Text.

typedef non_empty_string as string matching /^(.*\S.*)$/
typedef config_agent as string matching self != "internal"
typedef base64 as string matching std::is_base64_encoded(self)
typedef uuid as string matching std::validate_type("uuid.UUID", self)
typedef alfanum as string matching
    std::validate_type("pydantic.constr", self, {"regex": "^[a-zA-Z0-9]*$", "strict": true})
typedef ascii_word as string matching
    std::validate_type("pydantic.constr", self, {"regex": "^[!-~]*$", "strict": true})
typedef printable_ascii as string matching
    std::validate_type("pydantic.constr", self, {"regex": "^[ -~]*$", "strict": true})

# ---- Time.

typedef date as string matching std::validate_type("datetime.date", self)
typedef datetime as string matching std::validate_type("datetime.datetime", self)
typedef time as string matching std::validate_type("datetime.time", self)

# ---- Addresses.

typedef hoststring as string matching /^[A-Za-z0-9-]+(\.[A-Za-z0-9-]+)*$/

typedef ipv4_address as string matching std::validate_type("ipaddress.IPv4Address", self)
typedef ipv6_address as string matching std::validate_type("ipaddress.IPv6Address", self)
typedef ipv_any_address as string matching std::validate_type("pydantic.IPvAnyAddress", self)

typedef ipv4_interface as string matching std::validate_type("ipaddress.IPv4Interface", self)
typedef ipv6_interface as string matching std::validate_type("ipaddress.IPv6Interface", self)
typedef ipv_any_interface as string matching std::validate_type("pydantic.IPvAnyInterface", self)

typedef ipv4_network as string matching std::validate_type("ipaddress.IPv4Network", self)
typedef ipv6_network as string matching std::validate_type("ipaddress.IPv6Network", self)
typedef ipv_any_network as string matching std::validate_type("pydantic.IPvAnyNetwork", self)

typedef any_url as string matching std::validate_type("pydantic.AnyUrl", self)
typedef any_http_url as string matching std::validate_type("pydantic.AnyHttpUrl", self)
typedef http_url as string matching std::validate_type("pydantic.HttpUrl", self)

typedef email_str as string matching std::validate_type("pydantic.EmailStr", self)
typedef name_email as string matching std::validate_type("pydantic.NameEmail", self)
)cf";

constexpr std::string_view kStdTesting = R"cf(
# A resource whose deployment does nothing, or fails on request.
entity NullResource extends std::ManagedResource, std::PurgeableResource:
    string name = "null"
    string agentname = "internal"
    string value = ""
    int int_value = 0
    bool send_event = true
    bool fail = false
end
index NullResource(agentname, name)
implement NullResource using std::none
)cf";

}  // namespace

std::optional<std::string_view> built_in_model(std::string_view name) {
  if (name == "std") return kStd;
  if (name == "std::testing") return kStdTesting;
  return std::nullopt;
}

}  // namespace floe
