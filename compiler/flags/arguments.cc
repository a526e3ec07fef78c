#include "compiler/flags/arguments.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <map>
#include <memory>
#include <sstream>

#include "compiler/check/finding.h"
#include "compiler/diagnostics/suggest.h"
#include "compiler/diagnostics/terminal.h"
#include "compiler/driver/stack.h"
#include "compiler/flags/common_flags.h"
#include "compiler/system/exit_status.h"
#include "compiler/system/output_file.h"

namespace floe {
namespace {

constexpr const char* kBeforeCommand = "Before the command";

// Gives the options that the command's flags fill in. If the line has the command, `finish`
// completes and checks them, and they become the call's.
template <typename Options>
Options& select_on_parse(CLI::App& command, Invocation& call,
                         std::function<void(Options&)> finish = {}) {
  const auto own = std::make_shared<Options>();
  command.callback([own, &call, finish = std::move(finish)] {
    if (finish) finish(*own);
    call.command = *own;
  });
  return *own;
}

void add_compile(CLI::App& app, Invocation& call) {
  RunOptions& options = call.options;
  CLI::App& command = *app.add_subcommand("compile", "Compile a project");
  auto& own = select_on_parse<CompileOptions>(command, call, [&](auto& /*own*/) {
    std::string& file = options.outputs.compile_data;
    if (command.count("--export-compile-data") == 0) {
      file.clear();
    } else if (file.empty()) {
      file = "compile_data.json";
    }
    refuse_shared_files(options.outputs);
  });
  add_compiling_flags(command, options);
  add_shuffle_flag(command, options.compilation);
  command.add_flag("--watch", own.watches, "Compile again each time that a file is saved");

  Outputs& outputs = options.outputs;
  command.option_defaults()->group("Output (a FILE of - is standard output)");
  add_output(command, "--dump", outputs.dump, "Write the model as JSON");
  add_measuring_flags(command, outputs);
  command.add_flag("--suggest-policy", outputs.suggest_policy,
                   "Print the relation_precedence_policy that avoids the restarts");
  command.add_flag("--export-compile-data")->description("Write the errors in inmanta-core's JSON");
  add_output(command, "--export-compile-data-file", outputs.compile_data,
             "Where to write them (default compile_data.json)");
  command.footer("Exit status: 1 for a fault in the model or project, 2 for a wrong call.");
}

void add_check(CLI::App& app, Invocation& call) {
  RunOptions& options = call.options;
  CLI::App& command = *app.add_subcommand("check", "Find mistakes without compiling");
  auto& own = select_on_parse<CheckOptions>(command, call);
  command
      .add_option(
          "PATH", own.paths,
          "Folders of projects or modules, or .cf files (default: the project or module that "
          "holds the current folder)")
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->option_text("...");
  add_main_file_flag(command, options);
  add_warnings_flag(command, options.settings);
  command.add_option("--ignore", own.ignored_warnings, "Leave out the warnings of this name")
      ->check(CLI::IsMember(std::vector<std::string>(kLintNames.begin(), kLintNames.end())))
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->allow_extra_args(false)
      ->delimiter(',')
      ->option_text("NAME");
  command.add_flag("--fix", own.fixes,
                   "Apply the fixes that are certain to the project's own files");
  add_format(command, own.format, {"text", "json", "github"},
             "For people (the default), for editors, or for GitHub Actions");
  add_nesting_flag(command, options.compilation.limits);
  command.footer(
      "Exit status: 1 for an error, or for a warning under --warnings error; 2 for a wrong call.");
}

void add_lsp(CLI::App& app, Invocation& call) {
  RunOptions& options = call.options;
  CLI::App& command = *app.add_subcommand("lsp", "Serve an editor, as a language server");
  select_on_parse<LspOptions>(command, call);
  command.add_flag("--stdio")->description("Has no effect: it knows no other channel");
  add_nesting_flag(command, options.compilation.limits);
  command.footer("Exit status: 0 after the request `shutdown`, 1 without it, 2 for a wrong call.");
}

void add_check_order(CLI::App& app, Invocation& call) {
  RunOptions& options = call.options;
  CLI::App& command = *app.add_subcommand(
      "check-order", "Show where a model's result depends on the order of evaluation");
  auto& own = select_on_parse<CheckOrderOptions>(command, call);
  add_compiling_flags(command, options);
  add_number(command, "--seeds", own.seeds, 1, kAny32,
             "Shuffled compiles to compare with the plain one");
  add_secrets_flag(command, options);
  command.footer(
      "Exit status: 1 if the result depends on the order or the model fails, 2 for a wrong call.");
}

void add_diff(CLI::App& app, Invocation& call) {
  RunOptions& options = call.options;
  CLI::App& command = *app.add_subcommand("diff", "Show what a change does to the model");
  auto& own = select_on_parse<DiffOptions>(command, call, [](DiffOptions& diff) {
    if (diff.operands.size() > 3) throw CLI::ValidationError("expected three arguments at most");
  });
  command
      .add_option("SIDES", own.operands,
                  "[OLD [NEW]] [PROJECT]. A side is a git revision, a project folder, a dump, or "
                  "the file of export -j. A...B is as in git (default: HEAD and the working tree)")
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->option_text("...");
  command.add_flag("--resources", own.has_resources,
                   "Compare the resources, not the instances (needs floe-inmanta)");
  command.add_flag("--variables", own.has_variables, "Compare the variables of the main file too");
  command.add_option("--only", own.patterns, "Only changes of this type, or with this in the name")
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->allow_extra_args(false)
      ->option_text("PATTERN");
  add_format(command, own.format, {"text", "markdown", "json"},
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
}

// `floe diff` starts it for a side that needs Python. No help lists it.
void add_diff_side(CLI::App& app, Invocation& call) {
  RunOptions& options = call.options;
  CLI::App& command = *app.add_subcommand("diff-side")->group(kHidden);
  auto& own = select_on_parse<DiffSideOptions>(command, call);
  add_compiling_flags(command, options);
  command.add_option("--scratch", own.scratch)->required();
}

void add_why(CLI::App& app, Invocation& call) {
  RunOptions& options = call.options;
  CLI::App& command = *app.add_subcommand("why", "Show where a value of the model comes from");
  auto& own = select_on_parse<WhyOptions>(
      command, call, [&](auto& /*own*/) { options.outputs.has_answer = true; });
  command
      .add_option("EXPRESSION", own.question,
                  R"(Such as 'Switch[name="leaf1"].mtu', or the id of a resource)")
      ->required()
      ->type_name("");
  add_compiling_flags(command, options);
  command.get_option("-X")->description("Show every error, and long trails and lists whole");
  add_format(command, own.format, {"text", "json"}, "How to write the answer (default: text)");
  add_secrets_flag(command, options);
  command.footer("Exit status: 1 if the model fails or has no such value, 2 for a wrong call.");
}

// inmanta-core parses all that is not floe's own, --help included.
void add_export(CLI::App& app, const std::vector<std::string>& arguments, Invocation& call) {
  RunOptions& options = call.options;
  CLI::App& command =
      *app.add_subcommand("export", "Export as inmanta export does (needs floe-inmanta)");
  auto& own = select_on_parse<ExportOptions>(command, call, [&](ExportOptions& parsed) {
    std::ranges::copy(command.remaining(), std::back_inserter(parsed.core_arguments));
  });
  command.allow_extras()->set_help_flag();
  add_flags_beside_core(command, options);
  command.preparse_callback([&](size_t remaining) {
    own.core_arguments.assign(arguments.begin(),
                              arguments.end() - static_cast<ptrdiff_t>(remaining));
    apply_flags_variable(options);
  });
}

void add_crosscheck(CLI::App& app, Invocation& call) {
  RunOptions& options = call.options;
  CLI::App& command =
      *app.add_subcommand("crosscheck", "Compare floe with inmanta-core (needs floe-inmanta)");
  select_on_parse<CrosscheckOptions>(command, call, [&](auto& /*own*/) {
    apply_flags_variable(options);  // What compiles within its limits must be read within them.
  });
  add_path(command, options, "A project folder (default: the one that holds the current folder)");
  add_project_flags(command, options);
  command.get_option("-v")->description("Show what the compilers print and log");
  command.get_option("-X")->description("Show every difference, not only the first 20");
  command.remove_option(command.get_option("--warnings"));
  add_secrets_flag(command, options);
  command.footer(
      "Exit status: 0 if both compile the project and agree, 1 if not, 2 for a wrong call.");
}

void add_daemon(CLI::App& app, Invocation& call) {
  RunOptions& options = call.options;
  CLI::App& command = *app.add_subcommand("daemon", "Keep a project warm (needs floe-inmanta)");
  auto& own = select_on_parse<DaemonOptions>(command, call);
  using enum DaemonOptions::Action;
  const std::map<std::string, DaemonOptions::Action> actions = {
      {"start", kStart}, {"status", kStatus}, {"stop", kStop}};
  command
      .add_option_function<std::string>(
          "ACTION", [&own, actions](const std::string& name) { own.action = actions.at(name); },
          "Start the project's daemon, say whether it runs, or stop it")
      ->required()
      ->check(CLI::IsMember(actions))
      ->option_text("{start,status,stop}");
  add_path(command, options, "A project folder (default: the one that holds the current folder)");
  add_number(command, "--idle-timeout", own.idle_seconds, 1, kAny32,
             "For start: seconds without a compile after which it ends");
  command.footer(
      "Exit status: 0 if it is as you asked, or for status if it runs; 1 if not; 2 for a wrong "
      "call.");
}

// inmanta takes these flags before its command. The help of each command lists those that it uses.
void add_flags_before_command(CLI::App& app, RunOptions& options) {
  app.option_defaults()->group(kBeforeCommand);
  add_project_flags(app, options);
  // These configure inmanta-core, which gets the whole line of `floe export`.
  const auto only_for_export = [&app](CLI::Option* flag) {
    flag->each([&app](const std::string& /*value*/) {
      if (!app.got_subcommand("export"))
        throw CLI::ValidationError("only `floe export` takes this flag");
    });
  };
  for (const char* names :
       {"-c,--config", "--config-dir", "--logging-config", "--log-file", "--log-file-level"}) {
    only_for_export(app.add_option(names));
  }
  only_for_export(app.add_flag("--timed-logs"));
  only_for_export(app.add_flag("--keep-logger-names"));
}

// CLI11 cannot name a hidden flag in an error, so these are hidden only once the help is due.
void hide_flags_before_command(CLI::App& app) {
  for (CLI::Option* flag : app.get_options()) {
    if (flag->get_group() == kBeforeCommand) flag->group(kHidden);
  }
}

void refuse_second_main_file(const CLI::App& app, const RunOptions& options) {
  if (options.compilation.project.path.extension() == ".cf" &&
      app.count("-f") + app.get_subcommands().front()->count("-f") > 0) {
    throw CLI::ValidationError("-f", "the main file is already named");
  }
}

// For the first word that the parser did not know. Empty if no command or flag is near.
std::string suggest_for_unknown_word(const CLI::App& app) {
  const CLI::App& command = app.get_subcommands().empty() ? app : *app.get_subcommands().front();
  const std::vector<std::string> unknown = app.remaining(/*recurse=*/true);
  if (unknown.empty()) return "";
  std::vector<std::string> names;
  for (const CLI::App* other : command.get_subcommands({})) {
    if (other->get_group() != kHidden) names.push_back(other->get_name());
  }
  for (const CLI::Option* flag : command.get_options()) {
    if (flag->get_group() == kHidden) continue;
    for (const std::string& name : flag->get_lnames()) names.push_back("--" + name);
  }
  return did_you_mean(unknown.front().substr(0, unknown.front().find('=')),
                      std::vector<std::string_view>(names.begin(), names.end()));
}

Reply refuse(const CLI::App& app, const CLI::ParseError& error,
             const std::string& suggestion = "") {
  const auto commands = app.get_subcommands();
  return {kExitWrongCall, fmt::format("error: {}\nhelp: {}run `floe {}--help`\n", error.what(),
                                      suggestion.empty() ? "" : suggestion + "\nhelp: ",
                                      commands.empty() ? "" : commands.front()->get_name() + " ")};
}

void describe(CLI::App& app, const std::vector<std::string>& arguments, Invocation& call) {
  app.get_formatter()->column_width(36);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.group("Commands");
  app.option_defaults()->take_last();
  app.require_subcommand(0, 1);
  app.set_help_flag("-h,--help", "Show this help");
  app.set_version_flag("--version", std::string("floe ") + kVersion, "Show the version");
  add_compile(app, call);
  add_check(app, call);
  add_lsp(app, call);
  add_diff(app, call);
  add_diff_side(app, call);
  add_why(app, call);
  add_check_order(app, call);
  add_export(app, arguments, call);
  add_crosscheck(app, call);
  add_daemon(app, call);
  add_flags_before_command(app, call.options);
  app.footer("Run `floe COMMAND --help` for the flags and the exit statuses of a command.");
}

}  // namespace

std::variant<Invocation, Reply> parse_arguments(const std::vector<std::string>& arguments) {
  Invocation call;
  CLI::App app("A fast compiler for the Inmanta language.", "floe");
  describe(app, arguments, call);
  try {
    app.parse(std::vector(arguments.rbegin(), arguments.rend()));
    if (app.get_subcommands().empty()) {
      hide_flags_before_command(app);
      return Reply{kExitWrongCall, app.help()};
    }
    refuse_second_main_file(app, call.options);
  } catch (const CLI::Success& request) {
    hide_flags_before_command(app);
    std::ostringstream text;
    app.exit(request, text, text);
    return Reply{kExitSuccess, text.str()};
  } catch (const CLI::ExtrasError& error) {
    return refuse(app, error, suggest_for_unknown_word(app));
  } catch (const CLI::ParseError& error) {
    return refuse(app, error);
  }
  return call;
}

int parse_and_run(const std::vector<std::string>& arguments,
                  const std::function<int(const Invocation&)>& run) {
  return report_errors([&] {
    std::variant<Invocation, Reply> parsed = parse_arguments(arguments);
    if (const auto* reply = std::get_if<Reply>(&parsed)) {
      (reply->status == kExitSuccess ? print_output : print_message)(reply->text);
      return reply->status;
    }
    auto& call = std::get<Invocation>(parsed);
    const auto run_on_stack = [&] {
      Limits& limits = call.options.compilation.limits;
      limits.nesting = reserve_stack(limits.nesting);
      return run(call);
    };
    return report_errors(run_on_stack,
                         call.as<DiffOptions>() != nullptr ? kExitNotCompared : kExitFault);
  });
}

std::variant<RunOptions, Reply> parse_flags_variable(const std::string& more) try {
  RunOptions options;
  apply_flags_variable(options, more);
  return options;
} catch (const CLI::ParseError& error) {
  return Reply{kExitWrongCall, error.what()};
}

}  // namespace floe
