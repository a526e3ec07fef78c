#include "python/extension/python_plugin.h"

#include <absl/cleanup/cleanup.h>
#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <optional>
#include <utility>

#include "python/extension/shortcuts/guard.h"
#include "python/extension/shortcuts/proxies.h"
#include "python/extension/shortcuts/signature.h"

namespace floe::python {
namespace {

// Checks and converts natively where inmanta-core's own code is certain to accept. That code does
// the rest, and makes every error.
class PythonPlugin final : public Plugin {
 public:
  PythonPlugin(Session& session, py::handle caller) : session_(session), caller_(caller) {}

  Value call(PluginCall& call) override {
    // A constraint gives its plugins the program's own constants.
    ChangeTracker& changes = session_.bridge().changes();
    const absl::Cleanup restore = [&, before = changes.set_enabled(!call.is_in_constraint())] {
      changes.set_enabled(before);
    };
    return session_.call(call, [&] {
      const py::handle site = site_of(call);
      std::optional<Signature::Binding> binding;
      if (signature_ && Guard::of(Guard::Area::kCalls).is_intact() &&
          Guard::of(Guard::Area::kProxies).is_intact()) {
        binding = signature_->bind(call, session_.attempt());
      }
      return binding ? call_directly(call, site, *binding) : call_through_core(call, site);
    });
  }

  [[nodiscard]] bool has_effects() const override { return true; }

 private:
  py::handle site_of(const PluginCall& call) {
    // A restart may import the plugin anew.
    if (std::exchange(attempt_, session_.attempt_number()) != session_.attempt_number()) {
      sites_.clear();
      signature_.reset();
    }
    if (const auto known = sites_.find(call.span().begin); known != sites_.end()) {
      return known->second;
    }
    if (sites_.empty()) {
      if (const py::object described = caller_.attr("describe")(); !described.is_none()) {
        signature_.emplace(described, call.schema());
      }
      plugin_ = caller_.attr("plugin");
    }
    // The caller keeps it alive.
    return sites_[call.span().begin] = caller_.attr("add_site")(call.is_in_constraint());
  }

  std::optional<Value> call_through_core(PluginCall& call, py::handle site) {
    ValueBridge& bridge = session_.bridge();
    py::list arguments;
    for (const Value value : call.positional()) {
      arguments.append(bridge.to_python(value));
    }
    const py::dict keywords;
    for (const Keyword& keyword : call.keywords()) {
      keywords[to_text(keyword.name)] = bridge.to_python(keyword.value);
    }
    return take(site(arguments, keywords), call);
  }

  std::optional<Value> call_directly(PluginCall& call, py::handle site,
                                     const Signature::Binding& binding) {
    static const py::handle kCall = PyUnicode_InternFromString("call");
    absl::InlinedVector<py::object, 8> objects = {borrowed(plugin_.ptr())};
    for (const auto& [value, context] : binding) {
      const py::object object = session_.bridge().to_python(value);
      objects.push_back(context.is_none() ? borrowed(ValueClasses::get().dataclass.in(object).ptr())
                                          : proxy_for(object, context));
      // inmanta-core makes the dataclass of an instance that no plugin has returned.
      if (context.is_none() && (objects.back().is_none() || value.as_instance().is_reference)) {
        return call_through_core(call, site);
      }
    }
    if (const std::optional<size_t> position = signature_->context_position()) {
      const size_t at = 1 + std::min(*position, call.positional().size());
      objects.insert(objects.begin() + at, site.attr("context")());
    }
    py::object names;
    if (!call.keywords().empty()) {
      names = py::tuple(call.keywords().size());
      for (size_t i = 0; i < call.keywords().size(); ++i) {
        PyTuple_SET_ITEM(names.ptr(), i, to_text(call.keywords()[i].name).release().ptr());
      }
    }
    absl::InlinedVector<PyObject*, 8> arguments;
    for (const py::object& object : objects) {
      arguments.push_back(object.ptr());
    }
    const auto result = py::reinterpret_steal<py::object>(PyObject_VectorcallMethod(
        kCall.ptr(), arguments.data(), arguments.size() - call.keywords().size(), names.ptr()));
    if (!result) {
      return take(site.attr("after_error")(checked(PyErr_GetRaisedException())), call);
    }
    if (const std::optional<Value> value = plain_result(result, call);
        value && signature_->can_return(*value, session_.attempt())) {
      return value;
    }
    return take(site.attr("after_result")(result), call);
  }

  std::optional<Value> plain_result(py::handle result, PluginCall& call) try {
    session_.bridge().changes().apply_changes(call.values());
    return session_.bridge().from_result(result, call.values());
  } catch (const py::error_already_set& error) {
    if (!error.matches(PyExc_RecursionError)) {
      throw;
    }
    return std::nullopt;
  }

  // A site gives None once the session knows what to wait for, or what failed.
  std::optional<Value> take(const py::object& result, PluginCall& call) {
    session_.bridge().changes().apply_changes(call.values());
    return result.is_none() ? std::nullopt
                            : std::optional(session_.bridge().from_python(result, call.values()));
  }

  Session& session_;
  py::handle caller_;
  uint64_t attempt_ = 0;  // For which the rest holds.
  py::handle plugin_;
  std::optional<Signature> signature_;
  absl::flat_hash_map<uint32_t, py::handle> sites_;  // By where the call begins.
};

}  // namespace

std::unique_ptr<Plugin> make_python_plugin(Session& session, py::handle caller) {
  return std::make_unique<PythonPlugin>(session, caller);
}

}  // namespace floe::python
