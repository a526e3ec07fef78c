#include "python/extension/foreign_object.h"

#include <string>

#include "python/extension/descriptions.h"
#include "python/extension/session.h"

namespace floe::python {
namespace {

class ForeignObject final : public Opaque {
 public:
  ForeignObject(py::handle object, Session& session, py::handle model)
      : object_(object), session_(session), model_(model) {
    const py::tuple kind = model.attr("classify")(object);
    is_reference = kind[0].cast<bool>();
    is_data = kind[1].cast<bool>();
  }

  [[nodiscard]] std::string type_name() const override {
    return to_utf8(py::type::handle_of(object_).attr("__name__"));
  }

  [[nodiscard]] std::string repr() const override { return show("repr"); }
  [[nodiscard]] std::string contents() const override { return show("contents"); }

  [[nodiscard]] bool equals(Value other) const override {
    const Result answer =
        run("equals", py::make_tuple(object_, session_.bridge().to_python(other)));
    if (!answer.ok()) {
      session_.report(Diagnostic::error(Fault::kValue, {}, std::string(answer.status().message())));
    }
    return answer.ok() && answer->is(py::bool_(true));
  }

  [[nodiscard]] bool conforms_to(const Type& type) const override {
    return model_.attr("conforms")(object_, describe_type(type)).cast<bool>();
  }

  [[nodiscard]] absl::StatusOr<Value> apply(std::string_view operation,
                                            std::span<const Value> operands) const override {
    const py::tuple objects(operands.size());
    for (size_t i = 0; i < operands.size(); ++i) {
      objects[i] = session_.bridge().to_python(operands[i]);
    }
    const Result result = run(operation, objects);
    if (!result.ok()) {
      return result.status();
    }
    return session_.bridge().from_python(*result, session_.attempt().values());
  }

 private:
  using Result = absl::StatusOr<py::object>;

  [[nodiscard]] std::string show(std::string_view operation) const {
    const Result shown = run(operation, py::make_tuple(object_));
    return shown.ok() ? to_utf8(*shown) : "<" + type_name() + ">";
  }

  [[nodiscard]] Result run(std::string_view operation, const py::tuple& operands) const try {
    py::object result = model_.attr("apply")(operation, *operands);
    if (!py::isinstance<Pending>(result)) {
      return result;
    }
    session_.restart_step_for(result.cast<Pending>());
    return absl::UnknownError("an object of type `" + type_name() +
                              "` read a value that is not set");
  } catch (const py::error_already_set& error) {
    if (!error.matches(PyExc_Exception)) {
      throw;
    }
    const std::string message = to_utf8(py::str(error.value()));
    if (error.matches(PyExc_TypeError)) {
      return absl::InvalidArgumentError(message);
    }
    return absl::UnknownError("an object of type `" + type_name() + "` raised " +
                              to_utf8(error.type().attr("__name__")) + ": " + message);
  }

  py::handle object_;
  Session& session_;
  py::handle model_;
};

}  // namespace

std::unique_ptr<Opaque> make_foreign_object(py::handle object, Session& session, py::handle model) {
  return std::make_unique<ForeignObject>(object, session, model);
}

}  // namespace floe::python
