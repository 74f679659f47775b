#include "cli/arguments.h"

#include <algorithm>

#include <fmt/format.h>

#include "cli/buffer_file.h"
#include "exec/naming.h"
#include "exec/values.h"
#include "ir/integers.h"
#include "numeric/values.h"
#include "support/bytes.h"
#include "support/text.h"

namespace lanesmith::cli {
namespace {

using Kind = ir::Type::Kind;

[[noreturn]] void fail(const Assignment& given, const std::string& message) {
  throw Error(fmt::format("--arg {}: {}", given.name, message));
}

uint64_t parseBits(ir::Element element, std::string_view text, const Assignment& given) {
  const auto bits = numeric::parseValue(element, text);
  if (!bits) fail(given, fmt::format("'{}' is not a value of type {}", text, spelling(element)));
  return *bits;
}

std::pair<int64_t, int64_t> parseRange(ir::Element element, const Assignment& given) {
  const auto end = [&](std::string_view text) {
    return wrap(static_cast<int64_t>(parseBits(element, text, given)), element);
  };
  const std::string_view text = given.value;
  const size_t dots = text.find("..");
  if (dots == std::string_view::npos) return {end(text), end(text)};
  if (!isInteger(element)) fail(given, "only an integer takes a range");
  const std::pair range{end(text.substr(0, dots)), end(text.substr(dots + 2))};
  if (range.first > range.second) {
    fail(given, fmt::format("as {}, the range is {}..{}, which is empty", spelling(element), range.first,
                            range.second));
  }
  return range;
}

/// `[1, 2.5, 0x7fc00000]`.
std::vector<uint8_t> parseList(ir::Element element, const Assignment& given) {
  std::string text = given.value.substr(1, given.value.size() - 2);
  std::erase(text, ' ');
  std::vector<uint8_t> result;
  for (size_t start = 0; start < text.size();) {
    const size_t comma = std::min(text.find(',', start), text.size());
    const uint64_t bits = parseBits(element, std::string_view(text).substr(start, comma - start), given);
    appendBytes(result, bits, bytes(element));
    start = comma + 1;
  }
  return result;
}

std::vector<uint8_t> parseContents(const ir::Type& type, const Assignment& given) {
  const ir::Element element = itemOf(type);
  const bool isList = given.value.starts_with('[') && given.value.ends_with(']');
  if (!isList && !given.value.starts_with('@')) {
    fail(given, fmt::format("a {} takes @FILE or [VALUE,...]", spelling(type)));
  }
  std::vector<uint8_t> contents = isList
                                      ? parseList(element, given)
                                      : readBuffer(given.value.substr(1), element, "argument " + given.name);

  const bool inGlobalMemory = type.is(Kind::Pointer) && type.space == ir::Space::Global;
  const int64_t most =
      type.is(Kind::Pointer) ? ir::kUnifiedBufferBytes : static_cast<int64_t>(exec::bytesOf(type));
  if (!inGlobalMemory && std::ssize(contents) > most) {
    fail(given,
         fmt::format("{} bytes are given, and a {} holds at most {}", contents.size(), spelling(type), most));
  }
  if (!type.is(Kind::Pointer) && element == ir::Element::I1 &&
      std::ranges::any_of(contents, [](uint8_t byte) { return byte > 1; })) {
    fail(given, "a mask takes one byte, 0 or 1, for each of its bits");
  }
  return contents;
}

}  // namespace

Assignment splitAssignment(std::string_view option, const std::string& text) {
  const size_t equals = text.find('=');
  if (equals == std::string::npos || equals == 0 || equals + 1 == text.size()) {
    throw Error(fmt::format("{} takes ARG=..., not '{}'", option, text));
  }
  return {text.substr(0, equals), text.substr(equals + 1)};
}

std::optional<int> lookUpArgument(const ir::Function& function, std::string_view name) {
  const int count = static_cast<int>(function.body.arguments.size());
  if (const auto position = parseNumber<int>(name))
    return *position >= 0 && *position < count ? position : std::nullopt;
  if (name.starts_with('%')) name.remove_prefix(1);
  for (int position = 0; position < count; ++position) {
    if (exec::nameOf(function, position) == name) return position;
  }
  // The end of a path will do, if only one argument has it.
  std::string end = "." + std::string(name);
  for (size_t at = 0; (at = end.find("->")) != std::string::npos;) end.replace(at, 2, ".");
  std::vector<int> found;
  for (int position = 0; position < count; ++position) {
    if (("." + exec::nameOf(function, position)).ends_with(end)) found.push_back(position);
  }
  return found.size() == 1 ? std::optional(found.front()) : std::nullopt;
}

prove::Constraint parseConstraint(const ir::Type& type, const Assignment& given) {
  if (type.is(Kind::Align)) fail(given, "an align state cannot be given a value");
  if (!type.is(Kind::Scalar)) return {.bytes = parseContents(type, given)};
  if (given.value.starts_with('@')) {
    fail(given, fmt::format("a scalar of type {} takes a value, not a file", spelling(type)));
  }
  return {.range = parseRange(type.element, given)};
}

}  // namespace lanesmith::cli
