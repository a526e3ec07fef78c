#pragma once

// The flags that several commands take. Only arguments.cc includes this, as CLI11 is slow to
// compile.

#include <absl/strings/str_join.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <filesystem>
#include <limits>
#include <map>
#include <set>

#include "compiler/driver/run_options.h"
#include "compiler/driver/stack.h"
#include "compiler/system/variables.h"

namespace floe {

inline constexpr const char* kHidden = "";  // CLI11 leaves this group out of the help.
inline constexpr uint64_t kAny32 = std::numeric_limits<uint32_t>::max();
inline constexpr uint64_t kAny64 = std::numeric_limits<uint64_t>::max();

// CLI11 on its own would read 010 as octal, and -1 as a huge number.
template <typename Target>
CLI::Option* add_number(CLI::App& app, const std::string& flag, Target& target, uint64_t least,
                        uint64_t most, const std::string& description) {
  const auto store = [=, &target](const std::string& text) {
    uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size() || number < least ||
        number > most) {
      throw CLI::ValidationError(flag, "expected a whole number from " + std::to_string(least) +
                                           " to " + std::to_string(most) + ", not `" + text + "`");
    }
    target = number;
  };
  std::string shown_default;
  if constexpr (std::is_integral_v<Target>) {
    shown_default = " (default " + std::to_string(target) + ")";
  }
  return app.add_option_function<std::string>(flag, store, description + shown_default)
      ->type_name("N");
}

// Someone who takes the flag for a switch must not lose the file that they meant to compile.
inline std::string fault_in_output_name(const std::string& name) {
  const std::filesystem::path file = std::filesystem::path(name).filename();
  if (name.empty() || (name.starts_with('-') && name != "-")) {
    return "expected the name of a file to write, not `" + name + "`";
  }
  if (file.extension() == ".cf" || file == "project.yml" || file == "module.yml") {
    return "`" + name + "` is the name of a source file, so floe will not write it";
  }
  return "";
}

inline void add_output(CLI::App& app, const std::string& flag, std::string& target,
                       const std::string& description) {
  app.add_option(flag, target, description)->type_name("FILE")->check(fault_in_output_name);
}

inline void add_warnings_flag(CLI::App& app, HostSettings& settings) {
  const auto store_warnings = [&](const std::string& name) {
    settings.warnings = name == "warn"     ? Warnings::kWarn
                        : name == "ignore" ? Warnings::kIgnore
                                           : Warnings::kError;
  };
  app.add_option_function<std::string>("--warnings", store_warnings,
                                       "Show warnings (the default), hide them, or fail on them")
      ->check(CLI::IsMember({"warn", "ignore", "error"}))
      ->option_text("{warn,ignore,error}");
}

// These may come before the command too.
inline void add_message_flags(CLI::App& app, HostSettings& settings) {
  app.add_flag_function(
         "-v,--verbose", [&](int64_t count) { settings.verbosity += static_cast<int>(count); },
         "Tell of each restart; -vv adds a summary and plugins' logs")
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  app.add_flag("-X,--extended-errors", settings.extended_errors,
               "Show every error and warning, not only the first 20");
  add_warnings_flag(app, settings);
}

inline void add_main_file_flag(CLI::App& app, RunOptions& options) {
  app.add_option_function<std::string>(
         "-f", [&](const std::string& path) { options.compilation.project.main_file = path; },
         "The main file, relative to the project (default main.cf)")
      ->type_name("FILE");
}

inline void add_project_flags(CLI::App& app, RunOptions& options) {
  add_main_file_flag(app, options);
  app.add_option_function<std::string>(
         "-e", [&](const std::string& id) { options.settings.environment = id; },
         "The environment to compile for")
      ->type_name("ID");
  add_message_flags(app, options.settings);
}

inline void add_nesting_flag(CLI::App& app, Limits& limits) {
  add_number(app, "--max-nesting", limits.nesting, 1, kMostNesting,
             "Nested brackets, blocks, lists and dicts");
}

inline void add_limit_flags(CLI::App& app, CompilationOptions& compilation) {
  add_number(app, "--max-restarts", compilation.max_restarts, 0, kAny32,
             "Restarts to learn a freeze order, even if plugins then repeat their effects")
      ->each([&compilation](const std::string& /*text*/) { compilation.repeats_effects = true; });
  Limits& limits = compilation.limits;
  app.option_defaults()->group("Limits");
  add_number(app, "--max-memory", limits.memory_mib, 1, kAny32, "MiB for the model's data");
  add_number(app, "--max-steps", limits.steps, 1, kAny64 / 2, "Statements run and items visited");
  add_number(app, "--max-depth", limits.depth, 1, kAny32,
             "Instances made by one another's implementations");
  add_nesting_flag(app, limits);
  add_number(app, "--max-integer-bits", limits.integer_bits, 64, kAny32, "Bits in one integer");
  add_number(app, "--max-regex-steps", limits.regex_steps, 1, kAny32,
             "Backtracking in one regular expression match");
}

inline void add_inmanta_flags(CLI::App& app, std::map<std::string, std::string>& server) {
  app.option_defaults()->group("As in inmanta compile");
  const auto add = [&](const char* name, const char* type, const char* description) {
    app.add_option_function<std::string>(
           std::string("--") + name,
           [&server, name](const std::string& text) { server[name] = text; }, description)
        ->type_name(type);
  };
  add("server_address", "HOST", "The orchestrator that Python plugins ask");
  add("server_port", "PORT", "Its port");
  add("username", "NAME", "The user to log in as");
  add("password", "TEXT", "That user's password");
  app.add_flag_callback("--ssl", [&] { server["ssl"] = "true"; }, "Connect with TLS");
  add("ssl-ca-cert", "FILE", "The certificate authority to trust");
  // These have no effect, but scripts that were written for inmanta pass them.
  app.add_flag("--no-cache")->group(kHidden);
  app.add_flag("--strict-deps-check,--no-strict-deps-check")->group(kHidden);
}

inline void add_path(CLI::App& app, RunOptions& options, const std::string& description) {
  app.add_option_function<std::string>(
         "PATH", [&](const std::string& path) { options.compilation.project.path = path; },
         description)
      ->type_name("");
}

inline void add_compiling_flags(CLI::App& command, RunOptions& options) {
  add_path(command, options,
           "A project folder or a .cf file (default: the project that holds the current folder)");
  add_project_flags(command, options);
  add_limit_flags(command, options.compilation);
  add_inmanta_flags(command, options.settings.server);
  command.option_defaults()->group("Options");
}

inline void refuse_shared_files(const Outputs& outputs) {
  std::set<std::filesystem::path> taken;
  for (const std::string& name :
       {outputs.dump, outputs.stats_json, outputs.trace, outputs.compile_data}) {
    const std::filesystem::path file = name == "-" ? "/dev/stdout" : name;
    if (!name.empty() && name != "/dev/null" && !taken.insert(file.lexically_normal()).second) {
      throw CLI::ValidationError("two outputs go to `" + name + "`");
    }
  }
}

inline void add_shuffle_flag(CLI::App& app, CompilationOptions& compilation) {
  add_number(app, "--shuffle", compilation.shuffle_seed, 0, kAny64,
             "Permute the order of statements and of ties")
      ->type_name("SEED");
}

inline void add_measuring_flags(CLI::App& app, Outputs& outputs) {
  app.add_flag("--stats", outputs.stats, "Show time by phase, peak memory and the counters");
  add_output(app, "--stats-json", outputs.stats_json, "Write the same as JSON");
  app.add_flag("--profile", outputs.profile,
               "Show time, instances and freezes by implementation, line and plugin");
  add_output(app, "--trace", outputs.trace, "Write a timeline that Perfetto opens");
}

// For a compile that inmanta-core's own command asks for.
inline void add_flags_beside_core(CLI::App& app, RunOptions& options) {
  add_shuffle_flag(app, options.compilation);
  add_measuring_flags(app, options.outputs);
  add_limit_flags(app, options.compilation);
}

inline void apply_flags_variable(RunOptions& options, const std::string& more = "") try {
  CLI::App app;
  app.set_help_flag();
  app.option_defaults()->take_last();
  add_flags_beside_core(app, options);
  app.parse(environment_variable("FLOE_FLAGS") + " " + more);
} catch (const CLI::ParseError& error) {
  throw CLI::ValidationError("FLOE_FLAGS", error.what());
}

inline void add_secrets_flag(CLI::App& app, RunOptions& options) {
  app.add_flag("--show-secrets", options.shows_secrets, "Do not mask passwords and other secrets");
}

inline void add_format(CLI::App& app, Format& format, const std::vector<std::string>& names,
                       const std::string& description) {
  const auto store = [&format](const std::string& name) {
    const std::map<std::string, Format> formats = {{"text", Format::kText},
                                                   {"json", Format::kJson},
                                                   {"github", Format::kGithub},
                                                   {"markdown", Format::kMarkdown}};
    format = formats.at(name);
  };
  app.add_option_function<std::string>("--format", store, description)
      ->check(CLI::IsMember(names))
      ->option_text("{" + absl::StrJoin(names, ",") + "}");
}

}  // namespace floe
