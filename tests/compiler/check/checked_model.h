#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "compiler/check/checker.h"
#include "compiler/driver/compilation.h"
#include "compiler/module_code/stand_in_host.h"
#include "compiler/types/types.h"

namespace floe {

// By namespace, with "__config__" for the main file.
using Texts = std::map<std::string, std::string>;

// A model in memory, planned as `floe check` plans it.
struct CheckedModel {
  explicit CheckedModel(const Texts& texts);

  [[nodiscard]] const Namespace& space(const std::string& name = "__config__") const {
    return *compilation.program().namespace_by_name.at(name);
  }
  [[nodiscard]] FrontEnd front_end();

  CodeReader reader{PythonEnvironment{}};
  std::unique_ptr<PluginHost> std_host;
  Compilation compilation;
  StandInHost stand_ins{reader, compilation};
  std::optional<Checker> checker;
  Types* types = nullptr;
};

bool compiles(const Texts& texts);

}  // namespace floe
