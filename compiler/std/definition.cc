#include "compiler/std/definition.h"

namespace floe::stdlib {
namespace {

using enum Accepts;

constexpr Traits kAsksServer = {.needs_scope = true, .gives_unknowns = true};

// These need Jinja, a server or Python's references.
constexpr auto kPythonPlugins = std::to_array<Definition>({
    {"create_environment_reference",
     nullptr,
     {{{"name", kString}}},
     "string",
     {.gives_reference = true}},
    {"create_fact_reference",
     nullptr,
     {{{"resource", kInstance}, {"fact_name", kString}}},
     "string",
     {.needs_scope = true, .gives_reference = true}},
    {"create_int_reference", nullptr, {{{"value"}}}, "int", {.gives_reference = true}},
    {"environment_name", nullptr, {}, "string", kAsksServer},
    {"environment_server", nullptr, {}, "string", kAsksServer},
    {"getfact",
     nullptr,
     {{{"resource"}, {"fact_name", kString}, {"default_value", kAny, kOptional}}},
     "any",
     kAsksServer},
    {"server_ca", nullptr, {}, "string"},
    {"server_port", nullptr, {}, "int"},
    {"server_ssl", nullptr, {}, "bool"},
    {"server_token",
     nullptr,
     {{{"client_types", kList, kOptional}}},
     "string",
     {.needs_scope = true}},
    {"template",
     nullptr,
     {{{"path", kString}}},
     "string",
     {.needs_scope = true, .takes_keywords = true, .gives_unknowns = true}},
});

}  // namespace

std::vector<const Definition*> all_definitions() {
  std::vector<const Definition*> all;
  for (const std::span<const Definition> group :
       {attribute_plugins(), basic_plugins(), collection_plugins(), format_plugins(), ip_plugins(),
        json_plugins(), string_plugins(), system_plugins(), validation_plugins(),
        std::span<const Definition>(kPythonPlugins)}) {
    for (const Definition& definition : group) all.push_back(&definition);
  }
  return all;
}

}  // namespace floe::stdlib
