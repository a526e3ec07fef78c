#include "python/extension/session.h"

#include <absl/cleanup/cleanup.h>
#include <absl/hash/hash.h>

#include <deque>

#include "python/extension/descriptions.h"

namespace floe::python {
namespace {

// Tells apart the places in Python code from which a value is read, with all their callers.
size_t hash_of_stack() {
  size_t hash = 0;
  for (py::object frame = borrowed(reinterpret_cast<PyObject*>(PyEval_GetFrame())); frame;) {
    auto* const raw = reinterpret_cast<PyFrameObject*>(frame.ptr());
    const py::object code = checked(reinterpret_cast<PyObject*>(PyFrame_GetCode(raw)));
    hash = absl::HashOf(hash, code.ptr(), PyFrame_GetLasti(raw));
    frame = py::reinterpret_steal<py::object>(reinterpret_cast<PyObject*>(PyFrame_GetBack(raw)));
  }
  return hash;
}

}  // namespace

// Runs compiler code under a plugin. Its exceptions, such as a limit, must not become Python's.
template <typename Function>
auto Session::in_compiler(const Function& function) {
  try {
    return function();
  } catch (const py::error_already_set&) {
    throw;
  } catch (const py::builtin_exception&) {
    throw;
  } catch (...) {
    if (frame_ == nullptr) {
      throw;
    }
    frame_->thrown = std::current_exception();
    throw Abandoned();
  }
}

Session& Session::of(py::handle instance) {
  return *static_cast<Session*>(
      PyCapsule_GetPointer(ValueClasses::get().session.in(instance).ptr(), nullptr));
}

void Session::detach() noexcept {
  compilation_ = nullptr;
  attempt_ = nullptr;
  bridge_.clear();
}

void Session::begin_attempt(Attempt& attempt) {
  attempt_ = &attempt;
  ++attempts_;
  absences_.clear();
  stacks_without_handler_.clear();
  bridge_.clear();
}

Compilation& Session::compilation() const {
  if (compilation_ == nullptr) {
    throw py::value_error("this compile is over");
  }
  return *compilation_;
}

Attempt& Session::attempt() const {
  if (attempt_ == nullptr) {
    throw py::value_error("this compile has no values");
  }
  return *attempt_;
}

Session::Frame& Session::frame() const {
  if (frame_ == nullptr) {
    throw py::value_error("this works only while a plugin runs");
  }
  return *frame_;
}

Value Session::call(PluginCall& call, absl::FunctionRef<std::optional<Value>()> body) {
  Frame current{.call = call, .thread = std::this_thread::get_id(), .outcome = {}, .thrown = {}};
  const absl::Cleanup leave = [this, outer = std::exchange(frame_, &current)] { frame_ = outer; };
  std::optional<Value> result;
  try {
    result = body();
  } catch (const py::builtin_exception& error) {
    return call.fail(error.what());
  } catch (const py::error_already_set& error) {
    if (!error.matches(PyExc_RecursionError)) {
      throw;
    }
    return call.fail(to_utf8(py::str(error.value())));
  }
  if (current.thrown) {
    std::rethrow_exception(current.thrown);
  }
  if (result && !current.outcome.is(Value::Tag::kFailed)) {
    return *result;
  }
  if (current.misses == 1 && current.outcome.is(Value::Tag::kPending)) {
    stacks_without_handler_.insert(current.first_miss);
  }
  return current.outcome.is_unset() ? Value::failed() : current.outcome;
}

py::object Session::to_python(std::optional<Value> value) {
  if (!value) {
    return py::none();
  }
  return value->is_ready() ? bridge_.to_python(*value)
                           : py::cast(Pending{.missing = *value, .attempt = attempts_});
}

bool Session::is_running() const {
  return frame_ != nullptr || (attempt_ != nullptr && attempt_->is_running());
}

Value Session::read_relation(Instance& instance, const Field& field) {
  return in_compiler([&] {
    return frame_ != nullptr ? frame_->call.read(instance, field) : attempt_->read(instance, field);
  });
}

py::object Session::read_if_ready(Instance& instance, const Field& field) {
  const Attribute& attribute = *field.attribute;
  if (!attribute.is_delayed()) {
    const Value value = instance.slot(field.slot);
    return value.is_ready() ? bridge_.to_python(value) : py::object();
  }
  if (is_running()) {
    const Value value = read_relation(instance, field);
    if (value.is(Value::Tag::kNull)) {
      return py::none();
    }
    return value.is_ready() ? bridge_.to_python(value) : py::object();
  }
  const std::span<const Value> members = instance.members(field.slot);
  if (attribute.shape == Attribute::Shape::kOptional) {
    return members.empty() ? py::none() : bridge_.to_python(members.front());
  }
  const Value slot = instance.slot(field.slot);
  if (slot.is(Value::Tag::kMembers) && slot.as_members().frozen.is_ready()) {
    return bridge_.to_python(slot.as_members().frozen);
  }
  return bridge_.to_python(instance.slot(field.slot), members);
}

py::object Session::read_or_raise(py::handle object, Instance& instance, const Field& field) {
  if (py::object value = read_if_ready(instance, field); value || !is_running()) {
    return value;
  }
  const Pending pending{.missing = read_relation(instance, field), .attempt = attempts_};
  if (pause_for(pending)) {
    return read_if_ready(instance, field);
  }
  static const py::handle kUnset = PyUnicode_InternFromString("unset");
  const py::object error = object.attr(kUnset)(to_text(field.attribute->name), pending);
  PyErr_SetObject(py::type::handle_of(error).ptr(), error.ptr());
  return {};
}

// Its message is the same for all instances of one constructor, and costly to make.
py::object Session::absence(py::handle object, const Instance& instance, const Field& field) {
  static const py::handle kInstance = PyUnicode_InternFromString("instance");
  const std::tuple key(&field, instance.site);
  if (!absences_.contains(key)) {
    const py::object made = object.attr("get_attribute")(field.attribute->name).attr("missing")();
    bridge_.retain(made);
    absences_.emplace(key, made);
  }
  auto* const first = reinterpret_cast<PyBaseExceptionObject*>(absences_.at(key).ptr());
  py::object error = checked(Py_TYPE(first)->tp_new(Py_TYPE(first), first->args, nullptr));
  const py::object fields = checked(PyDict_Copy(first->dict));
  fields[kInstance] = object;
  if (PyObject_GenericSetDict(error.ptr(), fields.ptr(), nullptr) != 0) {
    throw py::error_already_set();
  }
  return error;
}

py::object Session::read(py::handle instance, std::string_view attribute) {
  Instance& owner = bridge_.instance(instance);
  const Field* field = owner.entity->find(attribute);
  if (field == nullptr) {
    throw py::key_error(std::string(attribute));
  }
  if (py::object value = read_if_ready(owner, *field)) {
    return value;
  }
  return to_python(is_running() ? read_relation(owner, *field) : Value::failed());
}

ScopeHandle Session::scope() {
  return {.names = in_compiler([&] { return &frame().call.scope(); }), .attempt = attempts_};
}

CallScope& Session::names_of(const ScopeHandle& scope) const {
  if (attempt_ == nullptr || scope.attempt != attempts_) {
    throw py::value_error(left_over("`Context`"));
  }
  return *scope.names;
}

py::object Session::lookup(const ScopeHandle& scope, std::string_view name) {
  return to_python(in_compiler([&] { return names_of(scope).lookup(name); }));
}

py::object Session::owner_of(const ScopeHandle& scope, std::string_view name) {
  Instance* const owner = names_of(scope).owner_of(name);
  return owner == nullptr ? py::none() : bridge_.to_python(Value::of(owner));
}

py::object Session::global(std::string_view space, std::string_view name) {
  return attempt_ == nullptr ? py::none() : to_python(attempt_->global(space, name));
}

py::list Session::instances(uint32_t entity) {
  const Entity& wanted = compilation().schema().entities.at(entity);
  std::vector<Instance*> found;
  if (attempt_ != nullptr && wanted.is_laid_out()) {
    std::ranges::copy_if(attempt_->instances(), std::back_inserter(found),
                         [&](const Instance* instance) { return instance->entity->is_a(wanted); });
  }
  py::list result;
  for (Instance* instance : found) {
    result.append(bridge_.to_python(Value::of(instance)));
  }
  return result;
}

py::object Session::origin(py::handle instance) const {
  return describe_place(compilation().span(bridge_.instance(instance).site),
                        compilation().sources());
}

py::object Session::text_of(py::handle instance, const py::function& make) {
  const Instance& own = bridge_.instance(instance);
  if (const auto known = texts_.find({own.entity, own.site}); known != texts_.end()) {
    return known->second;
  }
  return texts_.emplace(std::pair(own.entity, own.site), make(instance)).first->second;
}

py::tuple Session::caller() const {
  const PluginCall& call = frame().call;
  return py::make_tuple(call.caller(), describe_place(call.span(), compilation().sources()));
}

void Session::wait_for(const Pending& pending) {
  if (pending.attempt != attempts_) {
    throw py::value_error("this value belongs to an earlier attempt");
  }
  frame().outcome = in_compiler([&] { return frame_->call.wait_for(pending.missing); });
}

// The compile goes on from inside a pause, which only its own thread may do.
bool Session::pause_for(const Pending& pending) {
  if (!is_in_call() || pending.attempt != attempts_) {
    return false;
  }
  Frame& own = *frame_;
  Pause pause = Pause::kNever;
  if (own.misses == 0) {
    own.first_miss = hash_of_stack();
    if (stacks_without_handler_.contains(own.first_miss)) {
      // Any step can run the code of a plugin's object.
      pause = bridge_.has_foreign_objects() ? Pause::kAlone : Pause::kBesidePure;
    }
  }
  const bool has_value = in_compiler([&] { return own.call.pause_for(pending.missing, pause); });
  own.misses += has_value ? 0 : 1;
  return has_value;
}

void Session::restart_step_for(const Pending& pending) const {
  if (attempt_ != nullptr && attempt_->is_running() && pending.attempt == attempts_ &&
      pending.missing.is(Value::Tag::kPending)) {
    throw MissingValue{pending.missing};  // NOLINT(bugprone-std-exception-baseclass): no error.
  }
}

std::optional<bool> Session::satisfies(uint32_t typedef_id, py::handle object) {
  const Typedef& type = compilation().schema().typedefs.at(typedef_id);
  const Value verdict = in_compiler(
      [&] { return attempt().satisfies(type, bridge_.from_python(object, attempt().values())); });
  return verdict.is_ready() ? std::optional(verdict.as_bool()) : std::nullopt;
}

py::object Session::construct(uint32_t entity, const py::dict& attributes) {
  const Entity& type = compilation().schema().entities.at(entity);
  if (!type.is_laid_out()) {
    throw py::value_error("under floe, a plugin can make instances only of dataclasses");
  }
  PluginCall& call = frame().call;
  const Value made = in_compiler([&] {
    call.values().charge(1);
    std::deque<std::string> names;
    std::vector<Keyword> keywords;
    for (const auto& [name, object] : attributes) {
      keywords.push_back({.name = names.emplace_back(to_utf8(py::str(name))),
                          .value = bridge_.from_python(object, call.values())});
    }
    return call.construct(type, keywords);
  });
  if (!made.is_ready()) {
    frame_->outcome = made;
    throw Abandoned();
  }
  return bridge_.to_python(made);
}

void Session::report(Diagnostic diagnostic) {
  if (diagnostics_ != nullptr && frame_ == nullptr) {
    diagnostics_->add(std::move(diagnostic));
  } else if (frame_ == nullptr) {
    attempt().report(std::move(diagnostic));
  } else if (diagnostic.severity == Severity::kError) {
    frame_->outcome = in_compiler([&] { return frame_->call.fail(std::move(diagnostic)); });
  } else {
    in_compiler([&] { frame_->call.warn(diagnostic.fault, std::move(diagnostic.message)); });
  }
}

}  // namespace floe::python
