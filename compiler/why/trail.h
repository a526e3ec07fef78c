#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <string>
#include <vector>

#include "compiler/plan/program.h"
#include "compiler/why/history.h"
#include "compiler/why/plan_index.h"
#include "compiler/why/trail_step.h"

namespace floe {

// Follows what ran back to the main file: through the conditions and loops around it, the
// `implement`, the constructor of that instance, and so on.
class Trails {
 public:
  // It leaves out the middle of a longer chain of creators.
  Trails(const Program& program, const History& history, PlanIndex& index, size_t most_creators);

  // The first step is the place itself, and has this lead.
  std::vector<TrailStep> from(History::Origin origin, std::string lead);

 private:
  void add_place(Site site, std::string lead, std::vector<TrailStep>& steps);
  void add_implement(const Instance& self, const Body& body, std::vector<TrailStep>& steps);
  void add_imports(const Namespace& space, std::vector<TrailStep>& steps);

  struct Importer {
    const Namespace* space;
    Span import;
  };

  const Program& program_;
  const History& history_;
  PlanIndex& index_;
  size_t most_creators_;
  absl::flat_hash_map<const Entity*, std::vector<const Definitions::Implement*>> implements_;
  absl::flat_hash_map<const Namespace*, Importer> importers_;  // On a shortest way.
};

}  // namespace floe
