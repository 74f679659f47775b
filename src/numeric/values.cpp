#include "numeric/values.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include <fmt/format.h>

#include "numeric/number.h"
#include "support/text.h"

namespace lanesmith::numeric {
namespace {

using ir::Element;
using term::constant;
using term::lowBits;
using term::Term;

bool isPair(Element element) { return numberBits(element) != bits(element); }

std::optional<uint64_t> parseBits(std::string_view text, int width) {
  const auto value = text.starts_with("0x") ? parseNumber<uint64_t>(text.substr(2), 16) : std::nullopt;
  return value && *value <= lowBits(width) ? value : std::nullopt;
}

std::optional<uint64_t> parseInteger(Element element, std::string_view text) {
  const int width = bits(element);
  if (element == Element::I1 && (text == "true" || text == "false")) return text == "true" ? 1 : 0;
  if (text.starts_with('-')) {
    const auto value = parseNumber<int64_t>(text);
    const int64_t least = isSigned(element) ? constant(width, lowest(element)).signedValue() : 0;
    if (!value || *value < least) return std::nullopt;
    return static_cast<uint64_t>(*value) & lowBits(width);
  }
  const bool signless = canonical(element) != element && element != Element::Index;
  const auto value = parseNumber<uint64_t>(text);
  return value && *value <= (signless ? lowBits(width) : highest(element)) ? value : std::nullopt;
}

std::optional<uint64_t> parseFloat(const Format& format, std::string_view text) {
  if (text == "nan") return format.nan;
  if (text.starts_with("nan:")) {
    const auto value = parseBits(text.substr(4), format.width);
    return value && isNan(format, constant(format.width, *value)).is(1) ? value : std::nullopt;
  }
  const auto value = parseNumber<double>(text);
  if (!value || std::isnan(*value) || (*value < 0 && format.signBit() == 0)) return std::nullopt;
  const uint64_t bits = fromDouble(format.element, *value);
  const double rounded = toDouble(format.element, bits);
  // Only fp4 clamps what is out of range.
  const bool fits = std::isinf(*value)
                        ? rounded == *value
                        : std::isfinite(rounded) &&
                              (format.nan || std::abs(*value) <= toDouble(format.element, format.maxFinite));
  return fits ? std::optional(bits) : std::nullopt;
}

std::string formatFloat(const Format& format, uint64_t bits) {
  const double value = toDouble(format.element, bits);
  if (std::isnan(value)) return bits == format.nan ? "nan" : fmt::format("nan:{:#x}", bits);
  // A narrow format's values are short in full, and people know them that way: 448, not 450.
  double shortest = value;
  for (int digits = 6; digits < 17; ++digits) {
    const std::string text = fmt::format("{:.{}g}", value, digits);
    if (parseFloat(format, text) != bits) continue;
    shortest = parseNumber<double>(text).value_or(value);
    break;
  }
  std::string text = fmt::format("{}", shortest);
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

}  // namespace

int numberBits(Element element) { return isInteger(element) ? bits(element) : formatOf(element).width; }

Term isNan(Element element, Term value) {
  Term any = term::boolean(false);
  if (isInteger(element)) return any;
  const Format& format = formatOf(element);
  for (int low = 0; low < value.width(); low += format.width) {
    any = any | isNan(format, extract(value, low, format.width));
  }
  return any;
}

uint64_t highest(Element element) {
  if (isInteger(element)) return lowBits(bits(element)) >> (isSigned(element) ? 1 : 0);
  return largestMagnitude(formatOf(element), false).value();
}

uint64_t lowest(Element element) {
  if (isInteger(element)) return isSigned(element) ? highest(element) + 1 : 0;
  const uint64_t sign = formatOf(element).signBit();
  return sign == 0 ? 0 : sign | highest(element);
}

double toDouble(Element element, uint64_t bits) {
  const Term value = constant(numberBits(element), bits);
  if (isInteger(element)) {
    return isSigned(element) ? static_cast<double>(value.signedValue()) : static_cast<double>(value.value());
  }
  const Number number = decode(formatOf(element), value);
  if (number.nan.is(1)) return NAN;
  const int scale = static_cast<int>(number.exponent.signedValue()) - (number.significand.width() - 1);
  const double magnitude =
      number.infinite.is(1) ? INFINITY : std::ldexp(static_cast<double>(number.significand.value()), scale);
  return number.negative.is(1) ? -magnitude : magnitude;
}

uint64_t fromDouble(Element element, double value) {
  const Number number = decode(formatOf(Element::F64), constant(64, std::bit_cast<uint64_t>(value)));
  if (isInteger(element)) {
    if (std::isnan(value)) return 0;
    return clampToInteger(element, number.negative, roundToInteger(bits(element), number, {})).value();
  }
  const Format& format = formatOf(element);
  const Rounded rounded = round(format, number, {});
  const bool overflow = (rounded.overflow | number.infinite).is(1);
  if (std::isnan(value) || (overflow && format.nan && !format.infinity)) return format.nan.value_or(0);
  return withSign(format, number.negative, overflow ? largestMagnitude(format, false) : rounded.magnitude)
      .value();
}

std::string formatValue(Element element, uint64_t bits) {
  const int width = numberBits(element);
  const Term low = constant(width, bits);
  if (isInteger(element))
    return isSigned(element) ? std::to_string(low.signedValue()) : std::to_string(low.value());
  const Format& format = formatOf(element);
  const std::string first = formatFloat(format, low.value());
  return isPair(element) ? first + "," + formatFloat(format, (bits >> width) & lowBits(width)) : first;
}

std::optional<uint64_t> parseValue(Element element, std::string_view text) {
  if (text.starts_with("0x")) return parseBits(text, bits(element));
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  if (isInteger(element)) return parseInteger(element, text);
  const Format& format = formatOf(element);
  if (!isPair(element)) return parseFloat(format, text);
  const size_t comma = text.find(',');
  if (comma == std::string_view::npos) return std::nullopt;
  const auto low = parseFloat(format, text.substr(0, comma));
  const auto high = parseFloat(format, text.substr(comma + 1));
  if (!low || !high) return std::nullopt;
  return *high << format.width | *low;
}

}  // namespace lanesmith::numeric
