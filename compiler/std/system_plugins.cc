// The plugins that look outside the model: at files, the environment and the clock.

#include <algorithm>
#include <array>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "compiler/std/formats/encodings.h"
#include "compiler/std/invocation.h"
#include "compiler/std/std_state.h"
#include "model/operations/cast.h"
#include "model/operations/text.h"
#include "model/operations/unicode.h"

namespace floe::stdlib {
namespace {

using enum Accepts;

constexpr int64_t kDefaultPasswordLength = 20;
constexpr uint64_t kStepsPerRandomLetter = 50;

std::filesystem::path locate(Invocation& in) {
  const std::filesystem::path path = in.state().files.locate(in.string(0), in.call().caller());
  const auto& redirect = in.state().options.redirect;
  return redirect && in.string(0).find("..") != std::string_view::npos ? redirect(path) : path;
}

Value source(Invocation& in) {
  const std::filesystem::path file = locate(in);
  std::error_code error;
  if (const uintmax_t size = std::filesystem::file_size(file, error); !error) {
    in.values().arena().require_room(size, 2);
  }
  return in.values().string(in.state().files.text(file));
}

// The exporter reads the file that this marker names.
Value file(Invocation& in) {
  const std::filesystem::path path = locate(in);
  require_file(path);
  return in.values().concatenate("imp-module-source:file://", path.lexically_normal().native());
}

Value list_files(Invocation& in) {
  std::vector<Value> names;
  for (const std::string& name : in.state().files.names(locate(in))) {
    names.push_back(in.values().string(name));
  }
  return in.values().list(names);
}

Value password(Invocation& in) {
  return in.values().string(in.state().passwords.find(in.string(0)));
}

Value generate_password(Invocation& in) {
  const int64_t length = in.has(1) ? std::max<int64_t>(in.integer(1), 0) : kDefaultPasswordLength;
  if (!in.state().passwords.has(in.string(0))) {
    in.values().charge(length * kStepsPerRandomLetter);
  }
  const std::string password = in.state().passwords.find_or_generate(in.string(0), length);
  // Python code can show it or read the file at any moment.
  if (in.state().options.python == StdOptions::Python::kRunning) {
    in.state().passwords.save();
  }
  return in.values().string(password);
}

Value timestamp(Invocation& in) {
  std::optional<int64_t>& time = in.state().timestamp;
  if (!time) {
    time = std::time(nullptr);
  }
  return Value::integer(*time);
}

// The places where inmanta-core may find the environment, if no `-e` names it.
bool has_configuration(const std::filesystem::path& working_folder) {
  const char* home = std::getenv("HOME");
  const std::array<std::filesystem::path, 4> places = {
      working_folder / ".inmanta", working_folder / ".inmanta.cfg",
      std::filesystem::path(home == nullptr ? "/" : home) / ".inmanta.cfg", "/etc/inmanta"};
  return std::ranges::any_of(places, [](const std::filesystem::path& place) {
    std::error_code ignored;
    return std::filesystem::exists(place, ignored);
  });
}

Value environment(Invocation& in) {
  // The variable overrules `-e` in inmanta-core too.
  const char* variable = std::getenv("INMANTA_CONFIG_ENVIRONMENT");
  const std::optional<std::string> id =
      variable != nullptr && is_utf8(variable) ? variable : in.state().options.environment;
  if (id) {
    const std::optional<std::string> uuid = canonical_uuid(*id);
    if (!uuid) {
      in.doubt();  // Python knows odder forms, and refuses the rest.
    }
    return in.values().string(uuid.value_or(*id));
  }
  if (has_configuration(in.state().working_folder)) {
    Invocation::require_python("inmanta-core's configuration files");
  }
  throw PluginError("no environment is set", "name it with `-e`");
}

Value get_env(Invocation& in) {
  const std::string name(in.string(0));
  const bool is_valid = name.find_first_of(std::string_view("=\0", 2)) == std::string::npos;
  if (const char* text = is_valid ? std::getenv(name.c_str()) : nullptr) {
    if (!is_utf8(text)) {
      throw PluginError("the environment variable " + describe(in[0]) + " is not UTF-8");
    }
    return in.values().string(text);
  }
  if (in.has(1) && !in[1].is(Value::Tag::kNull)) {
    return in[1];
  }
  in.doubt();  // Python's unknown also tells where it came from.
  in.call().warn(Fault::kRemark, "the environment variable " + describe(in[0]) +
                                     " is not set, so its value is unknown");
  return in.values().unknown();
}

Value get_env_int(Invocation& in) {
  return require_ok(cast(Type::Base::kInt, get_env(in), in.values()));
}

constexpr Traits kUsesProcess = {.is_pure = false, .yields_to_python = true};
constexpr Traits kUsesProject = {.needs_scope = true, .is_pure = false, .yields_to_python = true};

constexpr auto kPlugins = std::to_array<Definition>({
    {"environment", environment, {}, "string", kUsesProcess},
    {"file", file, {{{"path", kString}}}, "string", kUsesProject},
    {"generate_password",
     generate_password,
     {{{"pw_id", kString}, {"length", kInt, kOptional}}},
     "string",
     {.needs_scope = true, .has_effects = true, .is_pure = false}},
    {"get_env",
     get_env,
     {{{"name", kString}, {"default_value", kStringOrNull, kOptional}}},
     "string",
     {.is_pure = false, .yields_to_python = true, .gives_unknowns = true}},
    {"get_env_int",
     get_env_int,
     {{{"name", kString}, {"default_value", kIntOrNull, kOptional}}},
     "int",
     {.is_pure = false,
      .yields_to_python = true,
      .gives_unknowns = true,
      .replacement = "`int(std::get_env(...))`"}},
    {"list_files", list_files, {{{"path", kString}}}, "string[]", kUsesProject},
    {"password",
     password,
     {{{"pw_id", kString}}},
     "string",
     {.needs_scope = true, .is_pure = false}},
    {"source", source, {{{"path", kString}}}, "string", kUsesProject},
    {"timestamp", timestamp, {{{"dummy", kAny, kOptional}}}, "int", kUsesProcess},
});

}  // namespace

std::span<const Definition> system_plugins() { return kPlugins; }

}  // namespace floe::stdlib
