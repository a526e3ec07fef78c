#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "compiler/types/signature.h"

namespace floe {

// A piece of one line of a CodeFile.
struct CodeName {
  std::string text;
  uint32_t line = 0;    // From 1.
  uint32_t column = 0;  // In bytes, from 0.
};

// A file of Python or of Jinja.
struct CodeFile {
  std::filesystem::path path;
  std::string bytes;
  // If not, nothing is known of it: there is no parser, or the parser has refused it.
  bool is_parsed = false;
  // With the message as its text. It is set only if a compile would refuse the file too.
  std::optional<CodeName> syntax_error;

  [[nodiscard]] FilePlace place_of(const CodeName& name) const {
    return {path, name.line, name.column};
  }
};

}  // namespace floe
