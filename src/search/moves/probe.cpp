#include "search/moves/probe.h"

#include <algorithm>

#include "term/rewrite.h"

namespace lanesmith::search {
namespace {

using term::Term;
using Kind = ir::Type::Kind;

// The spaces of variables, besides those of `Origin::operand`.
constexpr int kScalar = -2;
constexpr int kArbitrary = -3;

}  // namespace

Probe::Probe(const isa::Isa& isa, const isa::Form& form, const Stimulus& stimulus) {
  const isa::Instruction instruction = isa.bind(form);
  const std::vector<isa::Value> values = operandsOf(form, stimulus);
  std::vector<const isa::Value*> operands;
  for (const isa::Value& value : values) operands.push_back(&value);
  std::vector<isa::Value> results(form.results.size());
  instruction.evaluate(*this, operands, results);
  for (const isa::Value& result : results)
    results_.insert(results_.end(), result.terms.begin(), result.terms.end());
  std::ranges::sort(loaded_);
  loaded_.erase(std::unique(loaded_.begin(), loaded_.end()), loaded_.end());
}

std::vector<isa::Value> Probe::operandsOf(const isa::Form& form, const Stimulus& stimulus) {
  std::vector<isa::Value> values;
  int vectors = 0;
  size_t scalars = 0;
  for (const ir::Type& type : form.operands) {
    std::vector<Term>& terms = values.emplace_back().terms;
    const int laneBytes = ir::bytes(type.element);
    if (type.is(Kind::Pointer) || type.element == ir::Element::Index) {
      terms = {term::constant(64, type.is(Kind::Pointer) ? 0 : stimulus.index)};
    } else if (type.is(Kind::Scalar)) {
      const int width = ir::bits(type.element);
      terms = {scalars < stimulus.scalars.size() ? term::constant(width, stimulus.scalars[scalars])
                                                 : pool_.variable(width, {kScalar, std::ssize(values)})};
      ++scalars;
    } else if (type.is(Kind::Mask) && &type == &form.operands.back() && stimulus.activeLanes) {
      for (int bit = 0; bit < ir::kRegisterBytes; ++bit)
        terms.push_back(term::boolean(bit % laneBytes == 0 && bit / laneBytes < *stimulus.activeLanes));
    } else {
      const auto given = stimulus.registers.find(vectors);
      const int width = type.is(Kind::Mask) ? 1 : 8;
      for (int i = 0; i < ir::kRegisterBytes; ++i)
        terms.push_back(given == stimulus.registers.end() ? pool_.variable(width, {vectors, i})
                                                          : term::constant(width, given->second[i]));
      ++vectors;
    }
  }
  return values;
}

int64_t Probe::offsetOf(isa::Pipe pipe, const isa::Address& at) {
  plain_ &= pipe == isa::Pipe::Vector;
  return static_cast<int64_t>(concrete(at.offset));
}

void Probe::load(isa::Pipe pipe, const isa::Address& at, std::span<Term> bytes, Term when) {
  int64_t offset = offsetOf(pipe, at);
  for (Term& byte : bytes) {
    if (!when.is(0)) loaded_.push_back(offset);
    byte = pool_.variable(8, {Origin::kMemory, offset++});
  }
}

void Probe::store(isa::Pipe pipe, const isa::Address& at, std::span<const Term> bytes,
                  std::span<const Term> enabled) {
  const int64_t offset = offsetOf(pipe, at);
  for (size_t i = 0; i < bytes.size(); ++i)
    if (concrete(enabled[i]) != 0) stored_[offset + static_cast<int64_t>(i)] = bytes[i];
}

void Probe::requireAligned(const isa::Address&, int alignment, Term when) {
  if (!when.is(0)) alignment_ = std::max(alignment_, alignment);
}

uint64_t Probe::concrete(Term value) {
  plain_ &= value.isConstant();
  return value.isConstant() ? value.value() : 0;
}

Term Probe::arbitrary(int width) { return pool_.variable(width, {kArbitrary, arbitraries_++}); }

std::optional<Origin> Probe::originOf(Term byte) {
  if (byte.isConstant()) return std::nullopt;
  const term::Node& node = byte.node();
  if (node.kind != term::Kind::Variable || node.symbol.space < Origin::kMemory) return std::nullopt;
  return Origin{node.symbol.space, node.symbol.index};
}

std::optional<std::vector<Origin>> Probe::originsOf(std::span<const Term> terms) {
  std::vector<Origin> origins;
  bool specified = true;
  term::visitNodes(terms, [&](const term::Node& node) {
    if (node.kind != term::Kind::Variable) return true;
    specified &= node.symbol.space != kArbitrary;
    if (node.symbol.space != kScalar) origins.push_back({node.symbol.space, node.symbol.index});
    return false;
  });
  return specified ? std::optional(std::move(origins)) : std::nullopt;
}

void Probe::openFunctions() {
  for (Term& result : results_) {
    if (result.isConstant() || result.node().kind != term::Kind::Apply) continue;
    const term::Function& function = *result.node().function;
    if (function.meaning != term::Function::Meaning::Exact) continue;
    result = term::extract(function.define(pool_, result.node().operands), result.low(), result.width());
  }
}

}  // namespace lanesmith::search
