#pragma once

#include <string>
#include <string_view>

#include "python/extension/export/core_classes.h"

namespace floe::python {

// Makes the ids of references and mutators: `uuid3(NAMESPACE_OID, md5(content).digest())`.
class ContentIds {
 public:
  explicit ContentIds(const CoreClasses& core) : core_(core) {}

  [[nodiscard]] py::object id_of(std::string_view content) const;

 private:
  const CoreClasses& core_;
  py::module_ module_ = py::module_::import("uuid");
  std::string namespace_ = py::bytes(module_.attr("NAMESPACE_OID").attr("bytes"));
  py::object safety_ = module_.attr("SafeUUID").attr("unknown");
};

// As `str(uuid)`.
std::string uuid_text(py::handle uuid);

}  // namespace floe::python
