#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "model/secret_name.h"
#include "model/snapshot.h"
#include "model/value.h"

namespace floe {

// The texts that floe must not show, and the search for them in a longer text. A search takes time
// linear in that text, however many secrets there are. It finds:
// - a secret, as it is or as a model, Python or JSON would quote it;
// - a long line or other long part of a secret, and the beginning of one before "...";
// - a secret of under four bytes, but only in quotes or as the whole text;
// - whatever is quoted after a secret name, as in `password="x"` and `"token": "x"`, added or not.
class Secrets {
 public:
  // Of bytes.
  struct Range {
    size_t begin;
    size_t end;
  };

  Secrets() = default;
  Secrets(Secrets&&) = default;  // A copy would point into the original.
  Secrets& operator=(Secrets&&) = default;

  void add(std::string_view secret);
  void add_all(const Secrets& others);
  // Adds what a text, such as a model's, quotes after a secret name.
  void add_assigned(std::string_view text);
  // Adds the strings and ints in the value that lie under a secret name: `name`, or a key in it.
  void add_named(std::string_view name, Value value);
  // The same for all attributes and variables, which need not be set. What they share is read once.
  void add_model(const Snapshot& model);

  [[nodiscard]] bool empty() const { return texts_.empty(); }
  // All that was added, and its other spellings. Adding these to another set gives it the secrets.
  [[nodiscard]] const auto& texts() const { return texts_; }

  // In order. No two ranges touch.
  [[nodiscard]] std::vector<Range> find(std::string_view text) const;
  [[nodiscard]] bool occur_in(std::string_view text) const { return !find(text).empty(); }
  // With kMask in the place of each secret.
  [[nodiscard]] std::string mask(std::string_view text) const;

 private:
  void add_spelling(std::string_view spelling);
  void find_added(std::string_view text, std::vector<Range>& found) const;
  void find_cut(std::string_view text, std::vector<Range>& found) const;
  void find_short(std::string_view text, std::vector<Range>& found) const;

  std::set<std::string, std::less<>> texts_;
  // Each text is cut into blocks of a bounded size, which bounds the work at each position.
  absl::flat_hash_map<std::string_view, std::string_view> text_by_block_;
  // By a block's first four bytes. Bit n is set if such a block has n bytes.
  absl::flat_hash_map<uint32_t, uint64_t> block_sizes_;
  std::vector<bool> may_begin_block_;  // By a hash of four bytes. It spares most look-ups.
};

}  // namespace floe
