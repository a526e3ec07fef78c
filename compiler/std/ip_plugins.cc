// The plugins that compute IP addresses.

#include <array>
#include <optional>
#include <string>

#include "compiler/std/formats/ip_address.h"
#include "compiler/std/invocation.h"
#include "model/operations/text.h"
#include "model/operations/wide_integer.h"

namespace floe::stdlib {
namespace {

using enum Accepts;

// The first argument, which binding has checked. An address and a network are interfaces too.
IpInterface first_argument(Invocation& in) {
  const IpInterface parsed = parse_ip_interface(in.string(0)).value_or(IpInterface{});
  if (!parsed.scope.empty()) {
    in.doubt();
  }
  return parsed;
}

std::string spell(Invocation& in, IpAddress address) {
  if (address.is_ipv4_mapped()) {
    in.doubt();  // Python spells these in two ways, depending on its version.
  }
  return to_string(address);
}

// Empty if it does not fit in an address.
std::optional<IpBits> magnitude_of(const WideInteger& number) {
  const WideInteger::Words& words = number.words();
  if (words.size() > 2) {
    return std::nullopt;
  }
  return (words.size() == 2 ? IpBits{words[1]} << 64 : 0) | (words.empty() ? 0 : words[0]);
}

Value add_to_ip(Invocation& in) {
  IpAddress address = first_argument(in).address;
  const WideInteger offset(in[1]);
  const std::optional<IpBits> distance = magnitude_of(offset);
  const IpBits room = offset.is_negative() ? address.bits : address.highest() - address.bits;
  if (!distance || *distance > room) {
    throw PluginError("no address lies " + describe(in[1]) + " past " + describe(in[0]));
  }
  address.bits += offset.is_negative() ? -*distance : *distance;
  return in.values().string(spell(in, address));
}

// A negative position counts from the end.
Value ip_index(Invocation& in) {
  const IpInterface network = first_argument(in);
  const WideInteger position(in[1]);
  const std::optional<IpBits> distance = magnitude_of(position);
  if (!distance || *distance - (position.is_negative() ? 1 : 0) > network.host_mask()) {
    throw PluginError("the network " + describe(in[0]) + " has no address at position " +
                      describe(in[1]));
  }
  IpAddress address = network.address;
  address.bits += position.is_negative() ? network.host_mask() - (*distance - 1) : *distance;
  const bool keeps_prefix = in.has(2) && in[2].as_bool();
  return in.values().concatenate(spell(in, address),
                                 keeps_prefix ? "/" + std::to_string(network.prefix_length) : "");
}

Value ip_address_from_interface(Invocation& in) {
  return in.values().string(spell(in, first_argument(in).address));
}

Value network_address(Invocation& in) {
  const IpInterface interface = first_argument(in);
  IpAddress address = interface.address;
  address.bits &= ~interface.host_mask();
  std::string text = spell(in, address);
  if (address.bits == interface.address.bits && !interface.scope.empty()) {
    text.append("%").append(interface.scope);
  }
  return in.values().string(text);
}

Value netmask(Invocation& in) {
  return in.values().string(spell(in, first_argument(in).netmask()));
}

Value prefix_length(Invocation& in) { return Value::integer(first_argument(in).prefix_length); }

Value prefix_length_to_netmask(Invocation& in) {
  const int64_t length = in.integer(0);
  if (in[0].is(Value::Tag::kBool) || length < 0 || length > IpAddress{}.width()) {
    throw PluginError("`prefixlen` must be from 0 to 32, not " + describe(in[0]));
  }
  IpInterface interface;
  interface.prefix_length = static_cast<int>(length);
  return in.values().string(to_string(interface.netmask()));
}

constexpr auto kPlugins = std::to_array<Definition>({
    {"add_to_ip", add_to_ip, {{{"addr", kIpAddress}, {"n", kInt}}}, "std::ipv_any_address"},
    {"ip_address_from_interface",
     ip_address_from_interface,
     {{{"ip_interface", kIpInterface}}},
     "std::ipv_any_address"},
    {"ipindex",
     ip_index,
     {{{"addr", kIpNetwork}, {"position", kInt}, {"keep_prefix", kBool, kOptional}}},
     "string"},
    {"netmask", netmask, {{{"addr", kIpInterface}}}, "std::ipv_any_address"},
    {"network_address", network_address, {{{"addr", kIpInterface}}}, "std::ipv_any_address"},
    {"prefixlen", prefix_length, {{{"addr", kIpInterface}}}, "int"},
    {"prefixlength_to_netmask",
     prefix_length_to_netmask,
     {{{"prefixlen", kInt}}},
     "std::ipv4_address"},
});

}  // namespace

std::span<const Definition> ip_plugins() { return kPlugins; }

}  // namespace floe::stdlib
