#pragma once

#include <string>
#include <vector>

#include "compiler/module_code/python_file.h"

namespace floe {

class ModuleCode;

// What an export would read of an entity's instances, by its `@resource` class.
struct ResourceClass {
  struct Read {
    const PythonFile* file;
    CodeName name;
  };

  std::string entity;
  std::vector<Read> attributes;  // The fields and the id, own or inherited, that no code computes.
  Read agent;
};

// The resource classes that the file defines, but for any whose ancestry cannot all be read.
std::vector<ResourceClass> find_resource_classes(ModuleCode& code, const PythonFile& file);

}  // namespace floe
