#include "compiler/check/template_trace.h"

#include <absl/strings/str_replace.h>

#include <algorithm>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace floe {
namespace {

using Kind = TemplateStep::Kind;
using Outcome = TemplateName::Outcome;

// Includes and macros can multiply. Past these, further ones are not followed.
constexpr size_t kMostSteps = 100'000;
constexpr size_t kMostDepth = 50;

struct Result {
  ValueType type{};
  std::optional<size_t> missing{};  // The name that left it undefined.
};
using Bindings = std::map<std::string_view, Result>;

// What a body sees.
struct Surroundings {
  const Scope* scope = nullptr;  // It hides the bindings, as it does in `std::template`.
  Bindings variables{};
  Bindings parameters{};
  bool has_other_variables = false;
  bool is_dead = false;
  bool is_cut_off = false;
};

class Tracer {
 public:
  Tracer(Types& types, ModuleCode& code) : types_(types), code_(code) {}

  void run(const TemplateFile& file, const std::vector<TemplateStep>& steps,
           const Surroundings& around) {
    const bool is_recursive = std::ranges::count(running_, &steps) != 0;
    if (is_recursive || running_.size() > kMostDepth || steps_ > kMostSteps) return;
    running_.push_back(&steps);
    steps_ += steps.size();
    Body body{file, around, {}};
    body.results.reserve(steps.size());
    for (const TemplateStep& step : steps) body.results.push_back(evaluate(step, body));
    running_.pop_back();
  }

  std::vector<TemplateName> take() && { return std::move(names_); }

 private:
  struct Body {
    const TemplateFile& file;
    const Surroundings& around;
    std::vector<Result> results;

    [[nodiscard]] Result at(std::optional<uint32_t> step) const {
      return step ? results[*step] : Result{};
    }
    [[nodiscard]] bool is_dead(const TemplateStep& step) const {
      return around.is_dead ||
             std::ranges::any_of(step.guards, [&](uint32_t i) { return !!results[i].missing; });
    }
  };

  Result evaluate(const TemplateStep& step, const Body& body) {
    const Result operand = body.at(step.operand);
    switch (step.kind) {
      case Kind::kVariable:
      case Kind::kGlobal:
        return read_variable(step, body);
      case Kind::kParameter: {
        const auto given = body.around.parameters.find(step.name.text);
        return given == body.around.parameters.end() ? Result{} : given->second;
      }
      case Kind::kAttribute:
        return read_attribute(step, body, operand);
      case Kind::kItem:
        return {operand.type.is(kind::kList | kind::kNull) ? operand.type.item() : ValueType{}};
      case Kind::kFilter:
        return apply_plugin(step, body);
      case Kind::kUse:
        if (operand.missing && !body.is_dead(step)) {
          names_[*operand.missing].is_needed = true;
        }
        break;
      case Kind::kInclude:
      case Kind::kExtend:
      case Kind::kImport:
        load(step, body);
        break;
      case Kind::kMacro:
        call_macro(step, body);
        break;
    }
    return {};
  }

  TemplateName& add(const TemplateStep& step, const Body& body) {
    return names_.emplace_back(TemplateName{.file = &body.file,
                                            .step = &step,
                                            .is_dead = body.is_dead(step),
                                            .is_cut_off = body.around.is_cut_off});
  }
  Result leave_missing() {
    names_.back().outcome = Outcome::kMissing;
    return {.missing = names_.size() - 1};
  }

  Result read_variable(const TemplateStep& step, const Body& body) {
    const std::string_view text = step.name.text;
    const Scope* scope = body.around.scope;
    TemplateName& name = add(step, body);
    if (const auto type = scope == nullptr ? std::nullopt : types_.type_of_name(*scope, text)) {
      name.outcome = Outcome::kFound;
      name.variable = find_in_blocks(*scope, text).variable;
      if (name.variable == nullptr && scope->entity != nullptr) {
        name.attribute = types_.member(ValueType::of(*scope->entity), text).attribute;
      }
      if (name.variable == nullptr && name.attribute == nullptr) {
        name.variable = find_at_top_level(*scope, text).variable;
      }
      return {*type};
    }
    if (const auto bound = body.around.variables.find(text); bound != body.around.variables.end()) {
      name.outcome = Outcome::kFound;
      return bound->second;
    }
    const bool may_exist = step.kind == Kind::kGlobal || body.around.has_other_variables ||
                           may_inherit(body.file, text);
    return may_exist ? Result{} : leave_missing();
  }

  // Whether a template that the file extends may set the variable.
  bool may_inherit(const TemplateFile& file, std::string_view name) {
    std::vector<std::string_view> ancestors(file.parents.begin(), file.parents.end());
    for (size_t i = 0; i < ancestors.size(); ++i) {
      const TemplateFile* parent = ancestors[i].empty() ? nullptr : find_template(ancestors[i]);
      if (i > kMostDepth || parent == nullptr || !parent->is_parsed ||
          std::ranges::count(parent->bound_names, name) != 0) {
        return true;
      }
      ancestors.insert(ancestors.end(), parent->parents.begin(), parent->parents.end());
    }
    return false;
  }

  Result read_attribute(const TemplateStep& step, const Body& body, const Result& operand) {
    const std::string_view text = step.name.text;
    const ValueType& owner = operand.type;
    TemplateName& name = add(step, body);
    name.owner = owner;
    if (operand.missing) return operand;
    if (!owner.may_be(kind::kInstance) || !owner.is(kind::kInstance | kind::kNull)) return {};
    name.attribute = types_.member(owner, text).attribute;
    if (name.attribute != nullptr || text == "self") {
      name.outcome = Outcome::kFound;
      return {types_.type_of_member(owner, text)};
    }
    // The proxy of an instance has private members of its own.
    return owner.entity == nullptr || text.starts_with('_') ? Result{} : leave_missing();
  }

  // Each plugin is a filter, with dots in its name.
  Result apply_plugin(const TemplateStep& step, const Body& body) {
    const std::string plugin = absl::StrReplaceAll(step.name.text, {{".", "::"}});
    const std::string_view space = qualifier(plugin);
    const std::string_view bare = without_qualifier(plugin);
    const bool is_read = std::ranges::binary_search(code_.read_plugins(space), bare);
    const auto signature = code_.signatures().find(plugin);
    TemplateName& name = add(step, body);
    if (signature != code_.signatures().end()) {
      name.outcome = Outcome::kFound;
      return {types_.type_of(signature->second.result, plugin)};
    }
    if (!is_read && !code_.may_make_plugin(space, bare)) name.outcome = Outcome::kMissing;
    return {};
  }

  // Unlike `std::template`, a template has no `./` for its module.
  const TemplateFile* find_template(std::string_view name) {
    const auto path = code_.locate("templates", name, "");
    return path && !path->empty() ? code_.template_at(*path) : nullptr;
  }

  void load(const TemplateStep& step, const Body& body) {
    TemplateName& name = add(step, body);
    if (step.name.text.empty()) return;
    const TemplateFile* file = name.loaded = find_template(step.name.text);
    name.outcome = file == nullptr ? Outcome::kMissing : Outcome::kFound;
    if (file == nullptr || step.kind == Kind::kImport) return;
    Surroundings inner = body.around;
    inner.is_dead = name.is_dead;
    inner.has_other_variables |= step.kind == Kind::kExtend;
    for (const auto& [local, value] : step.bindings) inner.variables[local] = body.at(value);
    run(*file, file->steps, inner);
  }

  void call_macro(const TemplateStep& step, const Body& body) {
    const TemplateFile* file = step.file.empty() ? &body.file : find_template(step.file);
    if (file == nullptr || !file->macros.contains(step.name.text)) return;
    const TemplateFile::Macro& macro = file->macros.at(step.name.text);
    Surroundings inner = body.around;
    if (step.with_context) {
      // It sees the variables as they were at the import.
      inner.variables.clear();
      inner.has_other_variables = true;
    } else if (!step.file.empty()) {
      inner = {.is_cut_off = true};
    }
    inner.is_dead = body.is_dead(step);
    inner.parameters.clear();
    for (size_t i = 0; i < step.bindings.size(); ++i) {
      const auto& [keyword, value] = step.bindings[i];
      if (keyword.empty() && i >= macro.parameters.size()) continue;
      inner.parameters[keyword.empty() ? macro.parameters[i] : keyword] = body.at(value);
    }
    run(*file, macro.steps, inner);
  }

  Types& types_;
  ModuleCode& code_;
  std::vector<TemplateName> names_;
  std::vector<const std::vector<TemplateStep>*> running_;
  size_t steps_ = 0;
};

// With any keyword besides the path, a template sees only those.
Surroundings surroundings_of(const TypedNode& call) {
  const auto& written = call.as<CallNode>();
  Surroundings around;
  for (size_t i = 0; i < written.keywords.size(); ++i) {
    if (written.keywords[i] == "path" && written.positional == 0) continue;
    around.variables[written.keywords[i]] = {call.operand(written.positional + i).type};
  }
  around.has_other_variables = call.operands.size() > written.positional + written.keywords.size();
  if (around.variables.empty() && !around.has_other_variables) around.scope = written.scope;
  return around;
}

}  // namespace

const TypedNode* path_argument(const TypedNode& call) {
  const auto& written = call.as<CallNode>();
  if (written.positional != 0) return &call.operand(0);
  const auto keyword = std::ranges::find(written.keywords, "path");
  return keyword == written.keywords.end() ? nullptr
                                           : &call.operand(keyword - written.keywords.begin());
}

std::vector<TemplateName> trace_template(Types& types, ModuleCode& code, const TypedNode& call,
                                         const TemplateFile& file) {
  Tracer tracer(types, code);
  tracer.run(file, file.steps, surroundings_of(call));
  return std::move(tracer).take();
}

}  // namespace floe
