#include "compiler/diff/wording.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <map>
#include <utility>

#include "model/compare/alignment.h"
#include "model/operations/text.h"

namespace floe {
namespace {

using Tag = Value::Tag;

// The most that a name shows of a chain of owners without an index.
constexpr size_t kLongestPath = 8;
// A shorter number that equals a secret is more likely to be another thing.
constexpr size_t kShortestSecretNumber = 4;

bool is_short_list(Value list) {
  constexpr size_t kMostItems = 8;
  constexpr size_t kHeaviestItem = 24;
  const auto is_short = [](Value item) {
    return !item.is(Tag::kList) && !item.is(Tag::kDict) && item.weight() <= kHeaviestItem;
  };
  return list.as_list().size() <= kMostItems && std::ranges::all_of(list.as_list(), is_short);
}

void add_below(Value step, Wording::Parts inner, Wording::Parts& parts) {
  for (DifferingPart& part : inner) {
    part.path.insert(part.path.begin(), step);
    parts.push_back(std::move(part));
  }
}

}  // namespace

Limits without_limits() {
  Limits limits;
  limits.memory_mib = UINT32_MAX;
  limits.steps = UINT64_MAX;
  limits.nesting = UINT32_MAX;
  return limits;
}

Wording::Wording(const Comparison& comparison, Subject subject, const Secrets* secrets,
                 const Uploads* uploads)
    : comparison_(comparison),
      subject_(subject),
      secrets_(secrets),
      uploads_(uploads),
      values_(without_limits()) {}

std::string Wording::name(Instance& instance) const {
  return subject_ == Subject::kResources
             ? mask(instance.slot(instance.entity->find("id")->slot).as_string())
             : mask(floe::spell(Value::of(&instance)));
}

std::string Wording::owner(Side side, Instance& instance) {
  if (!instance.entity->indexes.empty()) return "";
  if (!owners_[side]) owners_[side].emplace(comparison_.models().model(side));
  std::vector<const Instance*> chain = {&instance};
  Instance* last = nullptr;
  std::string path;
  while (chain.back()->entity->indexes.empty() && chain.size() <= kLongestPath) {
    const Owners::Owner next = owners_[side]->of(*chain.back());
    if (next.instance == nullptr || std::ranges::count(chain, next.instance) != 0) break;
    // A path goes through relations alone.
    path = next.relation.empty() ? "" : absl::StrCat(".", std::string(next.relation), path);
    chain.push_back(last = next.instance);
  }
  return last == nullptr ? "" : name(*last) + path;
}

std::string Wording::title(Side side, Instance& instance) {
  const std::string place = owner(side, instance);
  return name(instance) + (place.empty() ? "" : " of " + place);
}

Shown Wording::under(std::string_view name, Shown value) const {
  return {value.value, secrets_ != nullptr && (value.is_secret || is_secret_name(name))};
}

std::string Wording::mask(std::string_view text) const {
  return secrets_ == nullptr ? std::string(text) : secrets_->mask(text);
}

Value Wording::masked(Shown shown) {
  if (secrets_ == nullptr) return shown.value;
  if (shown.value.weight() < kLightestCached) return mask_anew(shown);
  const std::pair key(shown.value.bits(), shown.is_secret);
  if (const auto known = masked_.find(key); known != masked_.end()) return known->second;
  const Value value = mask_anew(shown);
  return masked_[key] = value;
}

Value Wording::mask_anew(Shown shown) {
  const auto [value, is_secret] = shown;
  switch (value.tag()) {
    case Tag::kString:
      if (is_secret && value.weight() != 0) return values_.string(kMask);
      // With the rest of the text, its hash would let anyone try out guesses.
      if (const std::string* text = upload(value); text != nullptr && secrets_->occur_in(*text)) {
        return values_.string(kMask);
      }
      return secrets_->occur_in(value.as_string()) ? values_.string(mask(value.as_string()))
                                                   : value;
    case Tag::kInteger:
    case Tag::kBigInteger: {
      const std::string digits = floe::spell(value);
      const bool is_known =
          digits.size() >= kShortestSecretNumber && secrets_->texts().contains(digits);
      return is_secret || is_known ? values_.string(kMask) : value;
    }
    case Tag::kList: {
      std::vector<Value> items;
      for (const Value item : value.as_list()) items.push_back(masked({item, is_secret}));
      return values_.list(items);
    }
    case Tag::kDict: {
      std::vector<Dict::Entry> entries;
      for (const auto& [key, item] : value.as_dict().entries()) {
        Value name = masked({key});
        if (!name.is_same(key)) {  // Keys must stay distinct.
          name = values_.concatenate(name.as_string(), " " + std::to_string(entries.size() + 1));
        }
        entries.push_back({name, masked(under(key.as_string(), {item, is_secret}))});
      }
      return values_.dict(entries);
    }
    default:
      return value;
  }
}

std::string Wording::spell(Shown shown) {
  const Value value = masked(shown);
  // An instance or an object spells its own parts.
  return value.is_plain() ? floe::spell(value) : mask(floe::spell(value));
}

const std::string* Wording::upload(Value value) const {
  if (uploads_ == nullptr || uploads_->empty() || !value.is(Tag::kString)) return nullptr;
  const auto found = uploads_->find(std::string(value.as_string()));
  return found == uploads_->end() ? nullptr : &found->second;
}

std::optional<std::string_view> Wording::text(Shown shown) const {
  if (shown.is_secret || !shown.value.is(Tag::kString)) return std::nullopt;
  const std::string* uploaded = upload(shown.value);
  return uploaded == nullptr ? shown.value.as_string() : *uploaded;
}

std::vector<TextLine> Wording::lines(std::string_view text) const {
  const std::vector<Secrets::Range> ranges =
      secrets_ == nullptr ? std::vector<Secrets::Range>() : secrets_->find(text);
  auto range = ranges.begin();
  std::vector<TextLine> lines;
  for (size_t begin = 0, end = 0; begin <= text.size(); begin = end + 1) {
    end = std::min(text.find('\n', begin), text.size());
    TextLine& line = lines.emplace_back(TextLine{fingerprint(text.substr(begin, end - begin)), ""});
    size_t done = begin;
    // A secret of several lines stays for the next.
    for (; range != ranges.end() && range->begin < end && done < end;
         range += range->end <= end + 1) {
      line.text.append(text.substr(done, std::max(range->begin, done) - done)).append(kMask);
      done = std::min(range->end, end);
    }
    line.text += text.substr(done, end - done);
    while (range != ranges.end() && range->end <= end + 1) ++range;
  }
  return lines;
}

Wording::Parts Wording::parts(const FieldChange& field) {
  return parts_of(under(field.name, {field.values[kLeft]}),
                  under(field.name, {field.values[kRight]}));
}

Wording::Parts Wording::parts_of(Shown left, Shown right) {
  if (comparison_.hash(kLeft, left.value) == comparison_.hash(kRight, right.value)) return {};
  const bool are_dicts = left.value.is(Tag::kDict) && right.value.is(Tag::kDict);
  const bool are_lists = left.value.is(Tag::kList) && right.value.is(Tag::kList);
  if (!are_dicts && (!are_lists || (is_short_list(left.value) && is_short_list(right.value)))) {
    return {{{}, {left, right}}};
  }
  const std::tuple key(left.value.bits(), right.value.bits(), left.is_secret);
  if (const auto known = parts_.find(key); known != parts_.end()) return known->second;
  Parts parts = are_dicts ? parts_of_dicts(left, right) : parts_of_lists(left, right);
  if (left.value.weight() >= kLightestCached) parts_[key] = parts;
  return parts;
}

Wording::Parts Wording::parts_of_dicts(Shown left, Shown right) {
  std::map<std::string_view, Value> keys;
  for (const Value dict : {left.value, right.value}) {
    for (const Dict::Entry& entry : dict.as_dict().entries())
      keys[entry.key.as_string()] = entry.key;
  }
  Parts parts;
  for (const auto& [name, key] : keys) {
    const auto item = [&, name = name](Shown dict) {
      const Value* found = dict.value.as_dict().find(name);
      return under(name, {found == nullptr ? Value() : *found, dict.is_secret});
    };
    add_below(key, parts_of(item(left), item(right)), parts);
  }
  return parts;
}

// Between the items that both lists share, those in the same place are taken for one item.
Wording::Parts Wording::parts_of_lists(Shown left_list, Shown right_list) {
  const std::array items = {left_list.value.as_list(), right_list.value.as_list()};
  std::array<std::vector<uint64_t>, 2> hashes;
  for (const Side side : {kLeft, kRight}) {
    for (const Value item : items[side]) hashes[side].push_back(comparison_.hash(side, item));
  }
  auto shared = align(hashes[kLeft], hashes[kRight]);
  shared.emplace_back(items[kLeft].size(), items[kRight].size());
  Parts parts;
  const auto add = [&, is_secret = left_list.is_secret](size_t index, Value left, Value right) {
    add_below(Value::integer(static_cast<int64_t>(index)),
              parts_of({left, is_secret}, {right, is_secret}), parts);
  };
  size_t left = 0;
  size_t right = 0;
  for (const auto& [next_left, next_right] : shared) {
    for (; left < next_left && next_left - left == next_right - right; ++left, ++right) {
      add(right, items[kLeft][left], items[kRight][right]);
    }
    for (; left < next_left; ++left) add(left, items[kLeft][left], {});
    for (; right < next_right; ++right) add(right, {}, items[kRight][right]);
    ++left;
    ++right;
  }
  return parts;
}

}  // namespace floe
