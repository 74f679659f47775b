#include "emit/splicer.h"

namespace lanesmith::emit {

std::string Splicer::indentAt(size_t offset) const {
  const std::string_view line = text_.substr(text_.substr(0, offset).find_last_of("\r\n") + 1);
  return std::string(line.substr(0, line.find_first_not_of(" \t")));
}

void Splicer::replace(const ir::Span& span, std::string_view replacement) {
  result_ += text_.substr(copied_, span.begin - copied_);
  for (const char c : replacement) {
    if (c == '\n' && crlf_) result_ += '\r';
    result_ += c;
  }
  copied_ = span.end;
}

std::string Splicer::finish() && { return std::move(result_.append(text_.substr(copied_))); }

std::string withNewBody(std::string_view text, const ir::Function& original, Printer& printer) {
  Splicer splicer(text);
  const bool wasGeneric = text[original.span.begin] == '"';
  splicer.replace(original.bodySpan, printer.body(wasGeneric, splicer.indentAt(original.span.begin)));
  return std::move(splicer).finish();
}

}  // namespace lanesmith::emit
