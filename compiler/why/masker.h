#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/secrets.h"
#include "model/value.h"
#include "model/value_arena.h"

namespace floe {

// Gives the texts and values of an answer as they may be shown.
class Masker {
 public:
  // Without `secrets`, it masks nothing. `values` holds what value() makes.
  Masker(const Secrets* secrets, ValueArena& values);

  [[nodiscard]] bool is_on() const { return secrets_.has_value(); }
  // Whether the value is a secret, and not just one that holds a secret.
  [[nodiscard]] bool is_secret(Value value) const;
  void add_secret(Value value);

  [[nodiscard]] std::string text(std::string_view text) const;
  // The first line of the masked text, with " ..." if that is too long or not all.
  [[nodiscard]] std::string line(std::string_view text) const;
  // `is_secret` says that it has a secret name. It takes time for all of the value's weight.
  Value value(Value value, bool is_secret);
  // The value in one short line.
  std::string brief(Value value, bool is_secret = false);

 private:
  std::optional<Secrets> secrets_;
  ValueArena& values_;
};

}  // namespace floe
