#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/why/masker.h"
#include "model/dump/sink.h"
#include "model/value.h"

namespace floe {

// A part of an answer. Its texts are masked.
struct Section {
  enum class Kind : uint8_t { kValue, kFlow, kRelation, kMember, kInstance, kAttributes };
  struct Step {
    std::string lead;  // In kAttributes, the name of one.
    std::string text;
    std::string_view file{};  // Empty if it has no place.
    uint32_t line = 0;
    uint32_t depth = 0;
    bool is_default = false;  // In kAttributes.
  };

  Kind kind;
  std::string title;
  std::vector<Step> steps{};
};

// Writes an answer section by section, since a relation may have very many members.
class AnswerFormat {
 public:
  virtual ~AnswerFormat() = default;

  // `value` is masked. It is not ready for a list of members, or if there is none.
  virtual void begin(std::string_view /*question*/, Value /*value*/) {}
  virtual void add(const Section& section) = 0;
  virtual void end() {}
  // In place of the others. Its notes are the candidates of an ambiguous question.
  virtual void refuse(std::string_view /*question*/, const Diagnostic& /*error*/) {}
};

std::unique_ptr<AnswerFormat> make_text_format(Sink sink);
// `masker` must outlive it.
std::unique_ptr<AnswerFormat> make_json_format(Sink sink, const Masker& masker);

}  // namespace floe
