#include "python/extension/session.h"

#include <absl/cleanup/cleanup.h>

#include <algorithm>
#include <deque>
#include <stdexcept>

#include "python/extension/descriptions.h"

namespace floe::python {

// Runs compiler code under a plugin. Its exceptions, such as a limit, must not become Python's.
template <typename Function>
auto Session::in_compiler(const Function& function) {
  Frame& current = frame();
  try {
    return function(current.call);
  } catch (const py::error_already_set&) {
    throw;
  } catch (const py::builtin_exception&) {
    throw;
  } catch (...) {
    current.thrown = std::current_exception();
    throw Abandoned();
  }
}

void Session::detach() noexcept {
  compilation_ = nullptr;
  bridge_.clear();
}

void Session::begin_attempt() {
  ++attempt_;
  bridge_.clear();
}

const Compilation& Session::compilation() const {
  if (compilation_ == nullptr) {
    throw py::value_error("this compile is over");
  }
  return *compilation_;
}

Session::Frame& Session::frame() const {
  if (frame_ == nullptr) {
    throw py::value_error("this works only while a plugin runs");
  }
  return *frame_;
}

Value Session::call(py::handle function, PluginCall& call) {
  py::list arguments;
  for (const Value value : call.positional()) {
    arguments.append(bridge_.to_python(value));
  }
  const py::dict keywords;
  for (const Keyword& keyword : call.keywords()) {
    keywords[to_text(keyword.name)] = bridge_.to_python(keyword.value);
  }

  Frame current{.call = call, .outcome = {}, .thrown = {}};
  const absl::Cleanup leave = [this, outer = std::exchange(frame_, &current)] { frame_ = outer; };
  const py::object result =
      function(call.span().begin, call.is_in_constraint(), arguments, keywords);
  if (current.thrown) {
    std::rethrow_exception(current.thrown);
  }
  if (result.is_none() || current.outcome.is(Value::Tag::kFailed)) {
    return current.outcome;
  }
  try {
    return bridge_.from_python(result, call.values());
  } catch (const py::builtin_exception& error) {
    return call.fail(error.what());
  }
}

py::object Session::to_python(std::optional<Value> value) {
  if (!value) {
    return py::none();
  }
  return value->is_ready() ? bridge_.to_python(*value)
                           : py::cast(Pending{.missing = *value, .attempt = attempt_});
}

py::object Session::read(py::handle instance, std::string_view attribute) {
  Instance& owner = bridge_.instance(instance);
  const Field* field = owner.entity->find(attribute);
  if (field == nullptr) {
    throw py::key_error(std::string(attribute));
  }
  if (frame_ == nullptr) {
    return read_finished(owner, *field);
  }
  const Value value = in_compiler([&](PluginCall& call) { return call.read(owner, *field); });
  const bool is_empty = field->attribute->is_relation() && value.is(Value::Tag::kNull);
  return is_empty ? py::none() : to_python(value);
}

py::object Session::read_finished(const Instance& instance, const Field& field) {
  if (!field.attribute->is_delayed()) {
    return to_python(instance.slot(field.slot));
  }
  const std::span<const Value> members = instance.members(field.slot);
  if (field.attribute->shape == Attribute::Shape::kOptional) {
    return members.empty() ? py::none() : bridge_.to_python(members.front());
  }
  py::list items;
  for (const Value member : members) {
    items.append(bridge_.to_python(member));
  }
  return items;
}

py::object Session::lookup(std::string_view name) {
  return to_python(in_compiler([&](PluginCall& call) { return call.lookup(name); }));
}

const Snapshot::Namespace* Session::finished_namespace(std::string_view space) const {
  const Snapshot* model = compilation().model();
  if (model == nullptr) {
    return nullptr;
  }
  const auto found = std::ranges::find(model->namespaces, space, &Snapshot::Namespace::name);
  return found == model->namespaces.end() ? nullptr : &*found;
}

py::object Session::global(std::string_view space, std::string_view name) {
  if (frame_ != nullptr) {
    return to_python(in_compiler([&](PluginCall& call) { return call.global(space, name); }));
  }
  if (const Snapshot::Namespace* finished = finished_namespace(space)) {
    const auto found = std::ranges::find(finished->variables, name, &Snapshot::Variable::name);
    if (found != finished->variables.end()) {
      return to_python(found->value);
    }
  }
  return py::none();
}

std::vector<std::string_view> Session::global_names(std::string_view space) const {
  std::vector<std::string_view> names;
  if (const Snapshot::Namespace* finished = finished_namespace(space)) {
    for (const Snapshot::Variable& variable : finished->variables) {
      names.push_back(variable.name);
    }
  }
  return names;
}

py::list Session::instances(uint32_t entity) {
  const Entity& wanted = compilation().schema().entities.at(entity);
  std::span<Instance* const> all;
  if (frame_ != nullptr) {
    all = frame_->call.instances();
  } else if (const Snapshot* model = compilation().model()) {
    all = model->instances;
  }
  py::list result;
  for (Instance* instance : all) {
    if (instance->entity->is_a(wanted)) {
      result.append(bridge_.to_python(Value::of(instance)));
    }
  }
  return result;
}

py::dict Session::defaults(uint32_t entity) {
  py::dict result;
  for (const Field& field : compilation().schema().entities.at(entity).fields) {
    if (field.default_value.is_ready()) {
      result[to_text(field.attribute->name)] = bridge_.to_python(field.default_value);
    }
  }
  return result;
}

py::object Session::origin(py::handle instance) const {
  return describe_place(compilation().span(bridge_.instance(instance).site),
                        compilation().sources());
}

py::dict Session::ordered_reads() const {
  py::dict result;
  if (const Snapshot* model = compilation().model()) {
    for (const auto& [relation, sites] : model->ordered_reads) {
      py::list places;
      for (const Site site : sites) {
        places.append(describe_place(compilation().span(site), compilation().sources()));
      }
      result[to_text(relation->full_name())] = places;
    }
  }
  return result;
}

py::tuple Session::caller() const {
  const PluginCall& call = frame().call;
  return py::make_tuple(call.caller(), describe_place(call.span(), compilation().sources()));
}

void Session::wait_for(const Pending& pending) {
  if (pending.attempt != attempt_) {
    throw py::value_error("this value belongs to an earlier attempt");
  }
  frame().outcome = in_compiler([&](PluginCall& call) { return call.wait_for(pending.missing); });
}

bool Session::pause_for(const Pending& pending) {
  return frame_ != nullptr && pending.attempt == attempt_ &&
         in_compiler([&](PluginCall& call) { return call.pause_for(pending.missing); });
}

std::optional<std::string> Session::mismatch(uint32_t typedef_id, py::handle object) {
  if (frame_ == nullptr) {
    return std::nullopt;
  }
  const Type type{.base = Type::Base::kTypedef,
                  .named = &compilation().schema().typedefs.at(typedef_id)};
  return in_compiler([&](PluginCall& call) {
    return call.mismatch(type, bridge_.from_python(object, call.values()));
  });
}

py::object Session::construct(uint32_t entity, const py::dict& attributes) {
  const Entity& type = compilation().schema().entities.at(entity);
  const Value made = in_compiler([&](PluginCall& call) {
    call.values().charge(1);
    std::deque<std::string> names;
    std::vector<Keyword> keywords;
    for (const auto& [name, object] : attributes) {
      keywords.push_back({.name = names.emplace_back(to_utf8(name)),
                          .value = bridge_.from_python(object, call.values())});
    }
    return call.construct(type, keywords);
  });
  if (!made.is_ready()) {
    frame().outcome = made;
    throw Abandoned();
  }
  return bridge_.to_python(made);
}

bool Session::print(const py::str& text) {
  if (frame_ != nullptr) {
    in_compiler([&](PluginCall& call) { call.print(to_utf8(text)); });
  }
  return frame_ != nullptr;
}

void Session::report(Diagnostic diagnostic) {
  if (frame_ == nullptr) {
    if (diagnostics_ == nullptr) {
      throw py::value_error("this compile takes no more messages");
    }
    diagnostics_->add(std::move(diagnostic));
  } else if (diagnostic.severity == Severity::kError) {
    frame_->outcome = frame_->call.fail(std::move(diagnostic));
  } else {
    frame_->call.warn(diagnostic.fault, std::move(diagnostic.message));
  }
}

}  // namespace floe::python
