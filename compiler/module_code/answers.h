#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/module_code/python_file.h"
#include "compiler/module_code/template_file.h"

namespace floe {

// These read the JSON that `parsers/` writes. The file has its path already.
void read_answer(const std::string& json, PythonFile& file);
void read_answer(const std::string& json, TemplateFile& file);
std::optional<std::vector<Mention>> read_mentions(const std::string& json, const PythonFile& file);

}  // namespace floe
