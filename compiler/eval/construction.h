#pragma once

#include <absl/container/flat_hash_set.h>
#include <absl/container/inlined_vector.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "compiler/eval/parts.h"
#include "compiler/plan/node.h"
#include "compiler/plugins/plugin.h"
#include "compiler/runtime/frame.h"
#include "compiler/runtime/step.h"
#include "model/index_table.h"
#include "model/instance.h"

namespace floe::eval {

// Makes instances, and picks their implementations.
//
// As in inmanta-core, a constructor runs with the expression around it, so it waits for all of
// that. It need only wait for its keys, and some valid models depend on that. So it runs by itself
// where no order is left to match: after a restart, and when nothing else can run
// (see stranded.h).
class Construction {
 public:
  struct Parts {
    const Program& program;
    CompileState& compile;
    ValueArena& values;
    ErrorState& errors;
    Frames& frames;
    Steps& steps;
    Literals& literals;
    InstanceStore& store;
    Foresight& foresight;
    Expressions& expressions;
    Statements& statements;
    Writes& writes;
    Lookups& lookups;
  };

  Construction(const Parts& parts, bool is_eager) : parts_(parts), is_eager_(is_eager) {}

  // Whether each constructor has a step of its own.
  [[nodiscard]] bool is_eager() const { return is_eager_; }

  // Evaluates the node's keys, and starts the steps of its other arguments and its implementations.
  Value construct(const ConstructNode& node, Frame& frame);
  // For the plugin that `call` names.
  Value construct(const Entity& entity, std::span<const Keyword> attributes, const Node& call,
                  Frame& frame);
  void run_arguments(Step& step);
  void run_implement(Step& step);

  [[nodiscard]] size_t implemented() const { return implemented_; }

 private:
  struct Argument {
    const Field* field;
    Value value;
    Site site;
  };
  using Arguments = absl::InlinedVector<Argument, 12>;
  struct Found {
    Instance* instance = nullptr;  // Null after an error.
    bool is_new = false;
  };

  bool gather_arguments(const ConstructNode& node, Frame& frame, Arguments& arguments);
  bool add_spread_arguments(const ConstructNode& node, size_t operand, Frame& frame, Value spread,
                            Arguments& arguments);
  bool add_owner(const ConstructNode& node, Frame& frame, Value owner, Arguments& arguments);
  Found find_or_create(const Entity& entity, const Node& node, Frame& frame,
                       const Arguments& arguments);
  void report_other_entity(const Entity& entity, const Node& node, Frame& frame, const Index& index,
                           Instance& match);
  // `entries` has one for each index of the entity.
  void report_collision(const Entity& entity, const Node& node, Frame& frame, const Index& index,
                        std::span<IndexTable::Entry* const> entries);
  Instance& create(const Entity& entity, const Node& node, Frame& frame, Identity identity);
  void start_arguments(const ConstructNode& node, Frame& frame, Instance& instance,
                       const Arguments& done);
  void start_choices(Found found, const Node& node, Frame& frame);
  Frame& open_frame(const Body& body, Instance& instance);
  void mark_implemented(Instance& instance);
  // False if the instance had it already.
  bool add_mark(Instance& instance, uint32_t mark);

  const Parts parts_;
  const bool is_eager_;
  size_t implemented_ = 0;
  absl::flat_hash_set<std::pair<const Instance*, uint32_t>> high_marks_;  // Past Instance::marks.
};

}  // namespace floe::eval
