#include "prove/lane/lane_class.h"

#include <map>
#include <set>

#include "term/rewrite.h"

namespace lanesmith::prove {

using term::Kind;
using term::Node;
using term::Term;

namespace {

/// The highest nodes that both terms reach, if at most `most` others lie above them.
std::optional<std::set<const Node*>> sharedNodes(Term a, Term b, size_t most) {
  constexpr int kBoth = 3;
  // A node's users all have greater ids, so it is taken only once both sides have had their say.
  std::map<uint32_t, std::pair<const Node*, int>> pending;
  const auto reach = [&](Term term, int sides) {
    if (!term.isConstant())
      pending.try_emplace(term.node().id, &term.node(), 0).first->second.second |= sides;
  };
  reach(a, 1);
  reach(b, 2);
  std::set<const Node*> shared;
  for (size_t taken = 0; !pending.empty(); pending.erase(std::prev(pending.end()))) {
    const auto [node, sides] = pending.rbegin()->second;
    if (sides == kBoth) {
      shared.insert(node);
      continue;
    }
    if (++taken > most) return std::nullopt;
    for (const Term operand : node->operands) reach(operand, sides);
  }
  return shared;
}

}  // namespace

class LaneClass::Encoder {
 public:
  Encoder(LaneClass& result, std::set<const Node*> leaves, size_t mostSteps, std::vector<Input>& inputs)
      : result_(result),
        leaves_(std::move(leaves)),
        left_(static_cast<int64_t>(mostSteps)),
        inputs_(inputs) {}

  [[nodiscard]] bool overflowed() const { return left_ < 0; }

  Operand encode(Term term) {
    const auto width = static_cast<uint8_t>(term.width());
    if (term.isConstant() || overflowed())
      return {.width = width, .value = term.isConstant() ? term.value() : 0};
    const Node& node = term.node();
    if (node.kind == Kind::Variable || leaves_.contains(&node))
      return {encodeLeaf(term), static_cast<uint8_t>(term.low() % 8), width};
    const auto [entry, isNew] = steps_.try_emplace({&node, -1});
    if (isNew) {
      --left_;
      std::vector<Operand> operands;
      for (const Term operand : node.operands) operands.push_back(encode(operand));
      entry->second = add({node.kind, node.width, 0, node.function}, operands);
    }
    return {entry->second, static_cast<uint8_t>(term.low()), width};
  }

 private:
  int32_t add(Step step, std::span<const Operand> operands) {
    step.operandCount = static_cast<uint32_t>(operands.size());
    result_.steps_.push_back(step);
    result_.operands_.insert(result_.operands_.end(), operands.begin(), operands.end());
    return static_cast<int32_t>(result_.steps_.size()) - 1;
  }

  /// The bytes that `term` lies in, each an input of its own.
  int32_t encodeLeaf(Term term) {
    std::vector<Operand> bytes;
    const size_t known = inputs_.size();
    for (int byte = term.low() / 8; byte * 8 < term.low() + term.width(); ++byte) {
      const auto [entry, isNew] = steps_.try_emplace({&term.node(), byte});
      if (isNew) {
        entry->second = add({Kind::Variable, 8}, {});
        inputs_.push_back(entry->first);
      }
      bytes.insert(bytes.begin(), {entry->second, 0, 8});
    }
    if (inputs_.size() > known) result_.groups_.push_back(static_cast<uint8_t>(inputs_.size() - known));
    return bytes.size() == 1 ? bytes[0].step
                             : add({Kind::Concat, static_cast<uint8_t>(bytes.size() * 8)}, bytes);
  }

  LaneClass& result_;
  std::set<const Node*> leaves_;
  int64_t left_;
  std::vector<Input>& inputs_;
  std::map<Input, int32_t> steps_;  ///< A whole node has byte -1.
};

std::optional<LaneClass> LaneClass::of(Term a, Term b, Depth depth, size_t mostSteps,
                                       std::vector<Input>& inputs) {
  auto leaves = depth == Depth::Shared ? sharedNodes(a, b, mostSteps) : std::set<const Node*>{};
  if (!leaves) return std::nullopt;
  LaneClass result;
  inputs.clear();
  Encoder encoder(result, std::move(*leaves), mostSteps, inputs);
  const std::array both{encoder.encode(a), encoder.encode(b)};
  if (encoder.overflowed()) return std::nullopt;
  result.operands_.insert(result.operands_.end(), both.begin(), both.end());
  return result;
}

std::pair<Term, Term> LaneClass::build(term::Pool& pool, std::span<const Term> inputs) const {
  std::vector<Term> values;
  auto nextOperand = operands_.begin();
  auto nextInput = inputs.begin();
  const auto take = [&] {
    const Operand& operand = *nextOperand++;
    return operand.step < 0 ? term::constant(operand.width, operand.value)
                            : extract(values[operand.step], operand.low, operand.width);
  };
  std::vector<Term> operands;
  for (const Step& step : steps_) {
    operands.clear();
    while (operands.size() < step.operandCount) operands.push_back(take());
    const Node node{.kind = step.kind, .width = step.width, .function = step.function};
    values.push_back(step.kind == Kind::Variable ? *nextInput++ : rebuild(pool, node, operands));
  }
  const Term first = take();
  return {first, take()};
}

}  // namespace lanesmith::prove
