#include "compiler/diff/entries.h"

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <map>
#include <tuple>
#include <utility>

#include "compiler/diagnostics/counted.h"

namespace floe {
namespace {

// Fewer instances are as quickly read one by one.
constexpr size_t kSmallestGroup = 3;
constexpr size_t kShownNames = 3;

const char* noun_of(Subject subject) {
  return subject == Subject::kResources ? "resource" : "instance";
}

char sign_of(const Change& change) {
  return change.is_on_both_sides() ? '~' : sign_of(change.side());
}

// The lines on one field of an instance.
struct Block {
  explicit Block(Lines told) : lines(std::move(told)) {
    for (const Line& line : lines) {
      const uint64_t next = derive_identity(fingerprint(line.text), line.sign);
      hash = derive_identity(hash, next);
      if (line.sign != ' ') change = derive_identity(change, next);
    }
  }

  Lines lines;
  uint64_t hash = 0;
  uint64_t change = 0;  // The hash without the unchanged lines of a text.
};

// One block of one instance.
struct Item {
  const Block* block;
  bool is_content;     // An added or removed instance has it as a value outside its key.
  uint64_t group = 0;  // Instances whose items have the same group are told together.
};

class EntryMaker {
 public:
  EntryMaker(Wording& wording, const ChangeList& list) : wording_(wording), list_(list) {
    for (const NamedChange& named : list.changes) {
      items_.push_back(named.change->is_on_both_sides() ? changed_items(*named.change)
                                                        : whole_items(*named.change));
    }
  }

  std::vector<Entry> run(Grouping grouping) && {
    if (grouping == Grouping::kOfEqualChanges) find_groups();
    for (size_t number = 0; number < items_.size(); ++number) add_entries(number);
    Entry variables;
    for (const FieldChange* variable : list_.variables) {
      std::ranges::move(lines_of_change(wording_, *variable), std::back_inserter(variables.lines));
    }
    if (!variables.lines.empty()) entries_.push_back(std::move(variables));
    return std::move(entries_);
  }

 private:
  using Members = std::vector<size_t>;  // Places in the list.

  // A value that many instances share is put into words once.
  template <typename Write>
  const Block* block(std::string_view name, std::array<Value, 2> values, const Write& write) {
    if (std::max(values[kLeft].weight(), values[kRight].weight()) < kLightestCached) {
      return &blocks_.emplace_back(write());
    }
    const Block*& known = shared_[{fingerprint(name), values[kLeft].bits(), values[kRight].bits()}];
    return known != nullptr ? known : known = &blocks_.emplace_back(write());
  }

  std::vector<Item> changed_items(const Change& change) {
    std::vector<Item> items;
    items.reserve(change.fields.size());
    for (const FieldChange& field : change.fields) {
      items.push_back(
          {block(field.name, field.values, [&] { return lines_of_change(wording_, field); }),
           false});
    }
    return items;
  }

  std::vector<Item> whole_items(const Change& change) {
    const Side side = change.side();
    const Instance& instance = change.instance();
    const ModelPair& models = wording_.comparison().models();
    const Kind& kind = models.kind(side, instance);
    std::vector<Item> items;
    const auto add = [&](Lines lines) {
      items.push_back({&blocks_.emplace_back(std::move(lines)), false});
    };
    for (const Column& column : kind.columns) {
      if (column.is_relation) {
        add(member_lines(side, column.name, column.members(side, instance)));
      } else if (wording_.subject() != Subject::kResources || column.name != "id") {
        std::array<Value, 2> values{};
        values[side] = column.value(side, instance);
        const auto write = [&] {
          return lines_of_value(wording_, side, column.name, values[side]);
        };
        items.push_back(
            {block(column.name, values, write), std::ranges::count(kind.key, &column) == 0});
      }
    }
    for (const Change::Holder& holder : change.holders) {
      add({{0, sign_of(side),
            fmt::format("in {}.{}", wording_.name(*holder.instance), holder.relation)}});
    }
    if (instance.creator != nullptr) {
      add({{0, ' ',
            "made by " + wording_.name(*models.model(side).instances[instance.creator->id])}});
    }
    return items;
  }

  Lines member_lines(Side side, std::string_view name, std::span<const Value> members) {
    if (members.size() <= 1)
      return members.empty() ? Lines() : lines_of_value(wording_, side, name, members.front());
    Lines lines = {{0, sign_of(side), fmt::format("{}:", name)}};
    for (const Value member : members)
      lines.push_back({1, sign_of(side), wording_.spell({member})});
    return lines;
  }

  // A changed instance is grouped by each of its changes, and any other by all its content.
  void find_groups() {
    absl::flat_hash_map<uint64_t, Members> members;
    for (size_t number = 0; number < items_.size(); ++number) {
      const NamedChange& named = list_.changes[number];
      uint64_t content = derive_identity(fingerprint(named.type()), sign_of(*named.change));
      for (const Item& item : items_[number]) {
        if (item.is_content) content = derive_identity(content, item.block->hash);
      }
      for (Item& item : items_[number]) {
        item.group = named.change->is_on_both_sides() ? derive_identity(content, item.block->change)
                                                      : content;
        Members& group = members[item.group];
        if (group.empty() || group.back() != number) group.push_back(number);
      }
    }
    // Changes that the same instances have make one group.
    std::map<Members, uint64_t> numbers;
    absl::flat_hash_map<uint64_t, uint64_t> merged;
    for (auto& [group, instances] : members) {
      if (instances.size() < kSmallestGroup) continue;
      const auto [known, is_new] = numbers.try_emplace(instances, groups_.size());
      if (is_new) groups_.push_back(std::move(instances));
      merged[group] = known->second;
    }
    for (std::vector<Item>& items : items_) {
      for (Item& item : items) item.group = merged.contains(item.group) ? merged[item.group] : 0;
    }
  }

  // The instance's own entry, and those of the groups that it is the first of.
  void add_entries(size_t number) {
    std::vector<uint64_t> told;
    for (const Item& item : items_[number]) {
      if (std::ranges::count(told, item.group) != 0) continue;
      told.push_back(item.group);
      if (item.group == 0) {
        add_entry({number}, 0);
      } else if (groups_[item.group].front() == number) {
        add_entry(groups_[item.group], item.group);
      }
    }
    if (told.empty()) add_entry({number}, 0);
  }

  void add_entry(const Members& members, uint64_t group) {
    const NamedChange& first = list_.changes[members.front()];
    Lines lines = {{0, sign_of(*first.change), title_of(members)}};
    absl::flat_hash_map<uint64_t, size_t> uses;
    for (const size_t number : members) {
      for (const Item& item : items_[number]) uses[item.block->hash] += item.group == group ? 1 : 0;
    }
    for (const Item& item : items_[members.front()]) {
      // What tells the members apart is left out.
      const bool is_common = uses[item.block->hash] >= members.size();
      if (item.group != group || !(is_common || first.change->is_on_both_sides())) continue;
      for (const Line& line : item.block->lines) {
        if (is_common || line.sign != ' ')
          lines.push_back({static_cast<uint8_t>(line.depth + 1), line.sign, line.text});
      }
    }
    entries_.push_back({first.type(), std::move(lines)});
  }

  [[nodiscard]] std::string title_of(const Members& members) const {
    const NamedChange& first = list_.changes[members.front()];
    if (members.size() == 1) return first.title();
    std::string title =
        fmt::format("{} of {}: {}", counted(members.size(), noun_of(wording_.subject())),
                    short_type(first.type()), first.title());
    for (size_t i = 1; i < std::min(members.size(), kShownNames); ++i) {
      title += ", " + list_.changes[members[i]].title();
    }
    if (members.size() > kShownNames)
      title += fmt::format(" and {} more (-X lists all)", members.size() - kShownNames);
    return title;
  }

  Wording& wording_;
  const ChangeList& list_;
  std::deque<Block> blocks_;
  absl::flat_hash_map<std::tuple<uint64_t, uint64_t, uint64_t>, const Block*> shared_;
  std::vector<std::vector<Item>> items_;  // By place in the list.
  std::vector<Members> groups_{1};        // Group 0 stands for none.
  std::vector<Entry> entries_;
};

}  // namespace

std::vector<Entry> make_entries(Wording& wording, const ChangeList& list, Grouping grouping) {
  return EntryMaker(wording, list).run(grouping);
}

std::string total_of(const ChangeList& list, Subject subject) {
  const std::string left_out =
      fmt::format("--only leaves out {}", counted(list.left_out, "change"));
  if (list.empty()) {
    return list.left_out == 0
               ? fmt::format("No changes in {}.", counted(list.unchanged, noun_of(subject)))
               : fmt::format("Nothing that matches has changed; {}.", left_out);
  }
  const ChangeCounts& counts = list.counts;
  return fmt::format(
      "{} added, {} changed{}, {} removed, {} unchanged{}{}.",
      counted(counts.added, noun_of(subject)), counts.changed,
      counts.reordered == 0 ? "" : fmt::format(" ({} in order alone)", counts.reordered),
      counts.removed, list.unchanged,
      list.variables.empty()
          ? ""
          : fmt::format("; {} changed", counted(list.variables.size(), "variable")),
      list.left_out == 0 ? "" : "; " + left_out);
}

}  // namespace floe
