#include "compiler/api/embedded_host.h"

#include <fmt/core.h>
#include <unistr.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "compiler/api/bridge.h"

namespace floe::compiler {
namespace {

using Parameters = std::vector<std::string>;

size_t index_of(std::string_view name, const Parameters& parameters) {
  const auto found = std::ranges::find(parameters, name);
  if (found == parameters.end()) {
    throw Error(fmt::format("there is no parameter `{}`", name));
  }
  return found - parameters.begin();
}

std::vector<floe::Value> bind_arguments(const PluginCall& call, const Parameters& parameters) {
  std::vector<floe::Value> arguments(call.positional().begin(), call.positional().end());
  if (arguments.size() > parameters.size()) {
    throw Error(fmt::format("too many arguments: it takes {}, but got {}", parameters.size(),
                            arguments.size()));
  }
  arguments.resize(parameters.size());
  for (const auto& [name, value] : call.keywords()) {
    if (std::exchange(arguments[index_of(name, parameters)], value).is_ready()) {
      throw Error(fmt::format("the argument `{}` is given twice", name));
    }
  }
  for (size_t index = 0; index < arguments.size(); ++index) {
    if (!arguments[index].is_ready()) {
      throw Error(fmt::format("the argument `{}` is missing", parameters[index]));
    }
  }
  return arguments;
}

class EmbeddedCall final : public Call {
 public:
  EmbeddedCall(PluginCall& call, const Plugin& plugin)
      : call_(call), plugin_(plugin), arguments_(bind_arguments(call, plugin.parameters)) {}

  floe::Value run() {
    const auto is_unknown = [](floe::Value value) { return value.is(floe::Value::Tag::kUnknown); };
    if (std::ranges::any_of(arguments_, is_unknown)) {
      return call_.values().unknown();
    }
    std::optional<Value> result;
    try {
      result = plugin_.function(*this);
    } catch (const Error&) {
      if (!waiting_) {  // Otherwise the missing value may be the cause.
        throw;
      }
    }
    if (waiting_) {
      return *waiting_;
    }
    if (!result) {
      throw Error("it returned nothing, though no value was missing");
    }
    return Bridge::unwrap(*result);
  }

  [[nodiscard]] Value argument(std::string_view parameter) const override {
    return Bridge::wrap(arguments_[index_of(parameter, plugin_.parameters)]);
  }

  std::optional<Value> read(Value instance, std::string_view name) override {
    const Field& field = Bridge::field(instance, name);
    Instance& owner = Bridge::unwrap(instance).as_instance();
    floe::Value value = call_.read(owner, field);
    if (!value.is_ready() && call_.pause_for(value, Pause::kBesidePure)) {
      value = call_.read(owner, field);
    }
    if (value.is_ready()) {
      return Bridge::wrap(value);
    }
    waiting_ = call_.wait_for(value);
    return std::nullopt;
  }

  Value boolean(bool truth) override { return Bridge::wrap(floe::Value::boolean(truth)); }
  Value integer(int64_t number) override { return Bridge::wrap(call_.values().integer(number)); }
  Value real(double number) override { return Bridge::wrap(call_.values().real(number)); }
  Value string(std::string_view text) override {
    if (u8_check(reinterpret_cast<const uint8_t*>(text.data()), text.size()) != nullptr) {
      throw Error("it made a string that is not UTF-8");
    }
    return Bridge::wrap(call_.values().string(text));
  }

  Value list(const std::vector<Value>& items) override {
    std::vector<floe::Value> inner(items.size());
    std::ranges::transform(items, inner.begin(), Bridge::unwrap);
    return Bridge::wrap(call_.values().list(inner));
  }

  Value dict(const std::map<std::string, Value>& entries) override {
    std::vector<Dict::Entry> inner;
    inner.reserve(entries.size());
    for (const auto& [key, value] : entries) {
      inner.push_back({Bridge::unwrap(string(key)), Bridge::unwrap(value)});
    }
    return Bridge::wrap(call_.values().dict(inner));
  }

 private:
  PluginCall& call_;
  const Plugin& plugin_;
  std::vector<floe::Value> arguments_;
  std::optional<floe::Value> waiting_;  // Set once a read has missed.
};

class EmbeddedPlugin final : public floe::Plugin {
 public:
  EmbeddedPlugin(std::string_view name, const compiler::Plugin& plugin)
      : name_(name), plugin_(plugin) {}

  floe::Value call(PluginCall& call) override {
    try {
      return EmbeddedCall(call, plugin_).run();
    } catch (const Error& error) {
      return call.fail(fmt::format("`{}` failed: {}", name_, error.what()));
    }
  }

 private:
  std::string_view name_;
  const compiler::Plugin& plugin_;
};

class EmbeddedHost final : public PluginHost {
 public:
  explicit EmbeddedHost(const std::map<std::string, Plugin>& plugins) : plugins_(plugins) {}

  void load(const Project& /*project*/, Plugins& plugins, Diagnostics& /*diagnostics*/) override {
    for (const auto& [name, plugin] : plugins_) {
      plugins[name].clear();
      plugins[name].push_back(std::make_unique<EmbeddedPlugin>(name, plugin));
    }
  }

 private:
  const std::map<std::string, Plugin>& plugins_;
};

}  // namespace

std::unique_ptr<PluginHost> make_embedded_host(const std::map<std::string, Plugin>& plugins) {
  return std::make_unique<EmbeddedHost>(plugins);
}

}  // namespace floe::compiler
