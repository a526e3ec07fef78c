#include "compiler/check/check.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <ranges>
#include <string_view>
#include <tuple>

#include "compiler/check/ignore_comments.h"
#include "compiler/check/inspector.h"
#include "compiler/check/text_rules.h"
#include "compiler/check/unused.h"
#include "compiler/plan/program.h"
#include "compiler/project/file_reader.h"

namespace floe {
namespace {

std::optional<Lint> lint_of(Fault fault) {
  switch (fault) {
      // clang-format off
    case Fault::kShadowing:        return Lint::kShadowing;
    case Fault::kHiddenTypedef:    return Lint::kHiddenTypedef;
    case Fault::kUnknownEscape:    return Lint::kUnknownEscape;
    case Fault::kNumberType:       return Lint::kNumberType;
    case Fault::kDeprecatedModule: return Lint::kDeprecatedModule;
    case Fault::kRemark:           return Lint::kModuleLayout;
    default:                       return std::nullopt;
      // clang-format on
  }
}

// Not one that was installed or cloned into the project.
bool is_own(const Module& module, const Project& project) {
  if (!project.checked_modules.empty()) return project.checked_modules.contains(module.name);
  const std::filesystem::path inside = module.root.lexically_relative(project.root);
  return module.name != "std" && module.root != module.package && !inside.empty() &&
         *inside.begin() != ".." && !is_present(module.root / ".git");
}

// By unit.
std::vector<bool> find_own_units(const Project& project) {
  absl::flat_hash_map<std::string_view, bool> is_own_module;
  for (const Module& module : project.modules) is_own_module[module.name] = is_own(module, project);
  is_own_module[project.units.front().name] = project.checked_modules.empty();
  std::vector<bool> own;
  own.reserve(project.units.size());
  for (const Unit& unit : project.units) own.push_back(is_own_module[module_name(unit.name)]);
  return own;
}

void inspect(const Program& program, const Project& project, const std::vector<bool>& own,
             Findings& findings) {
  Inspector inspector(program, findings);
  // Modules come before the main file, which may read their variables.
  for (const Body* file : std::views::reverse(program.files)) inspector.inspect(*file);
  for (const Body& body : program.bodies) {
    if (body.entity == nullptr) continue;
    const Node& root = *body.root;
    const Scope* scope =
        root.op == Op::kSelect ? root.as<SelectNode>().scope : root.as<BlockNode>().scope;
    if (own[scope->space->number]) inspector.inspect(body);
  }
  for (const Attribute& attribute : program.schema.attributes) inspector.inspect_default(attribute);
  for (const Namespace& space : program.namespaces) {
    if (own[space.number]) find_garbled_text(*space.unit.file->source, findings);
  }
  find_unused_implementations(program, project, own, findings);
}

}  // namespace

std::vector<Finding> check(const Compilation& compilation) {
  Findings findings;
  for (const Diagnostic& diagnostic : compilation.diagnostics().all()) {
    if (diagnostic.severity == Severity::kError) {
      findings.error(diagnostic);
    } else if (const std::optional<Lint> lint = lint_of(diagnostic.fault)) {
      findings.warn(*lint, diagnostic);
    }
  }
  absl::flat_hash_set<const SourceFile*> own_files;
  if (const Project* project = compilation.project()) {
    const std::vector<bool> own = find_own_units(*project);
    for (size_t i = 0; i < own.size(); ++i) {
      if (own[i]) own_files.insert(project->units[i].file->source.get());
    }
    if (!compilation.diagnostics().has_errors()) {
      inspect(compilation.program(), *project, own, findings);
    }
  }

  const SourceMap& sources = compilation.sources();
  std::vector<Finding> all = std::move(findings).take();
  IgnoreComments comments;
  std::erase_if(all, [&](const Finding& finding) {
    if (!finding.lint) return false;
    if (!finding.diagnostic.span.is_located()) return true;
    const uint32_t offset = finding.diagnostic.span.begin;
    const SourceFile* file = sources.position(offset).file;
    return !own_files.contains(file) || comments.turn_off(finding.name(), *file, offset);
  });
  std::ranges::stable_sort(all, {}, [&](const Finding& finding) {
    const Span span = finding.diagnostic.span;
    const std::string_view file =
        span.is_located() ? sources.position(span.begin).file->path : std::string_view();
    return std::tuple(file, span.begin);
  });
  return all;
}

}  // namespace floe
