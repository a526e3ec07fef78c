#pragma once

#include <bit>
#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/api/model.h"
#include "compiler/api/value.h"
#include "compiler/driver/compilation.h"

namespace floe::compiler {

struct Model::State {
  std::vector<std::unique_ptr<PluginHost>> hosts;
  Compilation compilation;
  uint64_t memory_mib = 0;
};

// Converts between the public types and the compiler's own.
struct Bridge {
  using ModelState = Model::State;

  static Model wrap(std::shared_ptr<const ModelState> state) { return Model(std::move(state)); }
  static Value wrap(floe::Value value) { return std::bit_cast<Value>(value); }
  static std::vector<Value> wrap(std::span<const floe::Value> values);
  static floe::Value unwrap(Value value) { return std::bit_cast<floe::Value>(value.bits_); }

  // Throws Error unless `instance` is one and has such a field.
  static const Field& field(Value instance, std::string_view name);
};

}  // namespace floe::compiler
