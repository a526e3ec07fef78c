#include "compiler/std/formats/ip_address.h"

#include <absl/strings/str_cat.h>
#include <arpa/inet.h>

#include <array>
#include <bit>
#include <charconv>
#include <cstdint>
#include <span>

#include "compiler/std/formats/pieces.h"

namespace floe::stdlib {
namespace {

using Bytes = std::array<uint8_t, sizeof(IpBits)>;

std::optional<IpAddress> parse_bare_address(std::string_view text) {
  IpAddress address{.is_v6 = text.find(':') != std::string_view::npos};
  std::array<char, INET6_ADDRSTRLEN> terminated{};
  Bytes bytes{};
  if (text.copy(terminated.data(), terminated.size() - 1) < text.size() ||
      text.find('\0') != std::string_view::npos ||
      inet_pton(address.is_v6 ? AF_INET6 : AF_INET, terminated.data(), bytes.data()) != 1) {
    return std::nullopt;
  }
  for (const uint8_t byte : std::span(bytes).first(address.width() / 8)) {
    address.bits = address.bits << 8 | byte;
  }
  return address;
}

std::optional<int> parse_prefix(std::string_view text, IpAddress address) {
  if (is_digits(text)) {
    int length = INT32_MAX;  // It stays if the number is too large.
    std::from_chars(text.begin(), text.end(), length);
    return length <= address.width() ? std::optional(length) : std::nullopt;
  }
  const std::optional<IpAddress> mask = parse_bare_address(text);
  if (address.is_v6 || !mask || mask->is_v6) {
    return std::nullopt;
  }
  const auto bits = static_cast<uint32_t>(mask->bits);
  for (const uint32_t netmask : {bits, ~bits}) {
    if (std::countl_one(netmask) == std::popcount(netmask)) {
      return std::popcount(netmask);
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<IpInterface> parse_ip_address(std::string_view text) {
  const size_t percent = text.find('%');
  const std::optional<IpAddress> address = parse_bare_address(text.substr(0, percent));
  if (!address) {
    return std::nullopt;
  }
  if (percent == std::string_view::npos) {
    return IpInterface{*address, address->width(), {}};
  }
  const std::string_view scope = text.substr(percent + 1);
  if (!address->is_v6 || scope.empty() || scope.find_first_of("%/") != std::string_view::npos) {
    return std::nullopt;
  }
  return IpInterface{*address, address->width(), scope};
}

std::optional<IpInterface> parse_ip_interface(std::string_view text) {
  const size_t slash = text.find('/');
  const std::optional<IpInterface> whole = parse_ip_address(text.substr(0, slash));
  if (!whole || slash == std::string_view::npos) {
    return whole;
  }
  const std::optional<int> length = parse_prefix(text.substr(slash + 1), whole->address);
  return length ? std::optional(IpInterface{whole->address, *length, whole->scope}) : std::nullopt;
}

std::optional<IpInterface> parse_ip_network(std::string_view text) {
  const std::optional<IpInterface> network = parse_ip_interface(text);
  return network && (network->address.bits & network->host_mask()) == 0 ? network : std::nullopt;
}

std::string to_string(IpAddress address) {
  const auto low = static_cast<uint32_t>(address.bits);
  if (!address.is_v6) {
    return absl::StrCat(low >> 24, ".", low >> 16 & 0xff, ".", low >> 8 & 0xff, ".", low & 0xff);
  }
  if (address.bits == low && low > 0xffff) {  // inet_ntop() would spell these as IPv4.
    return absl::StrCat("::", absl::Hex(low >> 16), ":", absl::Hex(low & 0xffff));
  }
  Bytes bytes{};
  for (size_t at = 0; at < bytes.size(); ++at) {
    bytes[bytes.size() - 1 - at] = static_cast<uint8_t>(address.bits >> (8 * at));
  }
  std::array<char, INET6_ADDRSTRLEN> text{};
  return inet_ntop(AF_INET6, bytes.data(), text.data(), text.size());
}

}  // namespace floe::stdlib
