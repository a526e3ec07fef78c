#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "scheduler/ids.h"
#include "scheduler/precedence.h"

namespace floe {

// Discipline::kLine as docs/scheduler-internals.md tells it: lists really stand in queues, and move
// one by one. It shares no code with scheduling::Line, which only keeps marks.
class NaiveLine {
 public:
  struct Status {
    bool is_wanted = false;
    bool is_promised = false;
  };
  using StatusOf = std::function<Status(VariableId)>;

  explicit NaiveLine(const Precedence& precedence);

  // Each changes nothing if it has been done.
  void join(VariableId list, uint32_t rank);
  void leave(VariableId list);

  // Holds places for all new arrivals below `end`, in every rank, as theirs is not known yet.
  void reserve(uint64_t end);
  // Puts a list in the place held for it. False if a sweep has taken that.
  bool claim(uint64_t arrival, VariableId list, uint32_t rank);

  // Moves the line until it is the turn of a list that can be frozen, and takes that list.
  std::optional<VariableId> take_next(const StatusOf& status_of);
  // Takes all that stand aside, the last to step aside first.
  std::vector<VariableId> sweep();

 private:
  // Of a list, or else of the reserved arrivals in [begin, end).
  struct Place {
    uint32_t rank;
    std::optional<VariableId> list{};
    uint64_t begin = 0;
    uint64_t end = 0;
  };
  using Queue = std::deque<Place>;

  std::optional<VariableId> take_from_front(const StatusOf& status_of);

  std::vector<Queue> ranks_;
  Queue aside_;
  uint64_t reserved_ = 0;
};

}  // namespace floe
