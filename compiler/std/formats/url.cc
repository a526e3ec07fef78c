#include "compiler/std/formats/url.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>

#include "compiler/std/formats/host_name.h"
#include "compiler/std/formats/ip_address.h"
#include "compiler/std/formats/pieces.h"
#include "model/operations/unicode.h"

namespace floe::stdlib {
namespace {

constexpr size_t kLongestShortUrl = 2083;
constexpr uint64_t kHighestPort = 65'535;
constexpr std::string_view kForbiddenInHost{"\0 #/:<>?@[\\]^|", 14};
constexpr auto kNowhere = std::string_view::npos;

// Parsers drop control characters and spaces at the ends, and tabs and line breaks anywhere.
std::string cleaned(std::string_view text) {
  const auto is_blank = [](unsigned char letter) { return letter <= ' '; };
  std::string url(std::ranges::find_if_not(text, is_blank), text.end());
  while (!url.empty() && is_blank(url.back())) {
    url.pop_back();
  }
  std::erase_if(url,
                [](char letter) { return letter == '\t' || letter == '\n' || letter == '\r'; });
  return url;
}

// In lower case. Empty if there is none.
std::string scheme_of(std::string_view url) {
  const std::string_view scheme = url.substr(0, url.find(':'));
  const auto is_allowed = [](char letter) {
    return absl::ascii_isalnum(letter) || letter == '+' || letter == '-' || letter == '.';
  };
  return scheme.size() < url.size() && absl::ascii_isalpha(url.front()) &&
                 std::ranges::all_of(scheme, is_allowed)
             ? to_lower(scheme)
             : "";
}

// A number that is too large reads as the largest.
std::optional<uint64_t> read_number(std::string_view digits, int base) {
  uint64_t number = digits.empty() ? 0 : UINT64_MAX;
  const char* end = std::from_chars(digits.begin(), digits.end(), number, base).ptr;
  return end == digits.end() ? std::optional(number) : std::nullopt;
}

std::optional<uint64_t> read_ipv4_part(std::string_view part) {
  if (part.starts_with("0x")) {
    return read_number(part.substr(2), 16);
  }
  return part.empty() ? std::nullopt : read_number(part, part.starts_with('0') ? 8 : 10);
}

// Up to four parts in any base, the last of which fills what is left.
bool is_loose_ipv4(std::string_view host) {
  const auto dots = std::ranges::count(host, '.');
  int64_t parts = 0;
  return dots < 4 && all_pieces(
                         host, '.',
                         [&](std::string_view part) {
                           const int64_t bytes = parts++ == dots ? 4 - dots : 1;
                           return read_ipv4_part(part).value_or(UINT64_MAX) >> (8 * bytes) == 0;
                         });
}

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool is_escape = text[at] == '%' && at + 2 < text.size();
    const auto byte = is_escape ? read_number(text.substr(at + 1, 2), 16) : std::nullopt;
    decoded += byte ? static_cast<char>(*byte) : text[at];
    at += byte ? 2 : 0;
  }
  return decoded;
}

Validity check_domain(std::string_view text) {
  const std::string decoded = percent_decoded(text);
  const auto is_forbidden = [](char letter) {
    return absl::ascii_iscntrl(letter) || letter == '%' ||
           kForbiddenInHost.find(letter) != kNowhere;
  };
  if (decoded.empty() || !is_utf8(decoded) || std::ranges::any_of(decoded, is_forbidden)) {
    return Validity::kInvalid;
  }
  const std::string lower = to_lower(decoded);
  const std::string_view host(lower.data(), lower.size() - (lower.ends_with('.') ? 1 : 0));
  if (const std::string_view last = last_piece(host, '.');
      is_digits(last) || read_ipv4_part(last)) {
    return valid_if(is_loose_ipv4(host), parse_ip_address(text).has_value());
  }
  return valid_if(all_pieces(host, '.', has_valid_international_characters),
                  decoded == text && all_pieces(host, '.', is_plain_label));
}

// Special schemes, such as http, need a host that is a domain or an address.
Validity check_host(std::string_view host, bool is_special) {
  if (host.starts_with('[')) {
    const auto ip = parse_ip_address(host.substr(1, host.size() - 2));
    return valid_if(host.ends_with(']') && ip && ip->address.is_v6 && ip->scope.empty());
  }
  if (is_special) {
    return check_domain(host);
  }
  return valid_if(host.find_first_of(kForbiddenInHost) == kNowhere,
                  all_pieces(host, '.', is_plain_label));
}

// [USER[:PASSWORD]@]HOST[:PORT]
Validity check_authority(std::string_view authority, bool is_special) {
  const std::string_view place = last_piece(authority, '@');
  const size_t colon = place.find(':', place.starts_with('[') ? place.find(']') : 0);
  const std::string_view host = place.substr(0, colon);
  const std::string_view port = colon == kNowhere ? "" : place.substr(colon + 1);
  if (read_number(port, 10).value_or(UINT64_MAX) > kHighestPort ||
      (host.empty() && !authority.empty())) {
    return Validity::kInvalid;
  }
  return check_host(host, is_special);
}

// No path, query or fragment is invalid: what is unusual there is escaped.
Validity check_after_scheme(const std::string& scheme, std::string_view rest) {
  if (scheme == "file") {
    const bool has_host = rest.size() > 2 && rest.find_first_not_of("/\\") == 2;
    const std::string_view host =
        has_host ? rest.substr(2, rest.find_first_of("/\\?#", 2) - 2) : "";
    const bool is_drive =
        host.size() == 2 && absl::ascii_isalpha(host[0]) && (host[1] == ':' || host[1] == '|');
    return valid_if(host.empty() || is_drive || check_host(host, true) != Validity::kInvalid,
                    false);
  }
  if (scheme == "http" || scheme == "https" || scheme == "ws" || scheme == "wss" ||
      scheme == "ftp") {
    rest.remove_prefix(std::min(rest.find_first_not_of("/\\"), rest.size()));
    return check_authority(rest.substr(0, rest.find_first_of("/\\?#")), true);
  }
  if (!rest.starts_with("//")) {
    return Validity::kOdd;
  }
  return check_authority(rest.substr(2, rest.find_first_of("/?#", 2) - 2), false);
}

}  // namespace

Validity check_url(std::string_view text) {
  const std::string url = cleaned(text);
  const std::string scheme = scheme_of(url);
  if (scheme.empty()) {
    return Validity::kInvalid;
  }
  return std::min(check_after_scheme(scheme, std::string_view(url).substr(scheme.size() + 1)),
                  valid_if(true, std::ranges::all_of(text, absl::ascii_isgraph)));
}

Validity check_http_url(std::string_view text) {
  const std::string scheme = scheme_of(cleaned(text));
  return scheme == "http" || scheme == "https" ? check_url(text) : Validity::kInvalid;
}

Validity check_short_http_url(std::string_view text) {
  // Some releases measure it after escaping, which can triple it.
  return std::min(check_http_url(text),
                  valid_if(text.size() <= kLongestShortUrl, text.size() < kLongestShortUrl / 3));
}

}  // namespace floe::stdlib
