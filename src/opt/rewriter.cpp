#include "opt/rewriter.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "ir/integers.h"
#include "ir/op_kind.h"

namespace lanesmith::opt {

using ir::Element;
using ir::Type;

Element unsignedOf(int laneBytes) { return ir::integerOf(8 * laneBytes, ir::Sign::Unsigned); }

Type scalarFor(Element element) {
  return Type::scalar(ir::isInteger(element) ? ir::integerOf(ir::bits(element), ir::Sign::Signless)
                                             : element);
}

bool Rewriter::run(LoopNest& nest, const Rule& rule) {
  Rewriter rewriter(nest);
  rewriter.visit(nest.body, rule);
  return rewriter.changed_;
}

void Rewriter::rename(ValueId& value) const {
  if (const auto found = replaced_.find(value); found != replaced_.end()) value = found->second;
}

void Rewriter::define(const Statement& statement) {
  if (statement.isLoop()) return;
  for (const ValueId result : statement.results) definitions_.try_emplace(result, statement);
}

void Rewriter::visit(Block& block, const Rule& rule) {
  Block made;
  for (Statement& statement : block) {
    for (Operand& operand : statement.operands) {
      if (auto* value = std::get_if<ValueId>(&operand)) rename(*value);
    }
    if (statement.isLoop()) {
      ++depth_;
      visit(statement.body, rule);
      --depth_;
      for (ValueId& next : statement.nexts) rename(next);
    }
    block_ = &made;
    const size_t before = made.size();
    const ValueId unused = nest_.nextId;
    std::optional<Values> results;
    try {
      results = rule(*this, statement);
    } catch (const NoMatch&) {
      results.reset();
    }
    if (results) {
      changed_ = true;
      for (size_t i = 0; i < results->size(); ++i) replaced_[statement.results[i]] = (*results)[i];
    } else {
      made.resize(before);
      for (; nest_.nextId > unused; --nest_.nextId) {
        definitions_.erase(nest_.nextId - 1);
        constants_.erase(nest_.nextId - 1);
      }
      made.push_back(std::move(statement));
    }
    for (const Statement& added : std::span(made).subspan(before)) define(added);
    std::ranges::sort(erased_, std::greater{});
    for (const size_t position : std::exchange(erased_, {})) {
      if (results) made.erase(made.begin() + static_cast<ptrdiff_t>(position));
    }
  }
  block = std::move(made);
}

const Statement* Rewriter::definition(ValueId value) const {
  const auto found = definitions_.find(value);
  return found == definitions_.end() ? nullptr : &found->second;
}

const isa::Value* Rewriter::constantOf(ValueId value) {
  if (const auto known = constants_.find(value); known != constants_.end())
    return known->second ? &*known->second : nullptr;
  const Statement* maker = definition(value);
  constants_[value] = std::nullopt;
  if (maker == nullptr || !isPure(*maker)) return nullptr;
  std::vector<isa::Value> operands;
  for (size_t i = 0; i < maker->operands.size(); ++i) {
    if (const auto* index = std::get_if<Index>(&maker->operands[i])) {
      const Index bits = maker->is(OpClass::TailMask) ? maximum(*index, 0) : *index;
      if (!bits.isConstant()) return nullptr;
      operands.push_back(analysis::filled(maker->info->form.operands[i], bits.constant()));
    } else if (const isa::Value* known = constantOf(maker->value(i))) {
      operands.push_back(*known);
    } else {
      return nullptr;
    }
  }
  term::Pool pool(term::Pool::Mode::Prove);
  const auto position = std::ranges::find(maker->results, value) - maker->results.begin();
  isa::Value result = nest_.ops->run(*maker->info, pool, operands).results[position];
  if (!std::ranges::all_of(result.terms, &term::Term::isConstant)) return nullptr;
  return &constants_[value].emplace(std::move(result));
}

std::vector<int64_t> Rewriter::lanesOf(ValueId value, int laneBytes) {
  const isa::Value* known = constantOf(value);
  if (known == nullptr) throw NoMatch{};
  std::vector<int64_t> lanes;
  for (size_t at = 0; at < known->terms.size(); at += laneBytes)
    lanes.push_back(static_cast<int64_t>(term::join(std::span(known->terms).subspan(at, laneBytes)).value()));
  return lanes;
}

bool Rewriter::isUnmasked(const Statement& statement) {
  const isa::Traits& traits = statement.info->traits();
  if (!statement.mask() || traits.ignoresMask) return true;
  const isa::Value* mask = constantOf(*statement.mask());
  for (size_t bit = 0; mask != nullptr && bit < traits.maskBits.size(); ++bit) {
    if (traits.maskBits[bit] && !mask->terms[bit].is(1)) return false;
  }
  return mask != nullptr;
}

bool Rewriter::isUniform(ValueId value) const {
  const Statement* maker = definition(value);
  if (maker == nullptr) return false;
  bool uniform = maker->is(OpClass::LaneWise);
  forEachUse(*maker, [&](ValueId operand) { uniform = uniform && isUniform(operand); });
  return uniform || (maker->is(OpClass::Load) && maker->info->extent > 0 && maker->info->extent <= 4);
}

Values Rewriter::add(const isa::Form& form, std::vector<Operand> operands, const ir::Op* source) {
  const OpInfo* info = nest_.ops->find(form);
  if (info == nullptr) throw NoMatch{};
  return add({info, std::move(operands), {}, source});
}

Values Rewriter::add(Statement statement) {
  statement.results.resize(statement.info->form.results.size());
  for (ValueId& result : statement.results) result = nest_.fresh();
  define(statement);
  return block_->emplace_back(std::move(statement)).results;
}

ValueId Rewriter::allLanes(int laneBytes) {
  return add(
      {fmt::format("pto.pset_b{}", 8 * laneBytes), {}, {Type::mask(laneBytes)}, {{"pattern", "PAT_ALL"}}},
      {})[0];
}

ValueId Rewriter::widened(ValueId mask) {
  const isa::Value* bits = constantOf(mask);
  if (bits == nullptr || !bits->terms[0].is(1)) throw NoMatch{};
  return allLanes(bits->terms[1].is(1) ? 1 : bits->terms[2].is(1) ? 2 : 4);
}

ValueId Rewriter::firstLanes(int laneBytes, const Index& count) {
  const Type word = Type::scalar(Element::I32);
  return add({fmt::format("pto.plt_b{}", 8 * laneBytes), {word}, {Type::mask(laneBytes), word}}, {count})[0];
}

ValueId Rewriter::splat(Element element, const Index& bits) {
  return add({"pto.vbr", {scalarFor(element)}, {Type::vreg(element)}}, {bits})[0];
}

ValueId Rewriter::iota(int laneBytes) {
  const Element element = ir::integerOf(8 * laneBytes, ir::Sign::Signed);
  return add({"pto.vci", {scalarFor(element)}, {Type::vreg(element)}, {{"order", "ASC"}}}, {Index(0)})[0];
}

ValueId Rewriter::compute(const std::string& name, Element element, std::vector<Operand> operands) {
  const bool shifts = ir::isA(name, ir::OpKind::Shift);
  isa::Form form{name, {}, {Type::vreg(element)}};
  for (const Operand& operand : operands) {
    form.operands.push_back(std::holds_alternative<ValueId>(operand)
                                ? Type::vreg(element)
                                : scalarFor(shifts ? Element::I16 : element));
  }
  form.operands.push_back(Type::mask(ir::bytes(element)));
  operands.emplace_back(allLanes(ir::bytes(element)));
  return add(form, std::move(operands))[0];
}

Values Rewriter::shuffle(const std::string& name, Element element, ValueId a, ValueId b) {
  const std::vector pair(2, Type::vreg(element));
  return add({name, pair, pair}, {a, b});
}

ValueId Rewriter::permute(Element element, ValueId from, ValueId indices) {
  const Type type = Type::vreg(element);
  return add({"pto.vselr", {type, Type::vreg(unsignedOf(ir::bytes(element)))}, {type}}, {from, indices})[0];
}

}  // namespace lanesmith::opt
