#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "model/value.h"

namespace floe::stdlib {

class Invocation;

// What a parameter accepts, besides an unknown.
enum class Accepts : uint8_t {
  kAny,
  kString,
  kStringOrNull,
  kInt,
  kIntOrNull,
  kBool,
  kList,
  kDict,
  kInstance,
  kOs,
  kIpAddress,
  kIpInterface,
  kIpNetwork,
};

struct Parameter {
  std::string_view name;
  Accepts accepts = Accepts::kAny;
  bool is_optional = false;  // The body knows the default.
};

inline constexpr bool kOptional = true;
inline constexpr size_t kMaxParameters = 4;

struct Traits {
  bool sees_unknowns = false;  // Otherwise an unknown argument makes the result unknown.
  bool needs_scope = false;    // Then a typedef cannot call it.
  bool is_variadic = false;    // It takes any further arguments.
  bool hides_order = false;    // As in Plugin.
  bool has_effects = false;    // As in Plugin.
  bool is_pure = true;         // As in Plugin.
  // Where Python runs anyway, its plugin answers: that one reads settings, gives objects of its
  // own, or calls what a test may mock.
  bool yields_to_python = false;
  // These three only describe its signature.
  bool takes_keywords = false;
  bool gives_unknowns = false;        // Even if it has met none.
  bool gives_reference = false;       // To a value of the result's type.
  const char* replacement = nullptr;  // What to write instead, if it is deprecated.
};

// One plugin of `std`. Models may pass arguments by name, so the names are those of the real one.
struct Definition {
  std::string_view name;                               // Without `std::`.
  Value (*body)(Invocation&) = nullptr;                // Null if only Python can run it.
  std::array<Parameter, kMaxParameters> parameters{};  // The unused ones have no name.
  std::string_view result;                             // Its type, as a model would spell it.
  Traits traits{};
};

std::vector<const Definition*> all_definitions();

// The native ones, a file each.
std::span<const Definition> attribute_plugins();
std::span<const Definition> basic_plugins();
std::span<const Definition> collection_plugins();
std::span<const Definition> format_plugins();
std::span<const Definition> ip_plugins();
std::span<const Definition> json_plugins();
std::span<const Definition> string_plugins();
std::span<const Definition> system_plugins();
std::span<const Definition> validation_plugins();

}  // namespace floe::stdlib
