#include "search/lift/lane_op.h"

#include <algorithm>

#include "exec/values.h"
#include "ir/op_kind.h"
#include "search/lift/analysis.h"
#include "term/rewrite.h"

namespace lanesmith::lift {
namespace {

using Kind = LaneOperand::Kind;
using term::Term;

constexpr int kOperandsOfAKind = 16;

Kind kindOf(const ir::Type& type) {
  return isVector(type) ? Kind::Vector : isMask(type) ? Kind::Mask : Kind::Scalar;
}

/// Numbers an operand by its kind and its rank in that kind, which a VMI op shares with its VPTO op.
int32_t spaceOf(const isa::Form& form, size_t position) {
  const Kind kind = kindOf(form.operands[position]);
  const auto rank = std::ranges::count(std::span(form.operands).first(position), kind, kindOf);
  return static_cast<int32_t>(kind) * kOperandsOfAKind + static_cast<int32_t>(rank);
}

std::optional<size_t> positionOf(const isa::Form& form, int32_t space) {
  for (size_t i = 0; i < form.operands.size(); ++i) {
    if (spaceOf(form, i) == space) return i;
  }
  return std::nullopt;
}

/// What one lane of `type` holds, in an op of this `form`. Two bf16 go with each byte of fp4.
ir::Element laneOf(const ir::Type& type, const isa::Form& form) {
  const auto isFourBit = [](const ir::Type& other) {
    return other.element == ir::Element::F4E1M2x2 || other.element == ir::Element::F4E2M1x2;
  };
  if (isMask(type)) return ir::Element::I1;
  const bool paired =
      std::ranges::any_of(form.operands, isFourBit) || std::ranges::any_of(form.results, isFourBit);
  return paired && type.element == ir::Element::BF16 ? ir::Element::BF16x2 : type.element;
}

/// The terms of an `isa::Value` in one lane.
size_t laneSize(const ir::Type& type, const isa::Form& form) {
  return isVector(type) ? static_cast<size_t>(ir::bytes(laneOf(type, form))) : 1;
}

/// The lanes of the result of `form`, when each lane of each operand is a variable. Masks that `model` lacks
/// are all true.
std::vector<Term> probe(const isa::Instruction& instruction, const isa::Form& form, const isa::Form& model,
                        uint64_t ctrl, term::Pool& pool) {
  std::vector<isa::Value> operands;
  for (size_t i = 0; i < form.operands.size(); ++i) {
    const ir::Type& type = form.operands[i];
    std::vector<Term>& terms = operands.emplace_back(filled(type, 1)).terms;
    const int32_t space = spaceOf(form, i);
    if (!positionOf(model, space)) continue;
    const auto size = laneSize(type, form);
    for (size_t lane = 0; lane < terms.size() / size; ++lane) {
      const Term variable = pool.variable(exec::shapeOf(type).width * static_cast<int>(size),
                                          {space, static_cast<int64_t>(lane)});
      term::split(variable, std::span(terms).subspan(lane * size, size));
    }
  }
  const std::vector<Term> terms = evaluate(instruction, ctrl, pool, operands, 1).results.front().terms;
  const auto size = laneSize(form.results.front(), form);
  std::vector<Term> lanes;
  for (size_t at = 0; at < terms.size(); at += size)
    lanes.push_back(term::join(std::span(terms).subspan(at, size)));
  return lanes;
}

/// None if some lane reads two lanes of one operand.
std::optional<std::vector<LaneOperand>> dependences(const isa::Form& form, std::span<const Term> lanes) {
  std::vector<LaneOperand> operands;
  for (const ir::Type& type : form.operands) {
    operands.push_back(
        {kindOf(type), laneOf(type, form), static_cast<int>(operands.size()), std::vector(lanes.size(), -1)});
  }
  bool laneWise = true;
  for (size_t lane = 0; lane < lanes.size() && laneWise; ++lane) {
    term::visitNodes(lanes.subspan(lane, 1), [&](const term::Node& node) {
      if (node.kind != term::Kind::Variable) return true;
      if (const auto position = positionOf(form, node.symbol.space)) {
        int& read = operands[*position].lanes[lane];
        laneWise &= read < 0 || read == node.symbol.index;
        read = static_cast<int>(node.symbol.index);
      }
      return false;
    });
  }
  return laneWise ? std::optional(std::move(operands)) : std::nullopt;
}

/// Whether the operands of `candidate` are those of `logical` but for their order, signedness and a mask.
bool takesSameOperands(const isa::Form& candidate, const isa::Form& logical) {
  const auto alike = [&](const ir::Type& a, const ir::Type& b) {
    return kindOf(a) == kindOf(b) && ir::bits(laneOf(a, candidate)) == ir::bits(laneOf(b, logical));
  };
  if (candidate.results.size() != 1 || !alike(candidate.results[0], logical.results[0])) return false;
  for (size_t i = 0; i < candidate.operands.size(); ++i) {
    const ir::Type& type = candidate.operands[i];
    if (!isVector(type) && !isMask(type) && !isScalar(type)) return false;
    const auto position = positionOf(logical, spaceOf(candidate, i));
    const bool governs = isMask(type) && i + 1 == candidate.operands.size();
    if (position ? !alike(type, logical.operands[*position]) : !governs) return false;
  }
  return true;
}

/// The ops that may implement a VMI op, the likeliest first.
std::vector<std::string> counterparts(const isa::Isa& isa, const std::string& name) {
  std::vector<std::string> names{namesakeOf(name), "pto.vcvt"};
  for (std::string& other : isa.opNames()) {
    if (ir::isA(other, ir::Dialect::Vpto) && std::ranges::find(names, other) == names.end())
      names.push_back(std::move(other));
  }
  return names;
}

/// The element types of `form` and, as VPTO may spell them otherwise, the integers of their widths.
std::vector<ir::Element> elementsOf(const isa::Form& form) {
  using enum ir::Element;
  std::vector<ir::Element> elements;
  const auto add = [&](ir::Element element) {
    if (std::ranges::find(elements, element) == elements.end()) elements.push_back(element);
  };
  for (const auto& types : {form.operands, form.results}) {
    for (const ir::Type& type : types) {
      if (!isMask(type)) add(type.element == BF16x2 ? BF16 : type.element);
    }
  }
  for (const ir::Element element : std::vector(elements)) {
    for (const ir::Element integer : {S8, U8, S16, U16, S32, U32}) {
      if (ir::bits(integer) == ir::bits(element)) add(integer);
    }
  }
  if (elements.empty()) add(I32);
  return elements;
}

/// The VPTO form whose first lane is the very term that `logical` has there.
std::optional<isa::Form> implementation(const isa::Isa& isa, const isa::Form& logical, Term lane,
                                        uint64_t ctrl, term::Pool& pool) {
  const std::vector<ir::Element> elements = elementsOf(logical);
  for (const std::string& name : counterparts(isa, logical.name)) {
    // Listed forms first, and of those the ones that need no bitcast.
    std::multimap<std::pair<bool, bool>, isa::Form> forms;
    for (isa::LegalForm& legal : isa.forms(name, elements)) {
      if (!takesSameOperands(legal.form, logical)) continue;
      const bool retyped = legal.form.results[0].element != logical.results[0].element;
      forms.emplace(std::pair(!legal.listed, retyped), std::move(legal.form));
    }
    for (const auto& [rank, form] : forms) {
      const isa::Instruction instruction = isa.bind(form);
      const bool plain = !instruction.traits().loads && !instruction.traits().stores;
      if (plain && probe(instruction, form, logical, ctrl, pool).front() == lane) return form;
    }
  }
  return std::nullopt;
}

std::optional<LaneOp> derive(const isa::Isa& isa, const isa::Form& form, ir::Language language,
                             uint64_t ctrl) {
  if (form.results.size() != 1 || !std::ranges::any_of(form.operands, ir::isData)) return std::nullopt;
  term::Pool pool(term::Pool::Mode::Prove);
  const std::vector<Term> lanes = probe(isa.bind(form, language), form, form, ctrl, pool);
  const std::optional<std::vector<LaneOperand>> operands = dependences(form, lanes);
  if (!operands) return std::nullopt;
  const std::optional<isa::Form> physical =
      isLogical(form.results[0]) ? implementation(isa, form, lanes.front(), ctrl, pool) : form;
  if (!physical) return std::nullopt;

  const ir::Type& result = physical->results[0];
  LaneOp op{physical->name, physical->attributes, {}, laneOf(result, *physical)};
  std::erase_if(op.attributes, [](const ir::Attribute& attribute) { return attribute.name == "part"; });
  std::ranges::sort(op.attributes, {}, &ir::Attribute::name);
  for (size_t i = 0; i < physical->operands.size(); ++i) {
    const auto position = positionOf(form, spaceOf(*physical, i));
    if (!position) continue;
    LaneOperand& operand = op.operands.emplace_back((*operands)[*position]);
    operand.element = laneOf(physical->operands[i], *physical);
  }
  return op;
}

}  // namespace

std::string namesakeOf(std::string_view logical) {
  return std::string(ir::prefixOf(ir::Dialect::Vpto)).append(ir::mnemonicOf(logical));
}

const LaneOp* LaneOps::find(const isa::Form& form) {
  const auto [entry, added] = known_.try_emplace(isa::spelling(form));
  if (added) entry->second = derive(isa_, form, language_, ctrl_);
  return entry->second ? &*entry->second : nullptr;
}

}  // namespace lanesmith::lift
