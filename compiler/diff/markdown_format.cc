#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "compiler/diagnostics/counted.h"
#include "compiler/diagnostics/terminal_text.h"
#include "compiler/diff/formats.h"
#include "model/operations/unicode.h"

namespace floe {
namespace {

// GitHub takes 65,536 characters, and GitLab more. The rest is for what a job adds.
constexpr size_t kMostBytes = 60'000;
constexpr size_t kMostTypes = 40;
constexpr size_t kLongestType = 80;
constexpr size_t kLongestLine = 500;
// For the tags and notes around the lines of one type.
constexpr size_t kBytesAround = 200;

std::string cut(std::string_view text, size_t longest) {
  const std::string shown = for_terminal(text).text;
  const std::string_view start = first_code_points(shown, longest);
  return std::string(start) + (start.size() < shown.size() ? "…" : "");
}

// An export's types can be any text. Neither Markdown nor HTML acts on a character reference.
std::string as_code(std::string_view type) {
  std::string code = "<code>";
  for (const char byte : cut(short_type(type), kLongestType)) {
    const bool acts = absl::ascii_ispunct(byte) && byte != ':';
    code += acts ? fmt::format("&#{};", static_cast<int>(byte)) : std::string(1, byte);
  }
  return code + "</code>";
}

// With the sign first, the host colours the line. No line can then close the fence around it, as a
// closing fence is indented by three spaces at most.
std::string as_diff(const Line& line) {
  const size_t indent = line.sign == ' ' ? std::max<size_t>(line.depth, 1) : line.depth;
  return fmt::format("{}{:{}} {}\n", line.sign == '~' ? '!' : line.sign, "", 4 * indent,
                     cut(line.text, kLongestLine));
}

struct Section {
  std::string heading;
  std::vector<std::string> lines;
  size_t bytes = 0;
};

// What does not fit in `room` bytes is counted.
std::string fold(const Section& section, size_t room) {
  std::string body;
  size_t shown = 0;
  while (shown < section.lines.size() && body.size() + section.lines[shown].size() <= room) {
    body += section.lines[shown++];
  }
  const size_t rest = section.lines.size() - shown;
  return fmt::format("\n<details><summary>{}</summary>\n\n```diff\n{}```\n{}\n</details>\n",
                     section.heading, body,
                     rest == 0 ? ""
                               : fmt::format("\nThere is no room for {}. `floe diff` shows all.\n",
                                             counted(rest, "more line")));
}

// Each section gets an equal share of the room that the shorter ones leave.
std::string fold_all(const std::vector<Section*>& sections, size_t room) {
  for (const Section* section : sections)
    room -= std::min(room, section->heading.size() + kBytesAround);
  std::vector<Section*> by_size = sections;
  std::ranges::stable_sort(by_size, {}, &Section::bytes);
  size_t waiting = by_size.size();
  for (Section* section : by_size) {
    section->bytes = std::min(section->bytes, room / waiting--);
    room -= section->bytes;
  }
  std::string out;
  for (const Section* section : sections) out += fold(*section, section->bytes);
  return out;
}

}  // namespace

void write_markdown(Wording& wording, const ChangeList& list, Grouping grouping, const Sink& sink) {
  std::string out = fmt::format("**{}**\n", total_of(list, wording.subject()));
  std::map<std::string_view, Section> sections;
  if (!list.changes.empty()) out += "\n| Type | Added | Changed | Removed |\n|---|--:|--:|--:|\n";
  for (const auto& [type, counts] : list.counts_by_type) {
    if (sections.size() == kMostTypes) {
      out += fmt::format("| {} | | | |\n",
                         counted(list.counts_by_type.size() - kMostTypes, "more type"));
      break;
    }
    const Section& section = sections[type] = {as_code(type), {}};
    out += fmt::format("| {} | {} | {} | {} |\n", section.heading, counts.added, counts.changed,
                       counts.removed);
  }
  Section others{"Other types", {}};
  Section variables{"Variables", {}};
  for (const Entry& entry : make_entries(wording, list, grouping)) {
    const auto known = sections.find(entry.type);
    Section& section = known != sections.end() ? known->second
                       : entry.type.empty()    ? variables
                                               : others;
    if (!section.lines.empty()) section.bytes += section.lines.emplace_back("\n").size();
    for (const Line& line : entry.lines)
      section.bytes += section.lines.emplace_back(as_diff(line)).size();
  }
  std::vector<Section*> shown;
  shown.reserve(sections.size());
  for (auto& [type, section] : sections) shown.push_back(&section);
  for (Section* section : {&others, &variables}) {
    if (!section->lines.empty()) shown.push_back(section);
  }
  sink(out + fold_all(shown, kMostBytes - out.size()));
}

}  // namespace floe
