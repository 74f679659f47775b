#include "numeric/functions.h"

#include <array>
#include <mutex>
#include <unordered_map>

#include <fmt/format.h>

#include "numeric/hif8.h"

namespace lanesmith::numeric {
namespace {

using term::Function;
using term::Pool;
using term::Term;

constexpr std::string_view kRoundingLetters = "RAFCZOH";

const Function& nanBits(const Format& format, const std::string& name) {
  return intern(name, [&](Function& function) {
    function.width = format.width;
    function.meaning = Function::Meaning::NanBits;
    function.fact = "the sign and payload of a NaN result";
    function.define = [bits = term::constant(format.width, format.nan.value_or(0))](Pool&, Operands) {
      return bits;
    };
  });
}

}  // namespace

const Function& intern(const std::string& name, const std::function<void(Function&)>& complete) {
  // Entries never change or move. The lock is recursive because one function is built from others.
  static std::recursive_mutex lock;
  static std::unordered_map<std::string, Function> functions;

  const std::scoped_lock guard(lock);
  if (const auto found = functions.find(name); found != functions.end()) return found->second;
  Function function{.name = name};
  complete(function);
  return functions.emplace(name, std::move(function)).first->second;
}

const Function& openQuestion(const std::string& name, const std::string& fact) {
  return intern(name, [&](Function& function) {
    function.width = 1;
    function.meaning = Function::Meaning::Open;
    function.fact = fact;
    function.define = [](Pool&, Operands) { return term::boolean(false); };
  });
}

NanResult::NanResult(const Format& format, const std::string& operation)
    : format_(&format),
      own_(&nanBits(format, "nan." + operation)),
      common_(&nanBits(format, fmt::format("nan.{}", shortName(format.element)))) {}

Term NanResult::where(Term condition, Pool& pool, Operands operands, Term otherwise) const {
  const auto nan = [&] {
    const Term usual = term::constant(format_->width, format_->nan.value_or(0));
    if (format_->encoding != Format::Encoding::Binary) return usual;  // There is only the one.
    const Term bits =
        pool.options().nansEqual ? pool.apply(*common_, Operands{}) : pool.apply(*own_, operands);
    return ite(isNan(*format_, bits), bits, usual);
  };
  return rarely(condition, nan, otherwise);
}

RoundingRule::RoundingRule(Rounding mode, ir::Element from, ir::Element to) : mode_(mode) {
  if (mode != Rounding::Hybrid) return;
  departs_ = &intern(fmt::format("hybrid.{}.{}", shortName(from), shortName(to)), [&](Function& function) {
    function.width = 1;
    function.meaning = Function::Meaning::Open;
    function.fact = "which way rounding mode H takes an inexact value";
    function.define = [from, to](Pool&, Operands x) {
      return term::boolean(to == ir::Element::HiF8 && !isInteger(from) &&
                           hybridDeparts(formatOf(from), x[0]));
    };
  });
}

Rounder RoundingRule::operator()(Pool& pool, Term operand) const {
  return {mode_, departs_ == nullptr ? Term{} : pool.apply(*departs_, {operand})};
}

std::optional<Rounding> parseRounding(std::string_view letter) {
  const size_t index = letter.size() == 1 ? kRoundingLetters.find(letter) : std::string_view::npos;
  if (index == std::string_view::npos) return std::nullopt;
  return static_cast<Rounding>(index);
}

std::string_view spelling(Rounding rounding) {
  return kRoundingLetters.substr(static_cast<size_t>(rounding), 1);
}

std::string_view spelling(Overflow overflow) {
  constexpr auto kNames = std::to_array<std::string_view>({"NOSAT", "SAT", "SATNAN", "OPEN"});
  return kNames.at(static_cast<size_t>(overflow));
}

}  // namespace lanesmith::numeric
