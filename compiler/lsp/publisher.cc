#include "compiler/lsp/publisher.h"

#include <algorithm>
#include <utility>

namespace floe::lsp {
namespace {

namespace fs = std::filesystem;

// A project of this many files is checked whole after each key.
constexpr size_t kLeastLikely = 256;

// Where a finding shows that is in no file.
std::string anchor_of(const Target& target) {
  if (target.kind == Target::Kind::kModule) return fs::path(target.path) / "model/_init.cf";
  if (target.kind >= Target::Kind::kLooseFile) return target.path;
  return fs::path(target.path) / kProjectFile;
}

}  // namespace

Json diagnostic_json(const Finding& finding, const Locator& locator, const Client& client) {
  const Diagnostic& diagnostic = finding.diagnostic;
  std::string message = diagnostic.message;
  if (!diagnostic.label.empty()) message += "\n" + diagnostic.label;
  std::vector<Json> related;
  for (const Note& note : diagnostic.notes) {
    if (!note.span.is_located()) message += "\nnote: " + note.message;
    if (const Json place = locator.location(note.span); !place.is_null()) {
      related.push_back(Json::object({{"location", place}, {"message", note.message}}));
    }
  }
  if (!diagnostic.help.empty()) message += "\nhelp: " + diagnostic.help;
  const bool has_place = !locator.location(diagnostic.span).is_null();
  Json json =
      Json::object({{"range", has_place ? locator.range(diagnostic.span) : range_json({}, {})},
                    {"severity", diagnostic.severity == Severity::kError ? 1 : 2},
                    {"source", "floe"},
                    {"message", message}});
  if (finding.lint) json.add("code", finding.name());
  if (client.has_related_information && !related.empty()) json.add("relatedInformation", related);
  return json;
}

void Publisher::give_up() {
  is_valid_ = true;
  order_.clear();
  for (auto& [target, sweep] : sweeps_) sweep.analysis = nullptr;
}

Publisher::Work Publisher::next_work() const {
  if (!is_valid_) return Work::kLikely;
  Work work = Work::kNone;
  for (const Sweep* sweep : order_) {
    if (sweep->done < sweep->likely) return Work::kLikely;
    if (sweep->done < sweep->queue.size()) work = Work::kUnlikely;
  }
  return work;
}

void Publisher::step() {
  if (!is_valid_) return plan();
  const bool is_likely = next_work() == Work::kLikely;
  for (Sweep* sweep : order_) {
    if (sweep->done >= (is_likely ? sweep->likely : sweep->queue.size())) continue;
    const Namespace* space = sweep->queue[sweep->done++];
    return space == nullptr ? check_rest(*sweep) : check_file(*sweep, *space);
  }
}

void Publisher::plan() {
  const std::vector<Analyses::Active> all = session_.analyses.active();
  std::map<Target, Sweep> gone = std::exchange(sweeps_, {});
  order_.clear();
  for (const Analyses::Active& active : all) {
    sweeps_.insert(gone.extract(active.analysis->target()));
    order_.push_back(&sweeps_[active.analysis->target()]);
  }
  for (size_t i = 0; i < all.size(); ++i) start(*order_[i], all[i]);
  for (const auto& [target, sweep] : gone) {
    publish_all(sweep.in_models);
    publish_all(sweep.elsewhere);
  }
  is_valid_ = true;
}

void Publisher::start(Sweep& sweep, const Analyses::Active& active) {
  Analysis& analysis = *active.analysis;
  std::set<std::string> documents(active.documents.begin(), active.documents.end());
  if (sweep.analysis == &analysis && sweep.revision == analysis.revision() &&
      sweep.documents == documents && sweep.is_whole == active.is_whole) {
    return;
  }
  sweep.analysis = &analysis;
  sweep.revision = analysis.revision();
  sweep.documents = std::move(documents);
  sweep.is_whole = active.is_whole;
  sweep.queue.clear();
  sweep.done = 0;

  std::vector<bool> is_queued(analysis.program().namespaces.size());
  const auto add = [&](const Namespace* space) {
    if (space == nullptr || is_queued[space->number]) return;
    is_queued[space->number] = true;
    sweep.queue.push_back(space);
  };
  for (const std::string& path : active.documents) add(analysis.space_of(path));
  sweep.queue.push_back(nullptr);
  ByPath dropped;
  for (auto shown = sweep.in_models.begin(); shown != sweep.in_models.end();) {
    const bool is_told = sweep.is_whole || sweep.documents.contains(shown->first);
    const Namespace* space = is_told ? analysis.space_of(shown->first) : nullptr;
    add(space);
    const auto current = shown++;
    if (space == nullptr) dropped.insert(sweep.in_models.extract(current));
  }
  publish_all(dropped);
  if (sweep.is_whole) {
    const SourceFile* last = nullptr;
    for (const Diagnostic& found : analysis.diagnostics()) {
      if (found.severity != Severity::kError || !found.span.is_located()) continue;
      if (last == nullptr || !last->contains(found.span)) add(analysis.space_of(found.span));
      last = &analysis.file_of(found.span);
    }
  }
  sweep.likely = std::max(sweep.queue.size(), kLeastLikely);
  if (sweep.is_whole) {
    for (const Namespace& space : analysis.program().namespaces) add(&space);
  }
  sweep.likely = std::min(sweep.likely, sweep.queue.size());
}

void Publisher::check_file(Sweep& sweep, const Namespace& space) {
  Analysis& analysis = *sweep.analysis;
  const std::vector<Finding> findings = analysis.findings(space);
  // Each file that is open or had findings is among the likely ones.
  if (findings.empty() && sweep.done > sweep.likely) return;
  const std::string path = analysis.path_of(source_of(space));
  if (path.empty()) return;
  sweep.in_models.erase(path);
  for (const Finding& finding : findings) {
    sweep.in_models[path].push_back(
        diagnostic_json(finding, session_.locator(analysis), session_.client));
  }
  publish(path);
}

void Publisher::check_rest(Sweep& sweep) {
  Analysis& analysis = *sweep.analysis;
  const ByPath before = std::exchange(sweep.elsewhere, {});
  for (const Finding& finding :
       sweep.is_whole ? analysis.other_findings() : std::vector<Finding>()) {
    const Span span = finding.diagnostic.span;
    const std::string path = span.is_located() ? analysis.path_of(analysis.file_of(span)) : "";
    sweep.elsewhere[path.empty() ? anchor_of(analysis.target()) : path].push_back(
        diagnostic_json(finding, session_.locator(analysis), session_.client));
  }
  publish_all(before);
  publish_all(sweep.elsewhere);
}

void Publisher::publish_all(const ByPath& files) {
  for (const auto& [path, found] : files) publish(path);
}

// Two projects may share a file, and find the same in it.
void Publisher::publish(const std::string& path) {
  std::vector<Json> all;
  for (const auto& [target, sweep] : sweeps_) {
    std::set<std::string> earlier;
    for (const Json& diagnostic : all) earlier.insert(diagnostic.text());
    for (const ByPath* files : {&sweep.elsewhere, &sweep.in_models}) {
      const auto found = files->find(path);
      if (found == files->end()) continue;
      std::ranges::copy_if(found->second, std::back_inserter(all),
                           [&](const Json& json) { return !earlier.contains(json.text()); });
    }
  }
  const Document* document = session_.documents.find(path);
  const auto before = published_.find(path);
  if (all.empty() && document == nullptr && before == published_.end()) return;

  const auto params_of = [](const std::string& uri, const std::vector<Json>& diagnostics) {
    return Json::object({{"uri", uri}, {"diagnostics", diagnostics}});
  };
  Published now{session_.documents.uri_of(path), {}};
  now.params = params_of(now.uri, all);
  if (document != nullptr) now.params.add("version", document->version);
  constexpr std::string_view kMethod = "textDocument/publishDiagnostics";
  if (before != published_.end()) {
    if (before->second.params == now.params) return;
    if (before->second.uri != now.uri) {
      connection_.notify(kMethod, params_of(before->second.uri, {}));
    }
    published_.erase(before);
  }
  connection_.notify(kMethod, now.params);
  if (!all.empty() || document != nullptr) published_.emplace(path, std::move(now));
}

}  // namespace floe::lsp
