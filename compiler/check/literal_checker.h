#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "compiler/types/types.h"
#include "model/schema.h"
#include "model/type_check.h"
#include "model/value.h"

namespace floe {

// Checks literals against types as a compile does. A constraint that fails, or that needs any
// plugin but a pure one of floe's own, allows the value.
class LiteralChecker {
 public:
  explicit LiteralChecker(const Types& types);
  ~LiteralChecker();

  // Why an attribute of the type would refuse the literal.
  std::optional<Mismatch> refusal(const Type& type, Value literal);
  // Why a cast to this type would fail. Empty if it would not.
  std::optional<std::string> cast_failure(Type::Base target, Value literal);
  // The values that a constraint of the form `self in [...]` lists. Otherwise none.
  [[nodiscard]] std::span<const Value> choices(const Typedef& type) const;
  // Forgets the literals that it has met, whose memory an edit may have freed.
  void note_edit();

 private:
  struct Evaluator;

  Evaluator& evaluator();

  const Types& types_;
  std::unique_ptr<Evaluator> evaluator_;  // Null until it is needed.
};

}  // namespace floe
