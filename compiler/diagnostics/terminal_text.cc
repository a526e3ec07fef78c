#include "compiler/diagnostics/terminal_text.h"

#include <unictype.h>
#include <unistr.h>
#include <uniwidth.h>

#include <algorithm>
#include <array>
#include <cstdint>

namespace floe {
namespace {

constexpr size_t kTabWidth = 4;
constexpr ucs4_t kControlPictures = 0x2400;
constexpr ucs4_t kReplacement = 0xFFFD;

ucs4_t harmless(ucs4_t character) {
  if (character < ' ') return kControlPictures + character;
  const bool acts = uc_is_cntrl(character) || uc_is_property_bidi_control(character);
  return acts ? kReplacement : character;
}

}  // namespace

TerminalText for_terminal(std::string_view line) {
  TerminalText shown;
  while (!line.empty()) {
    ucs4_t character = 0;
    line.remove_prefix(
        u8_mbtouc(&character, reinterpret_cast<const uint8_t*>(line.data()), line.size()));
    if (character == '\t') {
      shown.text.append(kTabWidth, ' ');
      shown.width += kTabWidth;
      continue;
    }
    character = harmless(character);
    std::array<uint8_t, 4> bytes{};
    const int size = u8_uctomb(bytes.data(), character, bytes.size());
    shown.text.append(bytes.begin(), bytes.begin() + size);
    shown.width += std::max(uc_width(character, "UTF-8"), 0);
  }
  return shown;
}

}  // namespace floe
