#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/project/python_environment.h"
#include "compiler/system/descriptor.h"

namespace floe {

// A Python process that runs the code in `parsers/`. It starts when it is first needed, and again
// if a file has crashed it. Its interpreter is isolated: it reads no `PYTHON*` variable, no `.pth`
// file and nothing in the current folder.
class ParserProcess {
 public:
  enum class Language : bool { kPython, kJinja };

  explicit ParserProcess(const PythonEnvironment& environment);
  ParserProcess(const ParserProcess&) = delete;
  ParserProcess& operator=(const ParserProcess&) = delete;
  ~ParserProcess() { stop(); }

  // Does not wait. False if there is no parser for the language.
  bool start(Language language);
  // The JSON that a function of `parsers/` gives for the bytes. Empty if there is no answer.
  std::optional<std::string> call(Language language, std::string_view function,
                                  std::string_view bytes, std::string_view arguments = {});

  // Whether the interpreter is the one that a compile would run.
  [[nodiscard]] bool is_of_environment() const { return is_of_environment_; }

 private:
  bool spawn();
  void stop();
  bool send(std::string_view function, std::string_view bytes, std::string_view arguments);
  std::optional<std::string> receive();

  std::filesystem::path interpreter_;  // Empty if there is none that works.
  bool is_of_environment_;
  std::vector<std::string> jinja_folders_;
  pid_t process_ = -1;
  Descriptor socket_;
  std::vector<Language> languages_;  // The parsers that the process has been given.
  int failures_ = 0;                 // Since the last answer.
};

}  // namespace floe
