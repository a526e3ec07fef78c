#include "compiler/lsp/analysis.h"

#include <absl/strings/str_replace.h>

#include <algorithm>
#include <iterator>

#include "compiler/check/fixes.h"
#include "compiler/diagnostics/masking.h"
#include "compiler/driver/compilation.h"
#include "compiler/lsp/paths.h"
#include "compiler/module_code/stand_in_host.h"
#include "compiler/std/std_host.h"

namespace floe::lsp {
namespace {

namespace fs = std::filesystem;

// `inside` is a path below a module's `model`, such as "/bgp/_init.cf".
std::string namespace_at(const std::string& module, std::string_view inside) {
  const std::string_view ending = inside.ends_with("/_init.cf") ? "/_init.cf" : ".cf";
  inside.remove_suffix(ending.size());
  return module + absl::StrReplaceAll(std::string(inside), {{"/", "::"}});
}

}  // namespace

// One pass of the front end, with the hosts that own its plugins.
struct Analysis::Run {
  explicit Run(CodeReader& reader) : stand_ins(reader, compilation) {}

  std::unique_ptr<PluginHost> std_host = make_std_host({});
  Compilation compilation;
  StandInHost stand_ins;
};

Analysis::Analysis(Target target, Environment& environment)
    : target_(std::move(target)), environment_(environment) {}

Analysis::~Analysis() = default;

void Analysis::note_edit(const std::string& path) {
  if (!is_model(path)) {
    state_ = State::kChanged;
  } else if (open_files_.contains(path)) {
    state_ = std::max(state_, State::kEdited);
  }
}

void Analysis::note_change_on_disk(const std::string& path) {
  // A buffer hides its file.
  if (!open_files_.contains(path)) state_ = State::kChanged;
}

void Analysis::update() {
  if (state_ == State::kCurrent) return;
  load(environment_.documents.files());
  state_ = State::kCurrent;
}

void Analysis::suppose(const Files& files) {
  state_ = State::kChanged;
  load(files);
}

ProjectRequest Analysis::request_for(const Files& files) {
  using enum Target::Kind;
  ProjectRequest request;
  request.tolerates_errors = true;
  request.disk_is_unchanged = state_ != State::kChanged;
  request.files = files;
  request.python_path = environment_.python_path;
  request.cancellation = environment_.cancellation;
  if (target_.kind == kText) {
    request.sources["__config__"] = files.read(buffer_path(target_.path)).value_or("");
    return request;
  }
  request.path = target_.path;
  request.main_file = target_.main_file;
  if (target_.kind == kModule && state_ == State::kChanged) {
    module_ = find_module_folder(target_.path);
  }
  request.module = module_;
  if (target_.kind != kLooseFile) environment_.watch(target_.path);
  request.on_module = [this](const Module& module) {
    environment_.reader.prepare_for(module);
    for (const fs::path& folder : {module.root, module.package}) {
      if (!folder.empty()) environment_.watch(folder);
    }
  };
  return request;
}

void Analysis::load(const Files& files) {
  revision_ = ++environment_.loads;
  uses_.reset();
  run_ = nullptr;  // The workspace updates its program in place only if no run holds it.
  // The checker is out of reach meanwhile, so that it does not outlast a cancelled run.
  std::unique_ptr<Checker> checker = std::move(checker_);
  if (state_ == State::kChanged) checker = nullptr;
  const uint64_t plans = workspace_.plans();

  run_ = std::make_unique<Run>(environment_.reader);
  CompilationOptions options;
  options.project = request_for(files);
  options.limits = environment_.limits;
  options.hosts = {run_->std_host.get(), &run_->stand_ins};
  options.runs_python = true;
  options.stops_after_plan = true;
  options.workspace = &workspace_;
  run_->compilation.run(options);

  checker_ = std::move(checker);
  const bool is_same_program = checker_ != nullptr && workspace_.plans() == plans;
  update_checker(is_same_program);
  uses_.emplace(checker_->types());
  if (!is_same_program) locate_files();
}

void Analysis::update_checker(bool is_same_program) {
  const FrontEnd front_end{project(), program(), run_->compilation.linkage(), code(),
                           diagnostics()};
  std::vector<const Namespace*> edited;
  checked_.resize(program().namespaces.size());
  for (const Namespace& space : program().namespaces) {
    if (checked_[space.number] == space.unit.file) continue;
    checked_[space.number] = space.unit.file;
    edited.push_back(&space);
  }
  if (is_same_program) return checker_->note_edit(edited, front_end);
  checker_ = nullptr;
  checker_ = std::make_unique<Checker>(front_end);
}

void Analysis::locate_files() {
  real_folders_.clear();
  model_folders_.clear();
  for (const Module& module : project().modules) {
    if (module.root.empty()) continue;
    model_folders_.emplace_back(real_folder(module.root / "model"), module.name);
  }
  open_files_.clear();
  for (const std::string& path : environment_.documents.paths()) {
    if (space_of(path) != nullptr) open_files_.insert(path);
  }
  // A module that is missing may appear in any of these.
  if (std::ranges::count(diagnostics(), Fault::kModuleNotFound, &Diagnostic::fault) != 0) {
    std::ranges::for_each(project().module_path, environment_.watch);
  }
}

const Namespace* Analysis::space_of(const std::string& path) const {
  const auto find = [&](std::string_view name) -> const Namespace* {
    const auto found = program().namespace_by_name.find(name);
    const bool is_there =
        found != program().namespace_by_name.end() && path_of(source_of(*found->second)) == path;
    return is_there ? found->second : nullptr;
  };
  for (const auto& [folder, module] : model_folders_) {
    const auto inside = path.ends_with(".cf") ? part_inside(folder, path) : std::nullopt;
    if (const Namespace* space = inside ? find(namespace_at(module, *inside)) : nullptr) {
      return space;
    }
  }
  return find("__config__");
}

const Namespace* Analysis::space_of(Span span) const {
  return span.is_located() ? space_of(path_of(file_of(span))) : nullptr;
}

std::string Analysis::path_of(const SourceFile& file) const {
  if (is_built_in(file)) return "";
  if (target_.kind == Target::Kind::kText && file.path == "main.cf") return target_.path;
  const fs::path path = project().root / file.path;
  const auto [folder, is_new] = real_folders_.try_emplace(path.parent_path());
  if (is_new) folder->second = real_folder(folder->first);
  return fs::path(folder->second) / path.filename();
}

std::vector<Finding> Analysis::findings(const Namespace& space) {
  return finish(checker_->check(space));
}

std::vector<Finding> Analysis::other_findings() {
  std::vector<Finding> all = checker_->check_manifests();
  for (const std::string_view name : {"__config__", "std", "std::testing"}) {
    const auto found = program().namespace_by_name.find(name);
    if (found == program().namespace_by_name.end() || !is_built_in(source_of(*found->second))) {
      continue;
    }
    std::ranges::move(checker_->check(*found->second), std::back_inserter(all));
  }
  return finish(std::move(all));
}

std::vector<Finding> Analysis::finish(std::vector<Finding> findings) const {
  std::erase_if(findings, [&](const Finding& finding) {
    return finding.lint && std::ranges::count(environment_.ignored_warnings, finding.name()) != 0;
  });
  if (findings.empty()) return findings;
  settle(findings, sources());
  std::vector<Diagnostic> shown;
  std::ranges::transform(findings, std::back_inserter(shown), &Finding::diagnostic);
  Secrets secrets;
  add_secret_literals(shown, sources(), secrets);
  for (Finding& finding : findings) mask_secrets(finding.diagnostic, secrets);
  return findings;
}

const Project& Analysis::project() const { return *run_->compilation.project(); }
const Program& Analysis::program() const { return run_->compilation.program(); }
const SourceMap& Analysis::sources() const { return run_->compilation.sources(); }
ModuleCode& Analysis::code() { return *run_->stand_ins.code(); }

const std::vector<Diagnostic>& Analysis::diagnostics() const {
  return run_->compilation.diagnostics().all();
}

}  // namespace floe::lsp
