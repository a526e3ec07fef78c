#pragma once

namespace floe {

// The text of the Python files in parsers/. The build writes their definitions.
extern const char* const kServe;
extern const char* const kPythonSource;
extern const char* const kJinjaSource;

}  // namespace floe
