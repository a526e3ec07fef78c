#include "compiler/explain/causes.h"

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <utility>

#include "compiler/eval/error_log.h"
#include "compiler/explain/gaps.h"
#include "compiler/explain/wait_graph.h"
#include "model/operations/text.h"

namespace floe {
namespace {

using Id = scheduling::Node;
using Kind = WaitGraph::Kind;

constexpr size_t kMostCycleSteps = 8;
// Each reads all instances.
constexpr size_t kMostKeySuggestions = 20;

class CauseFinder {
 public:
  CauseFinder(const Evaluator& attempt, const WaitRecord& record, std::span<const Gap> gaps)
      : attempt_(attempt),
        program_(attempt.program()),
        waits_(program_, attempt.error_state(), record, gaps),
        component_of_(waits_.graph().components()),
        log_(program_) {}

  std::vector<Diagnostic> run() {
    const std::span<const Diagnostic> errors = attempt_.error_state().logged().entries();
    const size_t trusted = count_trusted_errors();
    for (const std::vector<Id>& component : final_components()) {
      report(component);
    }
    const bool has_cause = trusted != 0 || log_.size() != 0;
    if (!has_cause) {
      // All that is left hangs on errors that may be mere effects, so neither can be ruled out.
      for (const WaitGraph::Vertex& vertex : waits_.vertices()) {
        report_lookup(vertex);
      }
    }
    std::vector<Diagnostic> causes(errors.begin(),
                                   errors.begin() + static_cast<ptrdiff_t>(trusted));
    causes.insert(causes.end(), log_.entries().begin(), log_.entries().end());
    if (!has_cause) {
      causes.insert(causes.end(), errors.begin(), errors.end());
    }
    return causes;
  }

 private:
  // Once a list that lacks a write has been read as complete, any error may be an effect of that.
  [[nodiscard]] size_t count_trusted_errors() const {
    const ErrorState& error_state = attempt_.error_state();
    size_t trusted = error_state.logged().size();
    for (const Attribute* relation : program_.schema.relations) {
      if (waits_.lacks_write(relation->name)) {
        trusted = std::min(trusted, error_state.errors_before_read(relation->relation));
      }
    }
    return trusted;
  }

  // The components that no arc leaves.
  [[nodiscard]] std::vector<std::vector<Id>> final_components() const {
    const scheduling::Digraph& graph = waits_.graph();
    std::vector<bool> has_exit(graph.size());
    for (Id id = 0; id < graph.size(); ++id) {
      for (const auto& next : graph.successors(id)) {
        if (component_of_[next.node] != component_of_[id]) {
          has_exit[component_of_[id]] = true;
        }
      }
    }
    std::vector<std::vector<Id>> components;
    absl::flat_hash_map<uint32_t, size_t> positions;
    for (Id id = 0; id < graph.size(); ++id) {
      if (!has_exit[component_of_[id]]) {
        const auto [entry, is_new] = positions.emplace(component_of_[id], components.size());
        (is_new ? components.emplace_back() : components[entry->second]).push_back(id);
      }
    }
    return components;
  }

  void report(const std::vector<Id>& component) {
    const auto at = [&](Id id) -> const WaitGraph::Vertex& { return waits_.vertices()[id]; };
    bool has_lookup = false;
    for (const Id id : component) {
      has_lookup = report_lookup(at(id)) || has_lookup;
    }
    if (has_lookup) {
      return;
    }
    bool has_gap = false;
    for (const Id id : component) {
      if (const Gap* gap = at(id).gap; gap != nullptr && !at(id).is_assigned) {
        has_gap = true;
        // An implementation would have set it.
        if (gap->field != nullptr && !gap->instance->is_implemented &&
            has_implementations(*gap->instance->entity)) {
          continue;
        }
        Diagnostic error = gap_error(*gap, program_);
        if (explained_.emplace(gap->instance->entity, gap->field).second) {
          add_likely_cause(error, *gap, program_);
        }
        if (const std::vector<Span> reads = find_cycle(id); !reads.empty()) {
          error.with_note("what could set it waits for it", reads.back());
        }
        log_.add(std::move(error), gap->instance, gap->field);
      }
    }
    if (!has_gap && at(component.front()).kind == Kind::kWait) {
      report_cycle(component.front());
    }
  }

  bool has_implementations(const Entity& entity) {
    const auto [entry, is_new] = has_implementations_.try_emplace(&entity);
    if (is_new) {
      entry->second = !implementations_for(entity, program_).empty();
    }
    return entry->second;
  }

  bool report_lookup(const WaitGraph::Vertex& vertex) {
    if (vertex.kind != Kind::kWait || !vertex.wait().search) {
      return false;
    }
    const Wait& lookup = vertex.wait();
    const bool suggests = lookups_reported_++ < kMostKeySuggestions;
    log_.add(unmatched_lookup_error(
                 *lookup.search, lookup.site, program_,
                 attempt_.instances().first(suggests ? attempt_.instances().size() : 0)),
             lookup.self);
    return true;
  }

  void report_cycle(Id start) {
    const Wait& wait = waits_.vertices()[start].wait();
    std::vector<Span> reads = find_cycle(start);
    if (reads.empty()) {
      reads.push_back(program_.span(wait.site));
    }
    // Offsets in different files depend on which were parsed again.
    std::ranges::rotate(reads, std::ranges::min_element(reads, {}, [&](Span read) {
                          return std::pair(
                              std::ranges::find_if(program_.namespaces,
                                                   [&](const Namespace& space) {
                                                     return space.unit.file->source->contains(read);
                                                   }),
                              read);
                        }));
    Diagnostic error =
        Diagnostic::error(Fault::kCycle, reads.front(), "this value depends on itself");
    for (size_t i = 1; i < std::min(reads.size(), kMostCycleSteps); ++i) {
      error.with_note(i + 1 == reads.size() ? "it waits for this, which waits for the first"
                                            : "it waits for this",
                      reads[i]);
    }
    if (reads.size() > kMostCycleSteps) {
      error.with_note(fmt::format("and so on, through {} more", reads.size() - kMostCycleSteps));
    }
    if (log_.size() == 0) {
      add_consequence(error, start);
    }
    log_.add(std::move(error), wait.self);
  }

  // One instance that the cycle leaves incomplete, which ties it to the model that the user
  // expects.
  void add_consequence(Diagnostic& error, Id cycle) const {
    const std::vector<bool> is_held_up = waits_.held_up_by(cycle);
    for (Id id = 0; id < is_held_up.size(); ++id) {
      const Gap* gap = waits_.vertices()[id].gap;
      if (is_held_up[id] && gap != nullptr) {
        error.with_note(
            fmt::format("as a result, `{}` stays incomplete", describe(Value::of(gap->instance))),
            program_.span(gap->instance->site));
        return;
      }
    }
  }

  // The reads along a cycle in the vertex's component. Empty if it has none, or has shown one.
  std::vector<Span> find_cycle(Id start) {
    absl::flat_hash_map<Id, size_t> reads_before;
    std::vector<Span> reads;
    Id id = start;
    if (!told_.insert(component_of_[start]).second) {
      return {};
    }
    while (reads_before.emplace(id, reads.size()).second) {
      const auto successors = waits_.graph().successors(id);
      if (successors.empty()) {
        return {};
      }
      if (const Span read = program_.span(waits_.read_of(successors.front().arc));
          read.is_located()) {
        reads.push_back(read);
      }
      id = successors.front().node;
    }
    reads.erase(reads.begin(), reads.begin() + static_cast<ptrdiff_t>(reads_before[id]));
    return reads;
  }

  const Evaluator& attempt_;
  const Program& program_;
  const WaitGraph waits_;
  const std::vector<uint32_t> component_of_;
  absl::flat_hash_set<uint32_t> told_;
  absl::flat_hash_set<std::pair<const Entity*, const Field*>> explained_;
  absl::flat_hash_map<const Entity*, bool> has_implementations_;
  size_t lookups_reported_ = 0;
  ErrorLog log_;
};

}  // namespace

std::vector<Diagnostic> find_causes(const Evaluator& attempt) {
  const std::vector<Gap> gaps =
      attempt.is_complete() ? std::vector<Gap>() : find_gaps(attempt.instances());
  const WaitRecord record = attempt.waits();
  if (gaps.empty() && record.empty() && attempt.error_state().logged().size() == 0) {
    return {};
  }
  std::vector<Diagnostic> causes = CauseFinder(attempt, record, gaps).run();
  // The graph errs toward calling things victims, but an invalid model must never pass.
  if (causes.empty()) {
    causes.push_back(gaps.empty()
                         ? Diagnostic::error(Fault::kCycle, {}, "some statements never ran")
                         : gap_error(gaps.front(), attempt.program()));
  }
  return causes;
}

std::vector<Diagnostic> find_symptoms(const Evaluator& attempt) {
  constexpr size_t kMostSymptoms = 100;
  std::vector<Diagnostic> symptoms;
  for (const Wait& wait : attempt.waits()) {
    if (wait.search && symptoms.size() < kMostSymptoms) {
      symptoms.push_back(unmatched_lookup_error(*wait.search, wait.site, attempt.program(), {}));
    }
  }
  for (const Gap& gap : find_gaps(attempt.instances())) {
    if (symptoms.size() < kMostSymptoms) {
      symptoms.push_back(gap_error(gap, attempt.program()));
    }
  }
  return symptoms;
}

}  // namespace floe
