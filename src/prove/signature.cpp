#include "prove/signature.h"

#include <algorithm>
#include <ranges>

#include "numeric/functions.h"

namespace lanesmith::prove {
namespace {

using ir::Element;
using numeric::Operation;
using numeric::Overflow;

std::optional<Element> elementNamed(std::string_view name) {
  using enum Element;
  for (const Element element : {S8, S16, S32, S64, U8, U16, U32, U64, E4M3, E5M2, F16, BF16, F32, F64}) {
    if (numeric::shortName(element) == name) return element;
  }
  return std::nullopt;
}

}  // namespace

bool Signature::commutes() const {
  using enum Operation;
  return operation == Add || operation == Multiply || operation == MultiplyAdd || operation == Minimum ||
         operation == Maximum || operation == Equal;
}

// The name only suggests a signature. It counts if it leads back to the very same function.
std::optional<Signature> signatureOf(const term::Function& function) {
  std::vector<std::string_view> words;
  for (const auto word : std::views::split(function.name, '.')) words.emplace_back(word.begin(), word.end());
  const std::optional<Element> operand = words.size() > 1 ? elementNamed(words[1]) : std::nullopt;
  if (!operand) return std::nullopt;
  Signature signature{.operand = *operand, .result = *operand};
  for (const std::string_view word : std::span(words).subspan(2)) {
    signature.result = elementNamed(word).value_or(signature.result);
    signature.rounding = numeric::parseRounding(word).value_or(signature.rounding);
    for (const Overflow overflow : {Overflow::Saturate, Overflow::SaturateKeepsNan, Overflow::Open}) {
      if (numeric::spelling(overflow) == word) signature.overflow = overflow;
    }
  }
  const term::Function* named = nullptr;
  if (const auto* found = std::ranges::find(numeric::kOperationNames, words[0]);
      found != numeric::kOperationNames.end()) {
    signature.operation = static_cast<Operation>(found - numeric::kOperationNames.begin());
    if (function.width == 1) signature.result = Element::I1;
    named = &numeric::arithmetic(*signature.operation, *operand, signature.overflow);
  } else if (words[0] == "cvt") {
    named = &numeric::conversion(*operand, signature.result, signature.rounding, signature.overflow);
  }
  return named == &function ? std::optional(signature) : std::nullopt;
}

}  // namespace lanesmith::prove
