#include "compiler/std/std_host.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "compiler/plugins/stand_in.h"
#include "compiler/std/definition.h"
#include "compiler/std/invocation.h"
#include "compiler/std/std_state.h"

namespace floe {
namespace {

using stdlib::Definition;

// As the classes of Python's `std` declare them.
struct ResourceType {
  std::string_view entity;
  std::string_view agent;
  std::string_view id_attribute;
};
constexpr auto kResourceTypes = std::to_array<ResourceType>({
    {"std::AgentConfig", "agent", "agentname"},
    {"std::testing::NullResource", "agentname", "name"},
});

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
    for (const Definition* definition : stdlib::all_definitions()) {
      const bool is_native = definition->body != nullptr;
      if (has_twins && (!is_native || definition->traits.yields_to_python)) continue;
      const std::string name = "std::" + std::string(definition->name);
      if (is_native) {
        plugins[name].push_back(std::make_unique<NativePlugin>(*definition, state_));
      } else {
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

  std::optional<std::string> resource_id(const Entity& type, Instance& instance) override {
    const auto* found = std::ranges::find(kResourceTypes, type.name, &ResourceType::entity);
    if (found == kResourceTypes.end()) return std::nullopt;
    const auto read = [&](std::string_view name) {
      const Field* field = instance.entity->find(name);
      return field == nullptr ? Value() : instance.slot(field->slot);
    };
    const Value agent = read(found->agent);
    const Value id = read(found->id_attribute);
    if (!agent.is(Value::Tag::kString) || !id.is(Value::Tag::kString)) return std::nullopt;
    return fmt::format("{}[{},{}={}]", type.name, agent.as_string(), found->id_attribute,
                       id.as_string());
  }

 private:
  stdlib::StdState state_;
};

}  // namespace

std::unique_ptr<PluginHost> make_std_host(StdOptions options) {
  return std::make_unique<StdHost>(std::move(options));
}

}  // namespace floe
