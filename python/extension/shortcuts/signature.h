#pragma once

#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "compiler/plugins/attempt.h"
#include "compiler/plugins/plugin.h"
#include "python/extension/objects.h"

namespace floe::python {

// The type of an annotation, as far as floe knows what inmanta-core accepts for it.
class Annotation {
 public:
  // As floe_inmanta.core.signatures describes it.
  Annotation(py::handle description, const Schema& schema);

  // False if it is not certain.
  [[nodiscard]] bool accepts(Value value, Attempt& attempt) const;

 private:
  // floe_inmanta.descriptions.Kind has the same order.
  enum class Kind : uint8_t {
    kOther,
    kAny,
    kNull,
    kBool,
    kInt,
    kFloat,
    kNumber,
    kString,
    kData,   // What an attribute of type `list` or `dict` may hold.
    kList,   // Its part, if it has one, is the type of the items.
    kDict,   // The same.
    kOneOf,  // Its parts.
    kEntity,
    kTypedef,  // Its part is its base.
  };

  Kind kind_;
  std::vector<Annotation> parts_;
  const Entity* entity_ = nullptr;
  const Typedef* typedef_ = nullptr;
};

// The parameters and the result of a Python plugin.
class Signature {
 public:
  // The arguments in the order of the call, each with the context of its proxy, or None for a
  // dataclass.
  using Binding = absl::InlinedVector<std::pair<Value, py::handle>, 8>;

  // From a floe_inmanta.descriptions.Signature, which must outlive it.
  Signature(py::handle description, const Schema& schema);

  // Empty unless inmanta-core is certain to accept the call, and to pass each argument so.
  [[nodiscard]] std::optional<Binding> bind(const PluginCall& call, Attempt& attempt) const;
  [[nodiscard]] bool can_return(Value value, Attempt& attempt) const {
    return result_.accepts(value, attempt);
  }
  // Where the plugin takes a `Context`.
  [[nodiscard]] std::optional<size_t> context_position() const { return context_position_; }

 private:
  struct Parameter {
    std::string name;
    Annotation type;
    bool has_default;
    py::handle context;
  };

  static Parameter parse(py::handle description, const Schema& schema);

  std::vector<Parameter> named_;  // The positional ones come first.
  size_t positional_;
  std::optional<Parameter> more_positional_;
  std::optional<Parameter> more_keywords_;
  std::optional<size_t> context_position_;
  Annotation result_;
};

}  // namespace floe::python
