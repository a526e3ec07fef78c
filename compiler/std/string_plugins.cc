// The plugins on strings.

#include <md5.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <string>
#include <vector>

#include "compiler/std/invocation.h"
#include "model/operations/unicode.h"

namespace floe::stdlib {
namespace {

using enum Accepts;

// Calls `visit` with each piece between separators, which must not be empty. Unlike find(),
// memmem() takes linear time.
template <typename Visit>
void for_each_piece(std::string_view text, std::string_view separator, Visit visit) {
  while (const void* found = memmem(text.data(), text.size(), separator.data(), separator.size())) {
    const auto size = static_cast<size_t>(static_cast<const char*>(found) - text.data());
    visit(text.substr(0, size));
    text.remove_prefix(size + separator.size());
  }
  visit(text);
}

template <std::string (*kMapping)(std::string_view)>
Value change_case(Invocation& in) {
  if (!is_ascii(in.string(0))) {
    in.doubt();  // Python may follow another version of Unicode.
    in.values().charge(in.string(0).size());
  }
  return in.values().string(kMapping(in.string(0)));
}

Value length(Invocation& in) {
  if (!is_ascii(in.string(0))) {
    in.pay_for_reading(in.string(0));
  }
  return Value::integer(static_cast<int64_t>(count_code_points(in.string(0))));
}

Value limit(Invocation& in) {
  const int64_t end = in.integer(1) + (in.integer(1) < 0 ? length(in).as_integer() : 0);
  const std::string_view kept = first_code_points(in.string(0), std::max<int64_t>(end, 0));
  in.pay_for_reading(kept);
  return kept.size() == in.string(0).size() ? in[0] : in.values().string(kept);
}

Value hostname(Invocation& in) {
  return in.values().string(in.string(0).substr(0, in.string(0).find('.')));
}

Value split(Invocation& in) {
  if (in.string(1).empty()) {
    throw PluginError("`delim` must not be empty");
  }
  std::vector<Value> pieces;
  for_each_piece(in.string(0), in.string(1), [&](std::string_view piece) {
    add_item(pieces, in.values().string(piece), in.values());
  });
  return in.values().list(pieces);
}

Value replace(Invocation& in) {
  const std::string_view replacement = in.string(2);
  constexpr size_t kPiecesPerStep = 4;
  std::string result;
  size_t pieces = 0;
  const auto append = [&](std::string_view piece) {
    in.values().charge(++pieces % kPiecesPerStep == 0 ? 1 : 0);
    // A growing string, and then its copy, take up to three times its size.
    in.values().arena().require_room(result.size() + piece.size() + replacement.size(), 3);
    result.append(piece).append(replacement);
  };
  if (std::string_view text = in.string(0); !in.string(1).empty()) {
    in.values().charge(in.string(1).size() > 1 ? text.size() / 64 : 0);  // memchr() is far quicker.
    for_each_piece(text, in.string(1), append);
    result.resize(result.size() - replacement.size());
  } else {  // The empty string is found around every character.
    for (append({}); !text.empty(); take_code_point(text)) {
      append(first_code_points(text, 1));
    }
  }
  return result == in.string(0) ? in[0] : in.values().string(result);
}

// The real one ignores `length` too.
Value unique_file(Invocation& in) {
  in.pay_for_reading(in.string(1));
  const std::string_view seed = in.string(1);
  std::array<char, MD5_DIGEST_STRING_LENGTH> digest{};
  MD5Data(reinterpret_cast<const uint8_t*>(seed.data()), seed.size(), digest.data());
  return in.values().concatenate(std::string(in.string(0)) + digest.data(), in.string(2));
}

constexpr auto kPlugins = std::to_array<Definition>({
    {"capitalize", change_case<capitalize>, {{{"string", kString}}}, "string"},
    {"hostname", hostname, {{{"fqdn", kString}}}, "string"},
    {"length", length, {{{"value", kString}}}, "int"},
    {"limit", limit, {{{"string", kString}, {"length", kInt}}}, "string"},
    {"lower", change_case<to_lower>, {{{"string", kString}}}, "string"},
    {"replace", replace, {{{"string", kString}, {"old", kString}, {"new", kString}}}, "string"},
    {"split", split, {{{"string_list", kString}, {"delim", kString}}}, "string[]"},
    {"unique_file",
     unique_file,
     {{{"prefix", kString}, {"seed", kString}, {"suffix", kString}, {"length", kInt, kOptional}}},
     "string",
     {.yields_to_python = true}},
    {"upper", change_case<to_upper>, {{{"string", kString}}}, "string"},
});

}  // namespace

std::span<const Definition> string_plugins() { return kPlugins; }

}  // namespace floe::stdlib
