#include "python/extension/scratch.h"

#include <cerrno>
#include <filesystem>
#include <optional>
#include <string>

#include "compiler/diff/compile_notes.h"
#include "compiler/scratch_copy/scratch_copy.h"
#include "python/extension/session.h"

namespace floe::python {
namespace {

using Access = Mirror::Access;

// A plugin expects an OSError of the right class from a call on a file.
py::object provide(ScratchCopy& copy, const std::string& path, Access access,
                   bool follows_link) try {
  const std::optional<std::string> other = copy.mirror().provide(path, access, follows_link);
  return other ? py::object(py::bytes(*other)) : py::none();
} catch (const std::filesystem::filesystem_error& error) {
  errno = error.code().value();
  PyErr_SetFromErrnoWithFilename(PyExc_OSError, path.c_str());
  throw py::error_already_set();
}

}  // namespace

void define_scratch_copy(py::module_& module) {
  py::enum_<Access>(module, "Access")
      .value("READ", Access::kRead)
      .value("LIST", Access::kList)
      .value("SCAN", Access::kScan)
      .value("WRITE", Access::kWrite)
      .value("MOVE", Access::kMove);
  py::class_<ScratchCopy>(module, "ScratchCopy")
      .def(py::init<const std::string&>())
      .def("provide", provide)
      .def("import_folder",
           [](ScratchCopy& copy, const std::string& folder) {
             return py::bytes(copy.import_folder(folder).native());
           })
      .def("prepare_for_program", &ScratchCopy::prepare_for_program);
  module.def("write_compile_notes", [](Session& session, const std::string& folder) {
    write_compile_notes(session.compilation(), folder);
  });
}

}  // namespace floe::python
