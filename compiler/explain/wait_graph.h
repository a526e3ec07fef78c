#pragma once

#include <absl/container/flat_hash_map.h>

#include <cassert>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/eval/error_state.h"
#include "compiler/eval/wait_record.h"
#include "compiler/explain/gaps.h"
#include "scheduler/internal/digraph.h"

namespace floe {

// What waits on what at the end of an attempt. An arc leads from a thing to what could still bring
// it about, so the causes are the components from which no arc leads away.
//
// A wait knows its slots. What a statement that never started would have done is known
// only from its text, by the names it assigns and the entities it constructs.
class WaitGraph {
 public:
  enum class Kind : uint8_t {
    kError,   // Whatever failed. That was reported.
    kWait,    // A Wait of the record.
    kSlot,    // A Value that is unset, or holds a relation below its lower bound.
    kRefine,  // An Instance with no implementation.
    kWrite,   // Any write to an attribute of some name.
    kEntity,  // Any new instance of an Entity.
    kNode,    // A Node that never started.
    kRest,    // What a Node does once it has its strict operands.
  };
  struct Vertex {
    Kind kind;
    const void* subject;
    const Gap* gap = nullptr;
    bool is_assigned = false;  // Something that waits would set this slot.

    [[nodiscard]] const Wait& wait() const {
      assert(kind == Kind::kWait);
      return *static_cast<const Wait*>(subject);
    }
  };

  WaitGraph(const Program& program, const ErrorState& error_state, const WaitRecord& record,
            std::span<const Gap> gaps);

  [[nodiscard]] const std::vector<Vertex>& vertices() const { return vertices_; }
  [[nodiscard]] const scheduling::Digraph& graph() const { return graph_; }
  // Where a wait reads the variable or attribute that this arc leads to, if it does.
  [[nodiscard]] Site read_of(uint32_t arc) const { return reads_[arc]; }
  // For each vertex, whether it waits for `cause`, however indirectly.
  [[nodiscard]] std::vector<bool> held_up_by(scheduling::Node cause) const;
  // Whether something that never ran might have written an attribute of this name.
  [[nodiscard]] bool lacks_write(std::string_view name) const { return writes_.contains(name); }

 private:
  using Id = scheduling::Node;

  Id vertex(Kind kind, const void* subject);
  void connect(Id from, Id to, Site read = {});
  void add_wait(const Wait& wait, const WaitRecord& record);
  void add_write(const Attribute& attribute, Id writer);
  void add_write(std::string_view name, Id writer);
  void add_plan(Kind kind, const Node& node, Id runner);
  void add_effects(Id id);
  void add_constructor(const ConstructNode& node, Id id);
  void add_gaps(std::span<const Gap> gaps);
  void add_lookups(const WaitRecord& record);

  const Program& program_;
  std::vector<Vertex> vertices_;
  absl::flat_hash_map<std::pair<Kind, const void*>, Id> ids_;
  absl::flat_hash_map<std::string_view, Id> writes_;
  absl::flat_hash_map<std::string_view, std::vector<std::string_view>> inverse_names_;
  std::vector<scheduling::Arc> arcs_;
  std::vector<Site> reads_;
  scheduling::Digraph graph_;
};

}  // namespace floe
