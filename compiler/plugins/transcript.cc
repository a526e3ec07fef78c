#include "compiler/plugins/transcript.h"

#include <algorithm>
#include <utility>

namespace floe {
namespace {

// With its line end, if it has one.
std::string take_line(std::string_view& text) {
  std::string line(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
  text.remove_prefix(line.size());
  return line;
}

}  // namespace

std::string Transcript::take() {
  taken_ += held_;
  if (repeatable_.empty()) {
    return std::exchange(held_, {});
  }
  std::string unseen;
  for (std::string_view rest = held_; !rest.empty();) {
    const std::string line = take_line(rest);
    if (const auto shown = repeatable_.find(line); shown == repeatable_.end()) {
      unseen += line;
    } else if (--shown->second == 0) {
      repeatable_.erase(shown);
    }
  }
  held_.clear();
  return unseen;
}

void Transcript::discard() {
  for (std::string_view rest = taken_; !rest.empty();) {
    ++repeatable_[take_line(rest)];
  }
  taken_.clear();
  held_.clear();
}

}  // namespace floe
