#include "tests/compiler/check/checked_model.h"

#include "compiler/std/std_host.h"

namespace floe {

CheckedModel::CheckedModel(const Texts& texts) : std_host(make_std_host({})) {
  CompilationOptions options;
  options.project.sources = texts;
  options.project.tolerates_errors = true;
  options.hosts = {std_host.get(), &stand_ins};
  options.runs_python = true;
  options.stops_after_plan = true;
  compilation.run(options);
  types = &checker.emplace(front_end()).types();
}

FrontEnd CheckedModel::front_end() {
  return {*compilation.project(), compilation.program(), compilation.linkage(), *stand_ins.code(),
          compilation.diagnostics().all()};
}

bool compiles(const Texts& texts) {
  const std::unique_ptr<PluginHost> std_host = make_std_host({});
  CompilationOptions options;
  options.project.sources = texts;
  options.hosts = {std_host.get()};
  Compilation compilation;
  compilation.run(options);
  return compilation.model() != nullptr;
}

}  // namespace floe
