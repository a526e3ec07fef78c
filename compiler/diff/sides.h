#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "compiler/diff/model_file.h"
#include "compiler/diff/named_files.h"
#include "compiler/diff/operands.h"
#include "compiler/diff/shared_environment.h"
#include "compiler/driver/compilation.h"
#include "compiler/scratch_copy/scratch_copy.h"
#include "compiler/system/scratch_folder.h"
#include "model/secrets.h"

namespace floe {

// What one compile is asked for.
struct SideRequest {
  ScratchCopy& copy;
  std::string lone_file;
  Subject subject;
  bool with_resource_sets;  // They are only of use if the other side knows its own.
};

// What a compile or a file has given.
struct SideResult {
  std::optional<Snapshot> model;  // Empty after a failure.
  std::string messages{};
  std::shared_ptr<const Compilation> compilation{};  // It owns the model, unless that is stored.
  std::unique_ptr<StoredModel> stored{};
  Imports imports{};
  Uploads uploads{};
  std::vector<std::string> secrets{};  // Secrets that the model itself may not show.
};

// The two models that `floe diff` compares. Any call may throw CommandError.
class Sides {
 public:
  // It is called on two threads at once.
  using Compile = std::function<SideResult(const SideRequest&)>;

  // Reads the operands that are files.
  Sides(std::array<Operand, 2> operands, bool wants_resources, const Limits& limits);

  // Compiles the others, one on a new thread with such a stack. False unless both sides then have a
  // model.
  bool compile(const Compile& compile_side, size_t stack_bytes);
  // Call it after compile() has succeeded. It refuses sides whose comparison could miss a change.
  void make_comparable();
  // The models stay.
  void remove_copies() { scratch_.reset(); }

  [[nodiscard]] Subject subject() const { return subject_; }
  [[nodiscard]] const std::string& name(Side side) const { return sides_[side].operand.name; }
  [[nodiscard]] const SideResult& result(Side side) const { return sides_[side].result; }
  // As in a dump, it has only the main file's variables.
  [[nodiscard]] Snapshot model(Side side) const;
  [[nodiscard]] const Uploads& uploads() const { return uploads_; }
  // The secrets of both sides. It reads both models whole.
  [[nodiscard]] Secrets find_secrets() const;

 private:
  struct State {
    Operand operand;
    std::optional<ScratchCopy> copy{};
    SideResult result{};
  };

  void compile(Side side, const Compile& compile_side, const Passwords& more_passwords);
  [[nodiscard]] bool are_both_compiled() const;
  [[nodiscard]] FilePlaces places_of(Side side) const;

  std::optional<ScratchFolder> scratch_;
  std::array<State, 2> sides_;
  Subject subject_;
  ValueArena values_;
  Uploads uploads_;
};

}  // namespace floe
