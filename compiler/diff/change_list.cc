#include "compiler/diff/change_list.h"

#include <absl/strings/str_split.h>

#include <algorithm>
#include <tuple>

#include "compiler/system/command_error.h"

namespace floe {
namespace {

// Names are full of brackets, so fnmatch() would take a pasted one for a set of characters.
bool occurs_in(const std::string& pattern, std::string_view text) {
  size_t at = 0;
  for (const absl::string_view part : absl::StrSplit(pattern, '*')) {
    at = text.find(part.data(), at, part.size());
    if (at == std::string_view::npos) return false;
    at += part.size();
  }
  return true;
}

bool is_type(const std::string& pattern, std::string_view type) {
  return type == pattern || type.ends_with("::" + pattern);
}

// A type's name is also in the names of the instances that have one of that type in their key.
class Filter {
 public:
  Filter(Wording& wording, const std::vector<std::string>& patterns) : wording_(wording) {
    for (const std::string& pattern : patterns) {
      const auto has_type = [&](Side /*side*/, Instance& instance) {
        return is_type(pattern, instance.entity->name);
      };
      const auto has_name = [&](Side side, Instance& instance) {
        return occurs_in(pattern, wording_.title(side, instance));
      };
      if (any_instance(has_type)) {
        types_.push_back(pattern);
      } else if (wording_.comparison().models().variables().contains(pattern) ||
                 any_instance(has_name)) {
        names_.push_back(pattern);
      } else {
        // A gate with a mistyped filter would pass every change.
        throw CommandError("no type or name on either side matches `" + pattern + "`");
      }
    }
  }

  [[nodiscard]] bool passes(std::string_view type, std::string_view name) const {
    return (types_.empty() && names_.empty()) ||
           std::ranges::any_of(types_,
                               [&](const auto& pattern) { return is_type(pattern, type); }) ||
           std::ranges::any_of(names_,
                               [&](const auto& pattern) { return occurs_in(pattern, name); });
  }

 private:
  template <typename Test>
  [[nodiscard]] bool any_instance(const Test& test) const {
    return std::ranges::any_of(std::array{kRight, kLeft}, [&](Side side) {
      return std::ranges::any_of(wording_.comparison().models().model(side).instances,
                                 [&](Instance* instance) { return test(side, *instance); });
    });
  }

  Wording& wording_;
  std::vector<std::string> types_;
  std::vector<std::string> names_;
};

void count(const Change& change, ChangeCounts& counts) {
  if (change.is_on_both_sides()) {
    ++counts.changed;
    counts.reordered += std::ranges::all_of(change.fields, &FieldChange::is_order_alone) ? 1 : 0;
  } else {
    ++(change.side() == kRight ? counts.added : counts.removed);
  }
}

}  // namespace

ChangeList list_changes(Wording& wording, const std::vector<std::string>& patterns) {
  const Comparison& comparison = wording.comparison();
  const Filter filter(wording, patterns);
  ChangeList list;
  for (const Change& change : comparison.changes()) {
    NamedChange named{wording.name(change.instance()),
                      wording.owner(change.side(), change.instance()), &change};
    if (!filter.passes(named.type(), named.title())) continue;
    count(change, list.counts);
    count(change, list.counts_by_type[named.type()]);
    list.changes.push_back(std::move(named));
  }
  std::ranges::stable_sort(
      list.changes, {}, [](const NamedChange& named) { return std::tie(named.name, named.owner); });
  for (const FieldChange& variable : comparison.variables()) {
    if (filter.passes("", variable.name)) list.variables.push_back(&variable);
  }
  list.unchanged = comparison.unchanged();
  list.left_out = comparison.changes().size() + comparison.variables().size() -
                  list.changes.size() - list.variables.size();
  return list;
}

std::string_view short_type(std::string_view type) {
  constexpr std::string_view kMain = "__config__::";
  return type.substr(type.starts_with(kMain) ? kMain.size() : 0);
}

}  // namespace floe
