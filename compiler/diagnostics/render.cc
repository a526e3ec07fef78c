#include "compiler/diagnostics/render.h"

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "compiler/diagnostics/terminal_text.h"

namespace floe {
namespace {

// Select Graphic Rendition parameters.
constexpr const char* kErrorStyle = "1;31";
constexpr const char* kWarningStyle = "1;33";
constexpr const char* kNoteStyle = "1;32";
constexpr const char* kHelpStyle = "1;36";
constexpr const char* kGutterStyle = "1;34";
constexpr const char* kHeadlineStyle = "1";

// In bytes: how much of a long line is shown, and how much of that comes before the span.
constexpr size_t kWindow = 140;
constexpr size_t kWindowLead = 40;
constexpr size_t kSearchedBytes = 8192;  // For secrets, on each side of a span's start.
// A span of more lines shows only its first two and its last.
constexpr uint32_t kMostLines = 4;
constexpr std::string_view kEllipsis = "...";

std::string with_thousands(uint64_t number) {
  std::string digits = std::to_string(number);
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

size_t start_of_character(std::string_view line, size_t index) {
  while (index > 0 && index < line.size() && (line[index] & 0xC0) == 0x80) --index;
  return index;
}

// One source line as it is shown, and the cells to underline.
struct MarkedLine {
  std::string text;
  size_t indent;
  size_t width;
};

MarkedLine mark(std::string_view line, size_t begin, size_t end) {
  size_t from = 0;
  if (line.size() > kWindow && end > kWindow && begin > kWindowLead) {
    from = start_of_character(line, begin - kWindowLead);
  }
  const size_t to =
      std::max(begin, start_of_character(line, std::min(line.size(), from + kWindow)));
  end = std::clamp(end, begin, to);
  const std::string_view cut_before = from > 0 ? kEllipsis : "";
  const std::string_view cut_after = to < line.size() ? kEllipsis : "";
  const TerminalText before = for_terminal(line.substr(from, begin - from));
  const TerminalText marked = for_terminal(line.substr(begin, end - begin));
  const TerminalText after = for_terminal(line.substr(end, to - end));
  return {std::string(cut_before) + before.text + marked.text + after.text + std::string(cut_after),
          cut_before.size() + before.width, std::max<size_t>(marked.width, 1)};
}

// The marks cover the whole mask of a secret that they touch.
MarkedLine mask_and_mark(std::string_view line, size_t begin, size_t end, const Secrets& secrets) {
  // A generated model may be one line, with many diagnostics. What is cut here is out of view.
  const size_t from = begin - std::min(begin, kSearchedBytes);
  line = line.substr(from, 2 * kSearchedBytes);
  const std::vector<Secrets::Range> ranges = secrets.find(line);
  const auto after_masking = [&](size_t index, bool is_end) {
    size_t moved = index;
    for (const Secrets::Range range : ranges) {
      if (range.end <= index) {
        moved += kMask.size() - (range.end - range.begin);
      } else if (range.begin < index) {
        moved += (is_end ? kMask.size() : 0) - (index - range.begin);
      }
    }
    return moved;
  };
  return mark(secrets.mask(line), after_masking(begin - from, false),
              after_masking(end - from, true));
}

class Renderer {
 public:
  Renderer(const SourceMap& sources, Colour colour, const Secrets& secrets)
      : sources_(sources), colour_(colour), secrets_(secrets) {}

  std::string render(const Diagnostic& diagnostic) && {
    widen_gutter(diagnostic.span);
    for (const Note& note : diagnostic.notes) widen_gutter(note.span);

    const bool is_error = diagnostic.severity == Severity::kError;
    const char* style = is_error ? kErrorStyle : kWarningStyle;
    message(is_error ? "error" : "warning", style, diagnostic.message, kHeadlineStyle);
    excerpt(diagnostic.span, diagnostic.label, style);
    for (const Note& note : diagnostic.notes) {
      message("note", kNoteStyle, note.message);
      excerpt(note.span, note.label, kNoteStyle);
    }
    if (diagnostic.repeats > 0) {
      message("note", kNoteStyle, "and " + with_thousands(diagnostic.repeats) + " more like it");
    }
    if (!diagnostic.help.empty()) message("help", kHelpStyle, diagnostic.help);
    return std::move(out_);
  }

 private:
  [[nodiscard]] Position last_position(Span span) const {
    return sources_.position(span.end > span.begin ? span.end - 1 : span.begin);
  }

  void widen_gutter(Span span) {
    if (!span.is_located()) return;
    gutter_ = std::max(gutter_, std::to_string(last_position(span).line).size());
  }

  void write(const char* style, const std::string& text) {
    if (colour_ == Colour::kOn && style != nullptr) {
      absl::StrAppend(&out_, "\x1b[", style, "m", text, "\x1b[0m");
    } else {
      out_ += text;
    }
  }

  // Later lines are indented, so that a user's text cannot pass for another diagnostic.
  void message(const std::string& kind, const char* kind_style, const std::string& text,
               const char* text_style = nullptr) {
    write(kind_style, kind);
    std::string lead = ": ";
    for (const auto line : absl::StrSplit(text, '\n')) {
      if (!line.empty()) write(text_style, lead + for_terminal({line.data(), line.size()}).text);
      out_ += '\n';
      lead.assign(kind.size() + 2, ' ');
    }
  }

  void gutter(const std::string& number = "") {
    write(kGutterStyle, std::string(gutter_ - number.size(), ' ') + number + " |");
  }

  void excerpt(Span span, std::string_view label, const char* style) {
    if (!span.is_located()) return;
    write(kGutterStyle, std::string(gutter_, ' ') + "--> ");
    absl::StrAppend(&out_, for_terminal(sources_.location(span)).text, "\n");
    gutter();
    out_ += '\n';

    const Position last = last_position(span);
    Position line = sources_.position(span.begin);
    const uint32_t first = line.line;
    while (line.file == last.file && line.line < last.line) {
      source_line(line, span, "", style);
      if (last.line - first >= kMostLines && line.line > first) {
        write(kGutterStyle, std::string(kEllipsis));
        out_ += '\n';
        line = last;
      } else {
        line = sources_.position(start_of(line) + line.line_text.size() + 1);
      }
    }
    source_line(line, span, label, style);
  }

  static uint32_t start_of(const Position& line) {
    return line.file->base + (line.line_text.data() - line.file->text.data());
  }

  void source_line(const Position& line, Span span, std::string_view label, const char* style) {
    const std::string_view text = line.line_text;
    const uint32_t start = start_of(line);
    const bool continues = span.begin < start;
    const size_t begin =
        continues ? std::min(text.find_first_not_of(" \t"), text.size()) : span.begin - start;
    const MarkedLine marked =
        mask_and_mark(text, begin, std::max(span.end, start) - start, secrets_);
    gutter(std::to_string(line.line));
    absl::StrAppend(&out_, marked.text.empty() ? "" : " ", marked.text, "\n");
    if (continues && begin == text.size() && label.empty()) return;
    gutter();
    out_.append(marked.indent + 1, ' ');
    write(style, absl::StrCat(std::string(marked.width, '^'), label.empty() ? "" : " ",
                              for_terminal(label).text));
    out_ += '\n';
  }

  const SourceMap& sources_;
  Colour colour_;
  const Secrets& secrets_;
  size_t gutter_ = 1;  // The digits of the highest line number.
  std::string out_;
};

}  // namespace

std::string render(const Diagnostic& diagnostic, const SourceMap& sources, Colour colour,
                   const Secrets& secrets) {
  return Renderer(sources, colour, secrets).render(diagnostic);
}

}  // namespace floe
