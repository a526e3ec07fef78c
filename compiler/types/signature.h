#pragma once

#include <absl/container/node_hash_map.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace floe {

// The type of a plugin's parameter or result, in the model's terms.
struct Annotation {
  enum class Kind : uint8_t {
    kAny,  // Also what floe cannot read. It says nothing, not even that a reference is refused.
    kNull,
    // `name` is `string`, `int`, `float`, `number` or `bool`, or else an entity or a typedef as a
    // model in the plugin's namespace would spell it. It may name nothing, and is then any.
    kNamed,
    kList,       // Its one part is the type of the items.
    kDict,       // Whose values are its one part.
    kOneOf,      // Its parts.
    kReference,  // To its one part.
  };

  Kind kind = Kind::kAny;
  std::string name{};
  std::vector<Annotation> parts{};

  bool operator==(const Annotation&) const = default;
};

// From a model's spelling, such as `std::port[]?`, `dict` or `any`.
Annotation parse_annotation(std::string_view text);
// The reverse, with `A | B`, `dict[A]` and `reference[A]` for what a model cannot spell.
std::string spell(const Annotation& annotation);

// A place in a file that is no model, such as Python code or a template.
struct FilePlace {
  std::filesystem::path file;  // Empty for a plugin that is built in.
  uint32_t line = 0;           // From 1.
  uint32_t column = 0;         // In bytes, from 0.
};

struct PluginSignature {
  struct Parameter {
    std::string name;
    Annotation type;
    bool has_default = false;
    std::string default_text{};  // In Python's spelling. Empty for a plugin that is built in.
  };

  std::vector<Parameter> positional;  // Without the `Context`. Each can be given by name too.
  std::vector<Parameter> keyword_only;
  std::optional<Parameter> more_positional;  // `*args`, with the type of each.
  std::optional<Parameter> more_keywords;    // `**kwargs`, likewise.
  Annotation result;
  bool takes_context = false;    // Then a typedef's constraint cannot call it.
  bool may_give_unknown = true;  // Even if it has met none.
  std::string docstring;
  FilePlace place;  // Where its name stands.
};

// Such as `low: int = 1`.
std::string spell(const PluginSignature::Parameter& parameter);
// Such as `(pool: string, *, low: int = 1) -> int`.
std::string spell(const PluginSignature& signature);

// By full name, such as "std::count". A plugin that is not here may still exist, with a signature
// that floe cannot read: the linkage of the program says whether it does.
using Signatures = absl::node_hash_map<std::string, PluginSignature>;

}  // namespace floe
