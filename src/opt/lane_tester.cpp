#include "opt/lane_tester.h"

#include <cmath>

#include "numeric/values.h"
#include "support/hash.h"

namespace lanesmith::opt {
namespace {

using Kind = LaneExpression::Kind;

uint64_t bitsIn(const Operand& scalar) { return static_cast<uint64_t>(std::get<Index>(scalar).constant()); }

}  // namespace

LaneTester::LaneTester(const analysis::OpTable& ops, ir::Element element) : ops_(ops), element_(element) {
  const std::vector<uint64_t> special = numeric::interestingValues(element);
  const auto number = [&](double value) { return numeric::fromDouble(element, value); };
  std::vector<uint64_t> holes{number(3.3),
                              number(0.3),
                              number(-5.7),
                              number(0),
                              number(-0.0),
                              number(1),
                              numeric::lowest(element),
                              numeric::highest(element),
                              special.back()};
  for (size_t i = 0; i < special.size(); i += 4) holes.push_back(special[i]);

  uint64_t state = 1;
  const auto random = [&] { return (state = mix(state, 1)) >> 16; };
  for (const uint64_t a : holes) {
    const uint64_t b = samples_.size() < 3 ? number(7.1) : special[random() % special.size()];
    Sample& sample = samples_.emplace_back();
    sample.holes = {{"#a", Index(static_cast<int64_t>(a))}, {"#b", Index(static_cast<int64_t>(b))}};
    std::vector<uint64_t> lanes(static_cast<size_t>(ir::Type::vreg(element).lanes));
    for (const char* name : {"x", "y", "z"}) {
      // Lanes often equal a hole, a zero or the lane of the register before, where comparisons turn.
      for (uint64_t& lane : lanes) {
        const std::array choices{lane,
                                 a,
                                 number(random() % 2 == 0 ? 0.0 : -0.0),
                                 special[random() % special.size()],
                                 special[random() % special.size()],
                                 number(static_cast<double>(random() % 2000) / 97 - 10),
                                 number(static_cast<double>(random() % 2000) / 97 - 10),
                                 random()};
        lane = choices[random() % choices.size()];
      }
      sample.known[name] = registerOf(lanes);
    }
  }
}

double LaneTester::firstHole(size_t sample) const {
  return numeric::toDouble(element_, bitsIn(samples_[sample].holes.at("#a")));
}

isa::Value LaneTester::registerOf(const std::vector<uint64_t>& lanes) const {
  isa::Value value;
  for (const uint64_t lane : lanes) {
    for (int bit = 0; bit < ir::bits(element_); bit += 8)
      value.terms.push_back(term::constant(8, lane >> bit));
  }
  return value;
}

isa::Value LaneTester::evaluate(const LaneExpression& expression, Sample& sample) {
  if (const std::optional<Operand> scalar = scalarOf(expression, element_, sample.holes))
    return registerOf(std::vector(static_cast<size_t>(ir::Type::vreg(element_).lanes), bitsIn(*scalar)));
  if (expression.kind == Kind::Register) return sample.known.at(expression.name);
  const OpInfo& info = *instructionOf(ops_, expression, element_);
  std::vector<isa::Value> operands;
  for (const LaneExpression& argument : expression.arguments) {
    const ir::Type& type = info.form.operands[operands.size()];
    if (isScalar(type)) {
      const uint64_t bits = bitsIn(scalarOf(argument, element_, sample.holes).value());
      operands.push_back(analysis::filled(type, static_cast<int64_t>(bits)));
      continue;
    }
    const std::string text = spelling(argument);
    if (!sample.known.contains(text)) sample.known.emplace(text, evaluate(argument, sample));
    operands.push_back(sample.known.at(text));
  }
  if (operands.size() < info.form.operands.size())
    operands.push_back(analysis::filled(info.form.operands.back(), 1));
  return ops_.run(info, pool_, operands).results.front();
}

LaneTester::Fingerprint LaneTester::run(const LaneExpression& expression, size_t sample) {
  const std::vector<term::Term> bytes = evaluate(expression, samples_[sample]).terms;
  const auto size = static_cast<size_t>(ir::bytes(element_));
  Fingerprint print;
  for (size_t at = 0; at < bytes.size(); at += size) {
    const term::Term lane = term::join(std::span(bytes).subspan(at, size));
    print.bits = mix(print.bits, lane.value() + 1);
    print.values = mix(print.values, numeric::isNan(element_, lane).is(1) ? 0 : lane.value() + 1);
  }
  return print;
}

}  // namespace lanesmith::opt
