#include "compiler/check/checker.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <iterator>
#include <optional>
#include <string_view>
#include <utility>

#include "compiler/check/call_rules.h"
#include "compiler/check/comparison_rules.h"
#include "compiler/check/file_rules.h"
#include "compiler/check/fixes.h"
#include "compiler/check/ignore_comments.h"
#include "compiler/check/index_rules.h"
#include "compiler/check/inspection.h"
#include "compiler/check/instance_rules.h"
#include "compiler/check/name_rules.h"
#include "compiler/check/operator_rules.h"
#include "compiler/check/python_rules.h"
#include "compiler/check/statement_rules.h"
#include "compiler/check/text_rules.h"
#include "compiler/check/value_rules.h"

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

bool is_error(const Diagnostic* diagnostic) { return diagnostic->severity == Severity::kError; }
uint32_t offset_of(const Diagnostic* diagnostic) { return diagnostic->span.begin; }

bool has_syntax_error(const Namespace& space) {
  const ParsedFile& file = *space.unit.file;
  return !file.syntax.broken.empty() ||
         std::ranges::count(file.diagnostics, Severity::kError, &Diagnostic::severity) != 0;
}

bool is_own_module(const Module& module, const Project& project) {
  if (!project.checked_modules.empty()) return project.checked_modules.contains(module.name);
  const std::filesystem::path inside = module.root.lexically_relative(project.root);
  return module.name != "std" && module.root != module.package && !inside.empty() &&
         *inside.begin() != ".." && !project.files.is_present(module.root / ".git");
}

void check_node(Inspection& in, const TypedNode& node) {
  switch (node.op) {
    case Op::kConstant:
    case Op::kInterpolate:
      return check_has_f(in, node);
    case Op::kUndefined:
      return check_variable_exists(in, node);
    case Op::kInvalid:
      return check_expression_is_valid(in, node);
    case Op::kAttribute:
      return check_attribute_exists(in, node);
    case Op::kAssignAttribute:
    case Op::kExtend:
      check_attribute_exists(in, node);
      return check_assignment(in, node);
    case Op::kSubscript:
      return check_subscript(in, node);
    case Op::kChain:
      check_operands(in, node);
      return check_comparison(in, node);
    case Op::kNot:
    case Op::kAnd:
    case Op::kOr:
    case Op::kConditional:
    case Op::kIf:
    case Op::kSelect:
      return check_conditions(in, node);
    case Op::kFor:
    case Op::kComprehension:
      return check_iterable(in, node);
    case Op::kConstruct:
      check_arguments(in, node);
      check_owner_gives_key(in, node);
      // An implementation might set what is missing.
      if (check_is_implemented(in, node)) check_required_attributes(in, node);
      return;
    case Op::kRelationLookup:
      check_attribute_exists(in, node);
      return check_lookup(in, node);
    case Op::kLookup:
      return check_lookup(in, node);
    case Op::kCast:
      return check_cast(in, node);
    case Op::kCall:
      check_named_file(in, node);
      check_named_attribute(in, node);
      return check_call(in, node);
    case Op::kBlock:
      return check_effects(in, node);
    default:
      return;
  }
}

}  // namespace

Checker::Checker(const FrontEnd& front_end)
    : types_(front_end.program, front_end.linkage, front_end.code.signatures()) {
  take(front_end);
}

void Checker::note_edit(std::span<const Namespace* const> edited, const FrontEnd& front_end) {
  take(front_end);
  types_.note_edit(edited, front_end.linkage, front_end.code.signatures());
  for (const Namespace* space : edited) facts_.note_edit(*space);
  setters_.note_edit();
  literals_.note_edit();
}

void Checker::take(const FrontEnd& front_end) {
  project_ = &front_end.project;
  code_ = &front_end.code;
  diagnostics_.clear();
  for (const Diagnostic& diagnostic : front_end.diagnostics) diagnostics_.push_back(&diagnostic);
  std::ranges::stable_sort(diagnostics_, {}, offset_of);
  has_errors_ = std::ranges::any_of(diagnostics_, is_error);
  lacks_modules_ = std::ranges::any_of(diagnostics_, [](const Diagnostic* diagnostic) {
    return is_error(diagnostic) && diagnostic->fault <= Fault::kPluginsFolder;
  });
}

bool Checker::is_own(const Namespace& space) {
  if (space.number == 0) return project_->checked_modules.empty();
  const std::string_view name = module_name(space.name());
  const auto [entry, is_new] =
      is_own_module_.try_emplace(absl::string_view(name.data(), name.size()));
  if (const Module* module = is_new ? project_->module_of(name) : nullptr) {
    entry->second = is_own_module(*module, *project_);
  }
  return entry->second;
}

std::span<const Diagnostic* const> Checker::diagnostics_in(const SourceFile& file) const {
  return {std::ranges::lower_bound(diagnostics_, file.base, {}, offset_of),
          std::ranges::upper_bound(diagnostics_, file.base + file.text.size(), {}, offset_of)};
}

std::vector<Finding> Checker::run_rules(const Namespace& space, bool is_own) {
  Findings findings;
  Inspection in{*project_, *code_,    types_.program(), types_,      facts_,
                setters_,  literals_, findings,         has_errors_, lacks_modules_};
  check_defaults(in, space);
  if (is_own) check_resource_classes(in, space);
  // Only a file's own statements can fail every compile.
  if (!is_own && space.unit.syntax().statements.empty()) return std::move(findings).take();
  const TypedFile nodes = types_.file(space);
  steps_ += nodes.size();
  for (const TypedNode* node : nodes) {
    if (is_own || node->always_runs) check_node(in, *node);
  }
  if (is_own) {
    check_locals_for_attributes(in, nodes);
    check_implementations_are_used(in, space);
    check_text_is_ascii(*space.unit.file->source, findings);
  }
  return std::move(findings).take();
}

std::vector<Finding> Checker::check(const Namespace& space) {
  ++steps_;
  const ParsedFile& file = *space.unit.file;
  const bool own = is_own(space);
  Findings findings;
  std::vector<uint32_t> errors;  // Their offsets, in order.
  for (const Diagnostic* diagnostic : diagnostics_in(*file.source)) {
    if (is_error(diagnostic)) {
      errors.push_back(diagnostic->span.begin);
      add_fix(findings.error(*diagnostic), space, *project_);
    } else if (const std::optional<Lint> lint = lint_of(diagnostic->fault)) {
      add_fix(findings.warn(*lint, *diagnostic), space, *project_);
    }
  }
  const std::optional<IgnoreComments> comments =
      own ? std::make_optional<IgnoreComments>(file, findings) : std::nullopt;
  std::vector<Finding> all = std::move(findings).take();
  for (Finding& finding : run_rules(space, own)) {
    const Span span = finding.diagnostic.span;
    const auto error = std::ranges::lower_bound(errors, span.begin);
    const bool repeats_error = error != errors.end() && *error < span.end;
    if (!repeats_error && !file.is_broken_at(span)) all.push_back(std::move(finding));
  }
  std::erase_if(all, [&](const Finding& finding) {
    return finding.lint &&
           (!own || comments->turn_off(*finding.lint, finding.diagnostic.span.begin));
  });
  const bool is_broken = has_syntax_error(space);
  for (Finding& finding : all) {
    if (!finding.fix) continue;
    const Namespace& edited = finding.fix->elsewhere ? *finding.fix->elsewhere : space;
    // After a syntax error it is a guess where a string or a block ends.
    if (&edited == &space ? is_broken : has_syntax_error(edited)) finding.fix->is_certain = false;
    if (!is_own(edited)) finding.fix.reset();
  }
  std::ranges::stable_sort(all, {},
                           [](const Finding& finding) { return finding.diagnostic.span.begin; });
  return all;
}

std::vector<Finding> Checker::check_manifests() const {
  Findings findings;
  for (const Module& module : project_->modules) {
    if (!module.has_python || !is_own_module(module, *project_)) continue;
    check_annotations(*code_, module, types_, findings);
  }
  check_python_syntax(*code_, findings);
  if (!has_errors_) return std::move(findings).take();
  absl::flat_hash_set<const Diagnostic*> in_models;
  for (const Unit& unit : project_->units) {
    for (const Diagnostic* found : diagnostics_in(*unit.file->source)) in_models.insert(found);
  }
  for (const Diagnostic* diagnostic : diagnostics_) {
    // A program that outgrew its memory has no files to check.
    const bool is_told = in_models.contains(diagnostic) && !types_.program().namespaces.empty();
    if (is_error(diagnostic) && !is_told) findings.error(*diagnostic);
  }
  return std::move(findings).take();
}

std::vector<Finding> Checker::check_all() {
  std::vector<std::pair<std::string_view, std::vector<Finding>>> files;
  for (const Namespace& space : types_.program().namespaces) {
    std::vector<Finding> found = check(space);
    if (!found.empty()) files.emplace_back(space.unit.file->source->path, std::move(found));
  }
  std::ranges::stable_sort(files, {}, [](const auto& file) { return file.first; });
  std::vector<Finding> all = check_manifests();
  for (auto& [path, found] : files) std::ranges::move(found, std::back_inserter(all));
  return all;
}

}  // namespace floe
