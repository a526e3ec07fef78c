#include "compiler/std/formats/email.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>
#include <string>

#include "compiler/std/formats/host_name.h"
#include "compiler/std/formats/pieces.h"
#include "model/operations/unicode.h"

namespace floe::stdlib {
namespace {

constexpr size_t kLongestText = 2048;
constexpr size_t kLongestAddress = 254;
constexpr size_t kLongestPlainLocalPart = 64;
constexpr std::array<std::string_view, 6> kReservedDomains = {"arpa",      "invalid", "local",
                                                              "localhost", "onion",   "test"};

// RFC 5322's `atext`, and what RFC 6531 adds to it.
bool is_atom_character(char letter) {
  return absl::ascii_isalnum(letter) || !absl::ascii_isascii(letter) ||
         std::string_view("!#$%&'*+-/=?^_`{|}~").find(letter) != std::string_view::npos;
}

bool is_atom(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, is_atom_character) &&
         has_valid_international_characters(text);
}

bool is_display_name(std::string_view name) {
  const bool is_quoted = name.size() > 2 && name.starts_with('"') && name.ends_with('"');
  return is_quoted || std::ranges::all_of(name, [](char letter) {
           return is_atom_character(letter) || letter == '.' || absl::ascii_isspace(letter);
         });
}

// Punycode and international characters stand in for letters.
bool is_label(std::string_view label) {
  std::string ascii(label);
  std::ranges::replace_if(ascii, [](char letter) { return !absl::ascii_isascii(letter); }, 'a');
  if (ascii.starts_with("xn--")) {
    ascii[2] = 'a';
  }
  return is_plain_label(ascii) && has_valid_international_characters(label);
}

Validity check_address(std::string_view address) {
  const size_t at = address.find('@');
  if (at == std::string_view::npos || address.size() > kLongestAddress) {
    return Validity::kInvalid;
  }
  const std::string domain = to_lower(address.substr(at + 1));
  const std::string_view top = last_piece(domain, '.');
  return valid_if(
      all_pieces(address.substr(0, at), '.', is_atom) && all_pieces(domain, '.', is_label) &&
          top.size() < domain.size() && !absl::ascii_isdigit(top.back()) &&
          std::ranges::find(kReservedDomains, top) == kReservedDomains.end(),
      is_ascii(address) && at <= kLongestPlainLocalPart && all_pieces(domain, '.', is_plain_label));
}

}  // namespace

Validity check_email(std::string_view text) {
  if (count_code_points(text) > kLongestText || text.find_first_of("\r\n") != std::string::npos) {
    return Validity::kInvalid;
  }
  const std::string_view bare = strip(text);
  const size_t bracket = bare.rfind('<');
  if (bracket == std::string_view::npos || !bare.ends_with('>')) {
    return std::min(check_address(bare), valid_if(true, bare == text));
  }
  const std::string_view inside = bare.substr(bracket + 1, bare.size() - bracket - 2);
  return std::min(check_address(strip(inside)),
                  valid_if(is_display_name(strip(bare.substr(0, bracket))), false));
}

}  // namespace floe::stdlib
