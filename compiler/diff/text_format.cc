#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <utility>

#include "compiler/diagnostics/terminal_text.h"
#include "compiler/diff/formats.h"

namespace floe {
namespace {

constexpr size_t kIndent = 4;
constexpr size_t kFlushBytes = size_t{64} << 10;

void append_line(std::string& out, const Line& line, Colour colour) {
  const bool has_colour = colour == Colour::kOn && line.sign != ' ';
  out.append(kIndent * line.depth, ' ');
  if (has_colour) out += line.sign == '+' ? "\x1b[32m" : line.sign == '-' ? "\x1b[31m" : "\x1b[33m";
  out += line.sign;
  out += line.text.empty() ? "" : " " + for_terminal(line.text).text;
  out += has_colour ? "\x1b[0m\n" : "\n";
}

std::string counts_by_type(const ChangeList& list) {
  size_t width = 0;
  for (const auto& [type, counts] : list.counts_by_type)
    width = std::max(width, short_type(type).size());
  std::string out;
  for (const auto& [type, counts] : list.counts_by_type) {
    std::vector<std::string> parts;
    for (const auto& [count, action] :
         {std::pair(counts.added, "added"), std::pair(counts.changed, "changed"),
          std::pair(counts.removed, "removed")}) {
      if (count != 0) parts.push_back(fmt::format("{} {}", count, action));
    }
    out += fmt::format("{:{}}  {}\n", for_terminal(short_type(type)).text, width,
                       absl::StrJoin(parts, ", "));
  }
  return out;
}

}  // namespace

void write_text(Wording& wording, const ChangeList& list, Grouping grouping, Colour colour,
                const Sink& sink) {
  std::string out;
  for (const Entry& entry : make_entries(wording, list, grouping)) {
    for (const Line& line : entry.lines) append_line(out, line, colour);
    out += '\n';
    if (out.size() >= kFlushBytes) sink(std::exchange(out, {}));
  }
  sink(out + counts_by_type(list) + total_of(list, wording.subject()) + "\n");
}

}  // namespace floe
