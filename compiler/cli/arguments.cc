#include "compiler/cli/arguments.h"

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <limits>
#include <map>
#include <set>
#include <sstream>

#include "compiler/check/finding.h"
#include "compiler/cli/exit_status.h"
#include "compiler/cli/stack.h"

namespace floe {
namespace {

constexpr const char* kExportGroup = "As in inmanta, before the command";
constexpr uint64_t kAny32 = std::numeric_limits<uint32_t>::max();
constexpr uint64_t kAny64 = std::numeric_limits<uint64_t>::max();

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
std::string fault_in_output_name(const std::string& name) {
  const std::filesystem::path file = std::filesystem::path(name).filename();
  if (name.empty() || (name.starts_with('-') && name != "-")) {
    return "expected the name of a file to write, not `" + name + "`";
  }
  if (file.extension() == ".cf" || file == "project.yml" || file == "module.yml") {
    return "`" + name + "` is the name of a source file, so floe will not write it";
  }
  return "";
}

void add_output(CLI::App& app, const std::string& flag, std::string& target,
                const std::string& description) {
  app.add_option(flag, target, description)->type_name("FILE")->check(fault_in_output_name);
}

void add_warnings_flag(CLI::App& app, HostSettings& settings) {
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
void add_message_flags(CLI::App& app, HostSettings& settings) {
  app.add_flag_function(
         "-v,--verbose", [&](int64_t count) { settings.verbosity += static_cast<int>(count); },
         "Tell of each restart; -vv adds a summary and plugins' logs")
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  app.add_flag("-X,--extended-errors", settings.extended_errors,
               "Show every error and warning, not only the first 20");
  add_warnings_flag(app, settings);
}

void add_main_file_flag(CLI::App& app, Options& options) {
  app.add_option_function<std::string>(
         "-f", [&](const std::string& path) { options.compilation.project.main_file = path; },
         "The main file, relative to the project (default main.cf)")
      ->type_name("FILE");
}

void add_project_flags(CLI::App& app, Options& options) {
  add_main_file_flag(app, options);
  app.add_option_function<std::string>(
         "-e", [&](const std::string& id) { options.settings.environment = id; },
         "The environment to compile for")
      ->type_name("ID");
  add_message_flags(app, options.settings);
}

void add_nesting_flag(CLI::App& app, Limits& limits) {
  add_number(app, "--max-nesting", limits.nesting, 1, kMostNesting,
             "Nested brackets, blocks, lists and dicts");
}

void add_limit_flags(CLI::App& app, CompilationOptions& compilation) {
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

void add_inmanta_flags(CLI::App& app, std::map<std::string, std::string>& server) {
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
  app.add_flag("--no-cache")->description("Ignored: floe keeps no cache");
  app.add_flag("--strict-deps-check,--no-strict-deps-check")->description("Ignored");
}

void add_path(CLI::App& app, Options& options, const std::string& description) {
  app.add_option_function<std::string>(
         "PATH", [&](const std::string& path) { options.compilation.project.path = path; },
         description)
      ->type_name("");
}

void add_compiling_flags(CLI::App& command, Options& options) {
  add_path(command, options,
           "A project folder or a .cf file (default: the project that holds the current folder)");
  add_project_flags(command, options);
  add_limit_flags(command, options.compilation);
  add_inmanta_flags(command, options.settings.server);
  command.option_defaults()->group("Options");
}

void refuse_shared_files(const Outputs& outputs) {
  std::set<std::filesystem::path> taken;
  for (const std::string& name :
       {outputs.dump, outputs.stats_json, outputs.trace, outputs.compile_data}) {
    const std::filesystem::path file = name == "-" ? "/dev/stdout" : name;
    if (!name.empty() && name != "/dev/null" && !taken.insert(file.lexically_normal()).second) {
      throw CLI::ValidationError("two outputs go to `" + name + "`");
    }
  }
}

void add_shuffle_flag(CLI::App& app, CompilationOptions& compilation) {
  add_number(app, "--shuffle", compilation.shuffle_seed, 0, kAny64,
             "Permute the order of statements and of ties")
      ->type_name("SEED");
}

void add_measuring_flags(CLI::App& app, Outputs& outputs) {
  app.add_flag("--stats", outputs.stats, "Show time by phase, peak memory and the counters");
  add_output(app, "--stats-json", outputs.stats_json, "Write the same as JSON");
  app.add_flag("--profile", outputs.profile,
               "Show time, instances and freezes by implementation, line and plugin");
  add_output(app, "--trace", outputs.trace, "Write a timeline that Perfetto opens");
}

// For a compile that inmanta-core's own command asks for.
void add_flags_beside_core(CLI::App& app, Options& options) {
  add_shuffle_flag(app, options.compilation);
  add_measuring_flags(app, options.outputs);
  add_limit_flags(app, options.compilation);
}

void apply_flags_variable(Options& options, const std::string& more = "") try {
  CLI::App app;
  app.set_help_flag();
  app.option_defaults()->take_last();
  add_flags_beside_core(app, options);
  const char* flags = std::getenv("FLOE_FLAGS");
  app.parse((flags == nullptr ? "" : flags) + (" " + more));
} catch (const CLI::ParseError& error) {
  throw CLI::ValidationError("FLOE_FLAGS", error.what());
}

void add_compile(CLI::App& app, Options& options) {
  CLI::App& command = *app.add_subcommand("compile", "Compile a project");
  add_compiling_flags(command, options);
  add_shuffle_flag(command, options.compilation);
  command.add_flag("--watch", options.watches, "Compile again each time that a file is saved");

  Outputs& outputs = options.outputs;
  command.option_defaults()->group("Output (a FILE of - is standard output)");
  add_output(command, "--dump", outputs.dump, "Write the model as JSON");
  add_measuring_flags(command, outputs);
  command.add_flag("--suggest-policy", outputs.suggest_policy,
                   "Print the relation_precedence_policy that avoids the restarts");
  const CLI::Option* exports = command.add_flag("--export-compile-data")
                                   ->description("Write the errors in inmanta-core's JSON");
  outputs.compile_data = "compile_data.json";
  add_output(command, "--export-compile-data-file", outputs.compile_data,
             "Where to write them (default compile_data.json)");

  command.callback([&outputs, exports] {
    if (exports->empty()) {
      outputs.compile_data.clear();
    }
    refuse_shared_files(outputs);
  });
}

void add_format(CLI::App& app, Options& options, const std::vector<std::string>& names,
                const std::string& description) {
  const auto store = [&options](const std::string& name) {
    const std::map<std::string, Format> formats = {{"text", Format::kText},
                                                   {"json", Format::kJson},
                                                   {"github", Format::kGithub},
                                                   {"markdown", Format::kMarkdown}};
    options.format = formats.at(name);
  };
  app.add_option_function<std::string>("--format", store, description)
      ->check(CLI::IsMember(names))
      ->option_text("{" + absl::StrJoin(names, ",") + "}");
}

void add_check(CLI::App& app, Options& options) {
  CLI::App& command = *app.add_subcommand("check", "Find mistakes without compiling");
  command
      .add_option(
          "PATH", options.paths,
          "Folders of projects or modules, or .cf files (default: the project or module that "
          "holds the current folder)")
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->option_text("...");
  add_main_file_flag(command, options);
  add_warnings_flag(command, options.settings);
  command.add_option("--ignore", options.ignored_warnings, "Leave out the warnings of this name")
      ->check(CLI::IsMember(std::vector<std::string>(kLintNames.begin(), kLintNames.end())))
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->allow_extra_args(false)
      ->delimiter(',')
      ->option_text("NAME");
  command.add_flag("--fix", options.fixes,
                   "Apply the fixes that are certain to the project's own files");
  add_format(command, options, {"text", "json", "github"},
             "For people (the default), for editors, or for GitHub Actions");
  add_nesting_flag(command, options.compilation.limits);
  command.footer(
      "Exit status: 1 for an error, or for a warning under --warnings error; 2 for a wrong call.");
  command.callback([&] { options.command = Command::kCheck; });
}

void add_secrets_flag(CLI::App& app, Options& options) {
  app.add_flag("--show-secrets", options.shows_secrets, "Do not mask passwords and other secrets");
}

void add_lsp(CLI::App& app, Options& options) {
  CLI::App& command = *app.add_subcommand("lsp", "Serve an editor, as a language server");
  command.add_flag("--stdio")->description("Has no effect: it knows no other channel");
  add_nesting_flag(command, options.compilation.limits);
  command.footer("Exit status: 0 after the request `shutdown`, 1 without it, 2 for a wrong call.");
  command.callback([&] { options.command = Command::kLsp; });
}

void add_check_order(CLI::App& app, Options& options) {
  CLI::App& command = *app.add_subcommand(
      "check-order", "Show where a model's result depends on the order of evaluation");
  add_compiling_flags(command, options);
  add_number(command, "--seeds", options.seeds, 1, kAny32,
             "Shuffled compiles to compare with the plain one");
  add_secrets_flag(command, options);
  command.callback([&] { options.command = Command::kCheckOrder; });
}

void add_diff(CLI::App& app, Options& options) {
  CLI::App& command = *app.add_subcommand("diff", "Show what a change does to the model");
  DiffOptions& diff = options.diff;
  command
      .add_option("SIDES", diff.operands,
                  "[OLD [NEW]] [PROJECT]. A side is a git revision, a project folder, a dump, or "
                  "the file of export -j. A...B is as in git (default: HEAD and the working tree)")
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->option_text("...");
  command.add_flag("--resources", diff.has_resources,
                   "Compare the resources, not the instances (needs floe-inmanta)");
  command.add_flag("--variables", diff.has_variables, "Compare the variables of the main file too");
  command
      .add_option("--only", diff.patterns, "Only changes of this type, or with this in the name")
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->allow_extra_args(false)
      ->option_text("PATTERN");
  add_format(command, options, {"text", "markdown", "json"},
             "For people (the default), for a pull request, or for programs");
  add_secrets_flag(command, options);
  add_project_flags(command, options);
  command.get_option("-v")->description("Show what the compiles print");
  command.get_option("-X")->description("List each instance that changes, and show every error");
  command.remove_option(command.get_option("--warnings"));
  add_limit_flags(command, options.compilation);
  command.footer(
      "Plugins run in a scratch copy, and nothing is exported.\n"
      "Exit status: 0 if the sides are the same, 1 if they differ, 2 if nothing could be "
      "compared.");
  command.callback([&] {
    if (diff.operands.size() > 3) throw CLI::ValidationError("expected three arguments at most");
    options.command = Command::kDiff;
  });
}

// `floe diff` starts it for a side that needs Python. No help lists it.
void add_diff_side(CLI::App& app, Options& options) {
  CLI::App& command = *app.add_subcommand("diff-side")->group("");
  add_compiling_flags(command, options);
  command.add_option("--scratch", options.scratch)->required();
  command.callback([&] { options.command = Command::kDiffSide; });
}

void add_why(CLI::App& app, Options& options) {
  CLI::App& command = *app.add_subcommand("why", "Show where a value of the model comes from");
  command
      .add_option("EXPRESSION", options.question,
                  R"(Such as 'Switch[name="leaf1"].mtu', or the id of a resource)")
      ->required()
      ->type_name("");
  add_compiling_flags(command, options);
  command.get_option("-X")->description("Show every error, and long trails and lists whole");
  add_format(command, options, {"text", "json"}, "How to write the answer (default: text)");
  add_secrets_flag(command, options);
  command.callback([&] { options.command = Command::kWhy; });
}

// inmanta-core parses all that is not floe's own, --help included.
void add_export(CLI::App& app, const std::vector<std::string>& arguments, Options& options) {
  CLI::App& command =
      *app.add_subcommand("export", "Export as inmanta export does (needs floe-inmanta)");
  command.allow_extras()->set_help_flag();
  add_flags_beside_core(command, options);
  command.preparse_callback([&](size_t remaining) {
    options.core_arguments.assign(arguments.begin(),
                                  arguments.end() - static_cast<ptrdiff_t>(remaining));
    apply_flags_variable(options);
  });
  command.callback([&] {
    options.command = Command::kExport;
    std::ranges::copy(command.remaining(), std::back_inserter(options.core_arguments));
  });
}

void add_crosscheck(CLI::App& app, Options& options) {
  CLI::App& command =
      *app.add_subcommand("crosscheck", "Compare floe with inmanta-core (needs floe-inmanta)");
  add_path(command, options, "A project folder (default: the one that holds the current folder)");
  add_project_flags(command, options);
  command.get_option("-v")->description("Show what the compilers print and log");
  command.get_option("-X")->description("Show every difference, not only the first 20");
  command.remove_option(command.get_option("--warnings"));
  add_secrets_flag(command, options);
  command.footer(
      "Exit status: 0 if both compile the project and agree, 1 if not, 2 for a wrong call.");
  command.callback([&] {
    options.command = Command::kCrosscheck;
    apply_flags_variable(options);  // What compiles within its limits must be read within them.
  });
}

void add_daemon(CLI::App& app, Options& options) {
  CLI::App& command = *app.add_subcommand("daemon", "Keep a project warm (needs floe-inmanta)");
  const std::map<std::string, Command> actions = {{"start", Command::kStartDaemon},
                                                  {"status", Command::kShowDaemon},
                                                  {"stop", Command::kStopDaemon}};
  command
      .add_option_function<std::string>(
          "ACTION",
          [&options, actions](const std::string& name) { options.command = actions.at(name); },
          "Start the project's daemon, say whether it runs, or stop it")
      ->required()
      ->check(CLI::IsMember(actions))
      ->option_text("{start,status,stop}");
  add_path(command, options, "A project folder (default: the one that holds the current folder)");
  add_number(command, "--idle-timeout", options.idle_seconds, 1, kAny32,
             "For start: seconds without a compile after which it ends");
  command.footer(
      "Exit status: 0 if it is as you asked, or for status if it runs; 1 if not; 2 for a wrong "
      "call.");
}

// They configure inmanta-core, which gets the whole line.
void add_flags_before_export(CLI::App& app) {
  app.option_defaults()->group(kExportGroup);
  const auto add = [&](const char* names, const char* type, const std::string& description) {
    app.add_option(names)->description("For export: " + description)->type_name(type);
  };
  add("-c,--config", "FILE", "inmanta-core's configuration");
  add("--config-dir", "FOLDER", "a folder of configuration files");
  add("--logging-config", "FILE", "the logging configuration");
  add("--log-file", "FILE", "where to log");
  add("--log-file-level", "LEVEL", "how much to write to the log file");
  app.add_flag("--timed-logs")->description("For export: log the time");
  app.add_flag("--keep-logger-names")->description("For export: log the logger's name");
}

// Refuses flags that the command would ignore.
void refuse_idle_flags(const CLI::App& app, const Options& options) {
  const CLI::App& command = *app.get_subcommands().front();
  for (const CLI::Option* flag : app.parse_order()) {
    if (flag->get_group() == kExportGroup && command.get_name() != "export") {
      throw CLI::ValidationError(flag->get_name(), "only `floe export` takes this flag");
    }
  }
  if (options.compilation.project.path.extension() == ".cf" &&
      app.count("-f") + command.count("-f") > 0) {
    throw CLI::ValidationError("-f", "the main file is already named");
  }
}

void describe(CLI::App& app, const std::vector<std::string>& arguments, Options& options) {
  app.get_formatter()->column_width(36);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.group("Commands");
  app.option_defaults()->take_last();
  app.require_subcommand(0, 1);
  app.set_help_flag("-h,--help", "Show this help");
  app.set_version_flag("--version", std::string("floe ") + kVersion, "Show the version");
  add_project_flags(app, options);
  add_compile(app, options);
  add_check(app, options);
  add_lsp(app, options);
  add_diff(app, options);
  add_diff_side(app, options);
  add_why(app, options);
  add_check_order(app, options);
  add_export(app, arguments, options);
  add_crosscheck(app, options);
  add_daemon(app, options);
  add_flags_before_export(app);
  app.footer(
      "Run `floe COMMAND --help` for the flags of a command.\n"
      "Exit status: 0 on success, 1 for a fault in the model or project, 2 for a wrong call.");
}

}  // namespace

std::variant<Options, Reply> parse_arguments(const std::vector<std::string>& arguments) {
  Options options;
  CLI::App app("A fast compiler for the Inmanta language.", "floe");
  describe(app, arguments, options);
  try {
    app.parse(std::vector(arguments.rbegin(), arguments.rend()));
    if (app.get_subcommands().empty()) {
      return Reply{kExitWrongCall, app.help()};
    }
    refuse_idle_flags(app, options);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text, text);
    return Reply{kExitSuccess, text.str()};
  } catch (const CLI::ParseError& error) {
    const auto commands = app.get_subcommands();
    const std::string command = commands.empty() ? "" : commands.front()->get_name() + " ";
    return Reply{kExitWrongCall, std::string("error: ") + error.what() + "\nhelp: run `floe " +
                                     command + "--help`\n"};
  }
  return options;
}

std::variant<Options, Reply> parse_flags_variable(const std::string& more) try {
  Options options;
  apply_flags_variable(options, more);
  return options;
} catch (const CLI::ParseError& error) {
  return Reply{kExitWrongCall, error.what()};
}

std::vector<std::string> limit_flags(const CompilationOptions& options) {
  const Limits& limits = options.limits;
  std::vector<std::string> flags = {fmt::format("--max-memory={}", limits.memory_mib),
                                    fmt::format("--max-steps={}", limits.steps),
                                    fmt::format("--max-depth={}", limits.depth),
                                    fmt::format("--max-nesting={}", limits.nesting),
                                    fmt::format("--max-integer-bits={}", limits.integer_bits),
                                    fmt::format("--max-regex-steps={}", limits.regex_steps)};
  if (options.repeats_effects) {
    flags.push_back(fmt::format("--max-restarts={}", options.max_restarts));
  }
  return flags;
}

}  // namespace floe
