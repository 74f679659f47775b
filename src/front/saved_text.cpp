#include "front/saved_text.h"

#include <algorithm>
#include <array>
#include <vector>

#include "support/error.h"
#include "support/text.h"

namespace lanesmith::front {
namespace {

constexpr size_t kNone = std::string::npos;

void requireText(const NamedText& file) {
  const std::string_view text = file.text;
  const auto refuse = [&](const char* why) { throw Error(Location::inFile(file.name, 1, 1), why); };
  if (text.starts_with("ML\xEFR")) refuse("this is MLIR bytecode; print it as text first");
  const size_t zero = text.find('\0');
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") ||
      (zero < 2 && text.size() > 3 && text[zero + 2] == '\0' && text[1 - zero] != '\0')) {
    refuse("the file is in UTF-16; save it as UTF-8");
  }
  if (zero == kNone) return;
  const std::string_view before = text.substr(0, zero);
  const auto line = static_cast<int>(std::ranges::count(before, '\n')) + 1;
  throw Error(Location::inFile(file.name, line, static_cast<int>(zero - before.rfind('\n'))),
              "here is a zero byte, so the file is not text");
}

/// Overwrites all but the line ends in [begin, end) with spaces.
void blankOut(std::string& text, size_t begin, size_t end) {
  for (size_t at = begin; at < end; ++at) {
    if (text[at] != '\n') text[at] = ' ';
  }
}

void blankInvisibles(std::string& text) {
  // The byte-order mark, and the no-break, zero-width and ideographic spaces.
  for (const std::string_view space : std::initializer_list<std::string_view>{
           kByteOrderMark, "\xC2\xA0", "\xE2\x80\x8B", "\xE3\x80\x80", "\x1A"}) {
    for (size_t at = 0; (at = text.find(space, at)) != kNone;) blankOut(text, at, at + space.size());
  }
  for (size_t at = 0; (at = text.find("\x1B[", at)) != kNone; ++at) {
    const size_t end = text.find_first_not_of("0123456789;", at + 2);
    if (end != kNone && text[end] == 'm') blankOut(text, at, end + 1);
  }
  for (size_t at = 0; (at = text.find('\r', at)) != kNone; ++at) {
    if (text[at + 1] != '\n') text[at] = '\n';
  }
}

bool holdsFunction(std::string_view block) {
  constexpr std::array<std::string_view, 4> kSigns{"func.func", "__VEC_SCOPE__", "__ubuf__", "__gm__"};
  return std::ranges::any_of(kSigns, [&](std::string_view sign) { return block.find(sign) != kNone; });
}

/// Keeps the fenced blocks that hold a function, if there are any. A fence left open runs to the end.
void blankOutsideFences(std::string& text) {
  size_t kept = kNone;
  size_t opened = kNone;
  const auto close = [&](size_t end) {
    if (holdsFunction(std::string_view(text).substr(opened, end - opened))) {
      blankOut(text, kept == kNone ? 0 : kept, opened);
      kept = end;
    }
    opened = kNone;
  };
  BlockComments comments;
  forEachLine(text, [&](std::string_view line, size_t at) {
    // A fence in a comment belongs to the documentation of a C++ file.
    if (opened == kNone && comments.codeOf(line) != line) return;
    if (!line.starts_with("```") && !line.starts_with("~~~")) return;
    if (opened == kNone) {
      opened = at + line.size();
    } else {
      close(at);
    }
  });
  if (opened != kNone) close(text.size());
  if (kept != kNone) blankOut(text, kept, text.size());
}

}  // namespace

std::string_view BlockComments::codeOf(std::string_view line) {
  if (!isOpen_ && !line.starts_with("/*")) return line;
  const size_t end = line.find("*/", isOpen_ ? 0 : 2);
  isOpen_ = end == kNone;
  return isOpen_ ? std::string_view() : line.substr(end + 2);
}

std::string kernelText(const NamedText& file) {
  requireText(file);
  std::string text = file.text;
  blankInvisibles(text);
  blankOutsideFences(text);
  return text;
}

}  // namespace lanesmith::front
