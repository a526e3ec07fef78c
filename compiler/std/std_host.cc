#include "compiler/std/std_host.h"

#include <array>
#include <span>
#include <string_view>
#include <utility>

#include "compiler/plugins/stand_in.h"
#include "compiler/std/definition.h"
#include "compiler/std/invocation.h"
#include "compiler/std/std_state.h"

namespace floe {
namespace {

using stdlib::Definition;

// These need Jinja, a server or Python's references.
constexpr std::array kPythonPlugins = {
    "std::create_environment_reference",
    "std::create_fact_reference",
    "std::create_int_reference",
    "std::environment_name",
    "std::environment_server",
    "std::getfact",
    "std::server_ca",
    "std::server_port",
    "std::server_ssl",
    "std::server_token",
    "std::template",
};

template <typename Visit>
void for_each_definition(Visit visit) {
  for (const std::span<const Definition> group :
       {stdlib::attribute_plugins(), stdlib::basic_plugins(), stdlib::collection_plugins(),
        stdlib::format_plugins(), stdlib::ip_plugins(), stdlib::json_plugins(),
        stdlib::string_plugins(), stdlib::system_plugins(), stdlib::validation_plugins()}) {
    for (const Definition& definition : group) {
      visit("std::" + std::string(definition.name), definition);
    }
  }
}

class NativePlugin final : public Plugin {
 public:
  NativePlugin(const Definition& definition, stdlib::StdState& state)
      : definition_(definition), state_(state) {}

  Value call(PluginCall& call) override {
    return stdlib::Invocation::run(definition_, call, state_);
  }
  [[nodiscard]] bool hides_order() const override { return definition_.traits.hides_order; }
  [[nodiscard]] bool has_effects() const override { return definition_.traits.has_effects; }
  [[nodiscard]] bool is_pure() const override { return definition_.traits.is_pure; }

 private:
  const Definition& definition_;
  stdlib::StdState& state_;
};

class StdHost final : public PluginHost {
 public:
  explicit StdHost(StdOptions options) { state_.options = std::move(options); }

  void load(const Project& project, Plugins& plugins, Diagnostics& /*diagnostics*/) override {
    StdOptions options = std::move(state_.options);
    state_ = {};  // A host may serve one compile after another.
    state_.options = std::move(options);
    state_.files = stdlib::ProjectFiles(project);
    state_.working_folder = project.working_folder;
    state_.passwords = stdlib::PasswordFile(project.working_folder);
    if (project.dialect.std == Dialect::Std::kOther) {
      return;
    }
    const bool is_installed = project.dialect.std == Dialect::Std::kKnown;
    const bool has_twins = is_installed && state_.options.python == StdOptions::Python::kRunning;
    state_.declines_doubts = is_installed && state_.options.python != StdOptions::Python::kAbsent;
    for_each_definition([&](const std::string& name, const Definition& definition) {
      if (!has_twins || !definition.traits.yields_to_python) {
        plugins[name].push_back(std::make_unique<NativePlugin>(definition, state_));
      }
    });
    if (!has_twins) {
      for (const char* name : kPythonPlugins) {
        plugins[name].push_back(std::make_unique<StandIn>(name));
      }
    }
  }

  void begin_attempt(Attempt& /*attempt*/) override {
    state_.passwords.begin_attempt();
    state_.warned_calls.clear();
  }

  void finish(Transcript& output, Diagnostics& diagnostics) override {
    try {
      state_.passwords.save();
    } catch (const stdlib::PluginError& error) {
      diagnostics.error(error.fault, {}, error.what());
      output.discard();  // It may show a password that is now lost.
    }
  }

 private:
  stdlib::StdState state_;
};

}  // namespace

std::unique_ptr<PluginHost> make_std_host(StdOptions options) {
  return std::make_unique<StdHost>(std::move(options));
}

}  // namespace floe
