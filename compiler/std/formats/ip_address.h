#pragma once

#include <optional>
#include <string>
#include <string_view>

// IP addresses as Python's `ipaddress` reads and writes them.

namespace floe::stdlib {

using IpBits = __uint128_t;

struct IpAddress {
  IpBits bits = 0;
  bool is_v6 = false;

  [[nodiscard]] int width() const { return is_v6 ? 128 : 32; }
  [[nodiscard]] IpBits highest() const { return ~IpBits{0} >> (128 - width()); }
  [[nodiscard]] bool is_ipv4_mapped() const { return bits >> 32 == 0xffff; }
};

// An address within a network.
struct IpInterface {
  IpAddress address;
  int prefix_length = 0;
  std::string_view scope;  // What follows `%` in the text of an IPv6 address.

  [[nodiscard]] IpBits host_mask() const {
    return prefix_length == address.width() ? 0 : address.highest() >> prefix_length;
  }
  [[nodiscard]] IpAddress netmask() const {
    return {address.highest() & ~host_mask(), address.is_v6};
  }
};

// An address alone, whose prefix is then all of it.
std::optional<IpInterface> parse_ip_address(std::string_view text);
// The same, or followed by `/` and a prefix length, or for IPv4 a netmask or a host mask.
std::optional<IpInterface> parse_ip_interface(std::string_view text);
// An interface with no host bit set.
std::optional<IpInterface> parse_ip_network(std::string_view text);

std::string to_string(IpAddress address);

}  // namespace floe::stdlib
