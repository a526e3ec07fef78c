#pragma once

#include <optional>
#include <string>

#include "model/schema.h"
#include "model/value.h"

namespace floe {

// Evaluates the constraints of typedefs.
class Constraints {
 public:
  // True, false, or failed if the constraint itself reported an error.
  virtual Value satisfies(const Typedef& type, Value value) = 0;

  // Whether one has called a plugin that has effects. From then on no check is left out.
  [[nodiscard]] bool have_effects() const { return have_effects_; }

 protected:
  ~Constraints() = default;

  bool have_effects_ = false;
};

// Why a type refuses a value.
struct Mismatch {
  Value offender;                     // The value or one of its items. Failed after an error.
  const Typedef* violated = nullptr;  // If it is the constraint that refuses it.
  bool is_item = false;

  // Such as "expected `int`, found a string: "a"".
  [[nodiscard]] std::string explain(const Type& expected) const;
};

// Every type accepts an unknown.
std::optional<Mismatch> check_type(const Type& type, Value value, Constraints& constraints);

}  // namespace floe
