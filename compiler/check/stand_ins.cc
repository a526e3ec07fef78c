#include "compiler/check/stand_ins.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <string>
#include <string_view>

#include "compiler/check/words.h"
#include "compiler/plan/program.h"
#include "compiler/plugins/stand_in.h"
#include "compiler/project/file_reader.h"

namespace floe {
namespace {

class StandInHost final : public PluginHost {
 public:
  explicit StandInHost(const Compilation& compilation) : compilation_(compilation) {}

  void load(const Project& project, Plugins& plugins, Diagnostics& /*diagnostics*/) override {
    const Program& program = compilation_.program();
    absl::flat_hash_set<std::pair<const Namespace*, std::string_view>> seen;
    for (const CallNode* call : program.calls) {
      if (call == nullptr) continue;
      const std::string_view path = call->function->text;
      const Namespace* home = call->scope->space;
      if (is_qualified(path)) home = home->qualifier_of(path);
      const std::string_view name = without_qualifier(path);
      if (home == nullptr || !seen.emplace(home, name).second) continue;
      for (std::string_view space = home->name(); !space.empty(); space = qualifier(space)) {
        const std::string full_name = std::string(space).append("::").append(name);
        if (program.find_symbol(full_name) == nullptr && may_define(project, space, name)) {
          plugins[full_name].push_back(std::make_unique<StandIn>(full_name));
        }
      }
    }
  }

 private:
  struct Code {
    std::string text;
    bool is_compiled = false;  // So nothing can be told from it.
  };

  bool may_define(const Project& project, std::string_view space, std::string_view name) {
    const auto [entry, is_new] = code_.try_emplace(space);
    Code& code = entry->second;
    const Module* module = is_new ? project.module_of(space) : nullptr;
    if (module != nullptr && module->has_python) {
      const std::string stem = module->python_stem(space);
      const std::string file = is_folder(stem) ? stem + "/__init__.py" : stem + ".py";
      code = {read_bytes(file.c_str()).value_or(""), !is_present(file) && is_present(file + "c")};
    }
    return code.is_compiled || has_word(code.text, name);
  }

  const Compilation& compilation_;
  absl::flat_hash_map<std::string_view, Code> code_;  // By namespace.
};

}  // namespace

std::unique_ptr<PluginHost> make_stand_in_host(const Compilation& compilation) {
  return std::make_unique<StandInHost>(compilation);
}

}  // namespace floe
