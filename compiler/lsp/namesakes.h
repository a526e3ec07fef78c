#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "compiler/check/template_trace.h"
#include "compiler/lsp/declarations.h"

namespace floe::lsp {

// A use, with the file that it is in.
struct Occurrence {
  const Namespace* space;
  const Use* use;
};

// All that are spelt so, whatever they mean. It types only the files that have the name.
std::vector<Occurrence> occurrences_of(std::string_view name, Analysis& analysis);

// The declarations that must share a name. That is one, or the attributes that override one
// another or that one use may read.
class Namesakes {
 public:
  // `occurrences` are those of its name.
  Namesakes(const Declaration& declaration, const std::vector<Occurrence>& occurrences,
            Analysis& analysis);

  [[nodiscard]] bool contains(const Declaration& declaration) const;
  [[nodiscard]] bool contains(const TemplateName& name) const;
  [[nodiscard]] const std::vector<Declaration>& all() const { return all_; }
  // Whether no other attribute has the name.
  [[nodiscard]] bool is_only_attribute() const { return is_only_attribute_; }

 private:
  std::vector<Declaration> all_;  // Sorted.
  bool is_only_attribute_ = false;
};

// A call of `std::template`, with its file if the path is known and is that of one.
struct TemplateCall {
  const TypedNode* call;
  const TemplateFile* file;
  std::vector<TemplateName> names;
};
std::vector<TemplateCall> template_calls(Analysis& analysis);

}  // namespace floe::lsp
