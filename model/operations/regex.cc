#include "model/operations/regex.h"

#include <absl/status/status.h>
#include <pcre2.h>

#include <algorithm>
#include <array>
#include <new>
#include <string>
#include <utility>

#include "model/limits.h"
#include "model/operations/regex_syntax.h"

namespace floe {
namespace {

// Compiling to machine code costs about as much as this many interpreted matches.
constexpr uint32_t kMatchesBeforeJit = 200;
// An ordinary match takes fewer steps than this, beyond one for each byte.
constexpr uint64_t kFreeSteps = 2048;
constexpr uint64_t kGrowth = 4;
constexpr uint64_t kStepsPerStatement = 4;
// The memory for backtracking is limited along with the steps.
constexpr uint32_t kStepsPerKib = 200;
constexpr uint32_t kLeastMemoryKib = 1024;

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

template <typename T>
Owned<T> own(T* object, void (*release)(T*)) {
  if (object == nullptr) {
    throw std::bad_alloc();
  }
  return {object, release};
}

absl::Status invalid(const std::string& reason) {
  return absl::InvalidArgumentError("invalid regular expression: " + reason);
}

class Pcre2Regex final : public Regex {
 public:
  Pcre2Regex(Owned<pcre2_code> code, uint32_t max_steps)
      : code_(std::move(code)), max_steps_(max_steps) {
    pcre2_set_heap_limit(context_.get(), std::max(max_steps / kStepsPerKib, kLeastMemoryKib));
  }

  [[nodiscard]] bool matches(std::string_view text, ValueArena& values) const override {
    if (++matches_ == kMatchesBeforeJit) {
      pcre2_jit_compile(code_.get(), PCRE2_JIT_COMPLETE);  // If it fails, PCRE2 interprets.
    }
    // PCRE2 does not tell how many steps it took, so they are granted in growing portions.
    uint64_t granted = kFreeSteps + text.size();
    int result = match_within(granted, text);
    while (result == PCRE2_ERROR_MATCHLIMIT && granted < max_steps_) {
      granted = std::min<uint64_t>(granted * kGrowth, max_steps_);
      values.charge(granted / kStepsPerStatement);
      result = match_within(granted, text);
    }
    if (result == PCRE2_ERROR_NOMEMORY) {
      throw std::bad_alloc();
    }
    if (result == PCRE2_ERROR_MATCHLIMIT || result == PCRE2_ERROR_HEAPLIMIT ||
        result == PCRE2_ERROR_DEPTHLIMIT) {
      throw LimitExceeded("a regular expression backtracks beyond the limit of " +
                              std::to_string(max_steps_) + " steps",
                          "--max-regex-steps");
    }
    return result >= 0;
  }

 private:
  [[nodiscard]] int match_within(uint64_t steps, std::string_view text) const {
    pcre2_set_match_limit(context_.get(), std::min<uint64_t>(steps, max_steps_));
    const int result = match(text, 0);
    // The interpreter backtracks on the heap.
    return result == PCRE2_ERROR_JIT_STACKLIMIT ? match(text, PCRE2_NO_JIT) : result;
  }

  [[nodiscard]] int match(std::string_view text, uint32_t options) const {
    return pcre2_match(code_.get(), reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data()),
                       text.size(), 0, options, data_.get(), context_.get());
  }

  Owned<pcre2_code> code_;
  Owned<pcre2_match_context> context_ =
      own(pcre2_match_context_create(nullptr), pcre2_match_context_free);
  Owned<pcre2_match_data> data_ = own(pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
  uint32_t max_steps_;
  mutable uint64_t matches_ = 0;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Regex>> Regex::compile(std::string_view pattern,
                                                      uint32_t max_steps) {
  const absl::StatusOr<std::string> translated = translate_regex(pattern);
  if (!translated.ok()) {
    return invalid(std::string(translated.status().message()));
  }
  const auto context = own(pcre2_compile_context_create(nullptr), pcre2_compile_context_free);
  pcre2_set_newline(context.get(), PCRE2_NEWLINE_LF);
  pcre2_set_compile_extra_options(context.get(), PCRE2_EXTRA_ALLOW_SURROGATE_ESCAPES);
  int error = 0;
  PCRE2_SIZE offset = 0;
  pcre2_code* code =
      pcre2_compile(reinterpret_cast<PCRE2_SPTR>(translated->data()), translated->size(),
                    PCRE2_ANCHORED | PCRE2_UTF | PCRE2_UCP | PCRE2_ALT_CIRCUMFLEX, &error, &offset,
                    context.get());
  if (code == nullptr) {
    std::array<PCRE2_UCHAR, 256> reason{};
    pcre2_get_error_message(error, reason.data(), reason.size());
    return invalid(reinterpret_cast<const char*>(reason.data()));
  }
  return std::make_unique<Pcre2Regex>(own(code, pcre2_code_free), max_steps);
}

}  // namespace floe
