#pragma once

#include <optional>

#include "compiler/driver/compilation.h"
#include "compiler/module_code/code_reader.h"
#include "compiler/module_code/module_code.h"
#include "compiler/plugins/plugin_host.h"

namespace floe {

// Offers the Python plugins of each namespace in which the model calls one, without running any
// code of a module. None can be called. It comes after the host of `std`.
class StandInHost final : public PluginHost {
 public:
  // `compilation` is the one that gets the host.
  StandInHost(CodeReader& reader, Compilation& compilation)
      : reader_(reader), compilation_(compilation) {}

  void load(const Project& project, Plugins& plugins, Diagnostics& diagnostics) override;

  // Null if no project was loaded. It has the signature of each plugin that is called.
  [[nodiscard]] ModuleCode* code() { return code_ ? &*code_ : nullptr; }

 private:
  CodeReader& reader_;
  Compilation& compilation_;
  std::optional<ModuleCode> code_;
};

}  // namespace floe
