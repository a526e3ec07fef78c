#include "tests/scheduler/naive_line.h"

#include <algorithm>
#include <utility>

namespace floe {

NaiveLine::NaiveLine(const Precedence& precedence) : ranks_(1) {
  for (const PrecedenceRule& rule : precedence.rules()) {
    while (ranks_.size() <= precedence.rank(rule.then)) ranks_.emplace_back();
  }
}

void NaiveLine::join(VariableId list, uint32_t rank) {
  const auto is_its_place = [&](const Place& place) { return place.list == list; };
  if (std::ranges::none_of(ranks_.at(rank), is_its_place) &&
      std::ranges::none_of(aside_, is_its_place)) {
    ranks_[rank].push_back({rank, list});
  }
}

void NaiveLine::leave(VariableId list) {
  const auto is_its_place = [&](const Place& place) { return place.list == list; };
  for (Queue& queue : ranks_) std::erase_if(queue, is_its_place);
  std::erase_if(aside_, is_its_place);
}

void NaiveLine::reserve(uint64_t end) {
  if (end <= reserved_) return;
  for (uint32_t rank = 0; rank < ranks_.size(); ++rank) {
    ranks_[rank].push_back({rank, std::nullopt, reserved_, end});
  }
  reserved_ = end;
}

bool NaiveLine::claim(uint64_t arrival, VariableId list, uint32_t rank) {
  for (Queue* queue : {&ranks_.at(rank), &aside_}) {
    const auto held = std::ranges::find_if(*queue, [&](const Place& place) {
      return place.rank == rank && place.begin <= arrival && arrival < place.end;
    });
    if (held == queue->end()) continue;
    const uint64_t end = std::exchange(held->end, arrival);
    queue->insert(held + 1, {Place{rank, list}, Place{rank, std::nullopt, arrival + 1, end}});
    return true;
  }
  return false;
}

std::optional<VariableId> NaiveLine::take_next(const StatusOf& status_of) {
  if (const std::optional<VariableId> list = take_from_front(status_of)) return list;
  for (const Place& place : std::exchange(aside_, {})) {
    const bool is_wanted = place.list && status_of(*place.list).is_wanted;
    (is_wanted ? ranks_[place.rank] : aside_).push_back(place);
  }
  return take_from_front(status_of);
}

std::vector<VariableId> NaiveLine::sweep() {
  std::vector<VariableId> lists;
  for (; !aside_.empty(); aside_.pop_back()) {
    if (aside_.back().list) lists.push_back(*aside_.back().list);
  }
  return lists;
}

std::optional<VariableId> NaiveLine::take_from_front(const StatusOf& status_of) {
  for (Queue& queue : ranks_) {
    while (!queue.empty()) {
      const Place place = queue.front();
      queue.pop_front();
      const Status status = place.list ? status_of(*place.list) : Status{};
      if (!status.is_wanted) {
        aside_.push_back(place);
      } else if (!status.is_promised) {
        return place.list;
      }
    }
  }
  return std::nullopt;
}

}  // namespace floe
