#include "search/lift/analysis.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "search/lanes.h"

namespace lanesmith::lift {
namespace {

/// Where an operand that is not constant is probed: above any register's lane count, and within an i16.
constexpr int64_t kProbe = 4096;

using Observe = std::function<std::vector<int64_t>(const Evaluation&)>;

bool hasForm(const ir::Type& type) { return isScalar(type) || isPointer(type); }

/// Fits what `observe` reads from the spec of `op` as affine functions of its integers and pointers.
std::vector<Affine> fit(const Analysis& analysis, const ir::Op& op, const Observe& observe) {
  std::vector<isa::Value> operands;
  for (const ir::ValueId operand : op.operands) {
    const ir::Type& type = analysis.typeOf(operand);
    if (type.is(ir::Type::Kind::Align)) return {};
    const Affine& form = analysis.form(operand);
    operands.push_back(filled(type, !hasForm(type) ? 1 : form.isConstant() ? form.constant : kProbe));
  }
  term::Pool pool;
  const auto probe = [&] {
    return observe(evaluate(*analysis.instruction(op), analysis.function().entryCtrl, pool, operands,
                            op.results.size()));
  };
  const std::vector<int64_t> origin = probe();
  std::vector<Affine> fitted;
  for (const int64_t value : origin) fitted.push_back({value});
  for (size_t i = 0; i < operands.size(); ++i) {
    const ir::Type& type = analysis.typeOf(op.operands[i]);
    const Affine& form = analysis.form(op.operands[i]);
    if (!hasForm(type) || form.isConstant()) continue;
    operands[i] = filled(type, kProbe + 1);
    const std::vector<int64_t> moved = probe();
    operands[i] = filled(type, kProbe);
    if (moved.size() != origin.size()) return {};
    for (size_t j = 0; j < origin.size(); ++j)
      fitted[j] = fitted[j] + (form + -kProbe) * (moved[j] - origin[j]);
  }
  return fitted;
}

}  // namespace

ir::Op withoutRegions(const ir::Op& op) {
  return {op.name, op.operands, op.results, op.attributes, {}, op.location, op.span};
}

std::vector<const ir::Op*> cone(const Analysis& analysis, std::vector<ir::ValueId> values,
                                std::string_view boundary) {
  std::map<int, const ir::Op*> found;
  while (!values.empty()) {
    const ir::ValueId value = values.back();
    values.pop_back();
    const ir::Op* op = analysis.definition(value);
    if (op == nullptr || !isData(analysis.typeOf(value)) || !found.emplace(analysis.position(*op), op).second)
      continue;
    if (op->name != boundary) values.insert(values.end(), op->operands.begin(), op->operands.end());
  }
  std::vector<const ir::Op*> ops;
  for (const auto& [position, op] : found) ops.push_back(op);
  return ops;
}

std::optional<int64_t> Loop::trips() const {
  if (!extent.isConstant()) return std::nullopt;
  return std::max<int64_t>(ceilDiv(extent.constant, step), 0);
}

Analysis::Analysis(const isa::Isa& isa, const ir::Function& function)
    : isa_(isa), function_(function), values_(function.values.size()) {
  for (ir::ValueId value = 0; value < values_.size(); ++value) values_[value].form = Affine::atom(value);
  visit(function.body, nullptr);
}

bool Analysis::definedInside(ir::ValueId value, const ir::Op& op) const {
  for (const ir::Op* around = owner(value); around != nullptr; around = parent(*around)) {
    if (around == &op) return true;
  }
  return false;
}

const isa::Instruction* Analysis::instruction(const ir::Op& op) const {
  const auto& found = ops_.at(&op).instruction;
  return found ? &*found : nullptr;
}

const Loop* Analysis::loop(const ir::Op& op) const {
  const auto& found = ops_.at(&op).loop;
  return found ? &*found : nullptr;
}

const Loop* Analysis::loopCountedBy(ir::ValueId atom) const {
  const Loop* around = owner(atom) != nullptr ? loop(*owner(atom)) : nullptr;
  return around != nullptr && around->counter == atom ? around : nullptr;
}

std::optional<ir::ValueId> Analysis::root(const Affine& address) const {
  for (const auto& [atom, coefficient] : address.terms) {
    if (atom < values_.size() && isPointer(typeOf(atom))) return atom;
  }
  return std::nullopt;
}

int Analysis::alignmentOf(const Affine& address) const {
  int64_t evident = std::gcd(int64_t{search::kBlockBytes}, address.constant % search::kBlockBytes);
  for (const auto& [atom, coefficient] : address.terms) {
    const bool isArgument = owner(atom) == nullptr && definition(atom) == nullptr;
    if (!isArgument || !isPointer(typeOf(atom)))
      evident = std::gcd(evident, coefficient % search::kBlockBytes);
  }
  return static_cast<int>(evident);
}

std::optional<Affine> Analysis::addressOffset(const ir::Op& op) const {
  const std::vector<Affine> addresses = fit(*this, op, [](const Evaluation& run) { return run.accesses; });
  const auto differs = [&](const Affine& address) { return address.terms != addresses.front().terms; };
  if (addresses.empty() || std::ranges::any_of(addresses, differs)) return std::nullopt;
  return addresses.front().variablePart();
}

void Analysis::visit(const ir::Region& region, const ir::Op* owner) {
  for (const ir::ValueId argument : region.arguments) values_[argument].owner = owner;
  for (const ir::Op& op : region.ops) {
    OpFacts& facts = ops_.emplace(&op, OpFacts{owner, static_cast<int>(ops_.size()), fences_}).first->second;
    for (const ir::ValueId operand : op.operands) values_[operand].used = true;
    for (const ir::ValueId result : op.results) {
      values_[result].definition = &op;
      values_[result].owner = owner;
    }
    if (isInstruction(op)) {
      const isa::Traits& traits = facts.instruction.emplace(isa_.bind(function_, op)).traits();
      fences_ += traits.synchronizes || traits.writesSpecial ? 1 : 0;
      deriveResults(op);
    } else if (op.name == "scf.for" && form(op.operands[2]).isConstant() &&
               form(op.operands[2]).constant > 0) {
      visitLoop(op);
    } else {
      for (const ir::Region& nested : op.regions) visit(nested, &op);
    }
  }
}

void Analysis::visitLoop(const ir::Op& op) {
  const ir::Region& body = op.regions.front();
  const Affine& lower = form(op.operands[0]);
  const Loop loop{body.arguments.front(), lower, form(op.operands[1]) - lower, form(op.operands[2]).constant};
  ops_[&op].loop = loop;
  values_[loop.counter].form = lower + Affine::atom(loop.counter) * loop.step;
  visit(body, &op);
  closeCarried(op, loop);
}

/// A carried value that moves by a constant on each trip gets a closed form, as do those made from it.
void Analysis::closeCarried(const ir::Op& op, const Loop& loop) {
  const ir::Region& body = op.regions.front();
  for (size_t i = 0; i < op.results.size(); ++i) {
    const ir::ValueId carried = body.arguments[i + 1];
    const Affine step = form(body.ops.back().operands[i]) - Affine::atom(carried);
    if (!hasForm(typeOf(carried)) || !step.isConstant()) continue;
    const Affine initial = form(op.operands[i + 3]);
    const Affine closed = initial + Affine::atom(loop.counter) * step.constant;
    const auto close = [&](Affine& open) {
      if (open.coefficient(carried) != 0) open = open.with(carried, closed);
    };
    for (ValueFacts& value : values_) close(value.form);
    ir::walk(body, [&](const ir::Op& nested) {
      if (std::optional<Loop>& inner = ops_[&nested].loop) {
        close(inner->lower);
        close(inner->extent);
      }
    });
    if (const auto trips = loop.trips()) values_[op.results[i]].form = initial + step * *trips;
  }
}

void Analysis::deriveResults(const ir::Op& op) {
  const auto resultIs = [&](auto kind) {
    return std::ranges::any_of(op.results, [&](ir::ValueId result) { return kind(typeOf(result)); });
  };
  const auto known = [&](ir::ValueId value) { return hasForm(typeOf(value)) && form(value).isConstant(); };
  const isa::Traits& traits = instruction(op)->traits();
  const bool folds = !traits.loads && !traits.stores && !traits.arbitrary && !traits.readsSpecial &&
                     !traits.synchronizes && std::ranges::all_of(op.operands, known);
  if (!resultIs(hasForm)) return;
  if (!folds && op.name.starts_with("arith.")) {
    if (std::optional<Affine> result = arithmetic(op)) values_[op.results.front()].form = std::move(*result);
    return;
  }
  // What else is affine is a pointer that an op moves, and the count that a mask leaves over.
  if (!folds && !resultIs(ir::isPointer) && !resultIs(ir::isMask)) return;
  const bool fromAddress =
      op.operands.size() == 1 && isScalar(typeOf(op.operands[0])) && resultIs(ir::isPointer);
  if (fromAddress && !std::ranges::all_of(form(op.operands[0]).terms, [&](const auto& term) {
        return loopCountedBy(term.first) != nullptr;
      })) {
    return;
  }
  for (size_t i = 0; i < op.results.size(); ++i) {
    if (!hasForm(typeOf(op.results[i]))) continue;
    const std::vector<Affine> fitted = fit(*this, op, [i](const Evaluation& run) {
      const term::Term result = run.results[i].terms.front();
      return result.isConstant() ? std::vector{result.signedValue()} : std::vector<int64_t>();
    });
    if (!fitted.empty()) values_[op.results[i]].form = fitted.front();
  }
}

bool Analysis::variesWithLoop(const Affine& form) const {
  return std::ranges::any_of(form.terms, [&](const auto& term) {
    return definition(term.first) == nullptr && owner(term.first) != nullptr;
  });
}

std::optional<Affine> Analysis::arithmetic(const ir::Op& op) {
  const std::string name = stemOf(op.name);
  const Affine& a = form(op.operands.front());
  const Affine& b = form(op.operands.back());
  if (name == "addi") return a + b;
  if (name == "subi") return a - b;
  if (name == "muli" && (a.isConstant() || b.isConstant()))
    return a.isConstant() ? b * a.constant : a * b.constant;
  if (name == "shli" && b.isConstant() && b.constant >= 0 && b.constant < 32)
    return a * (int64_t{1} << b.constant);
  if ((name == "divui" || name == "divsi") && b.isConstant()) return a.over(b.constant);
  if ((name == "shrui" || name == "shrsi") && b.isConstant() && b.constant >= 0 && b.constant < 32) {
    return a.over(int64_t{1} << b.constant);
  }
  const bool zeroFill = name == "extui" || name == "index_castui";
  if (!zeroFill && name != "extsi" && name != "index_cast" && name != "trunci") return std::nullopt;
  // A loop's bounds keep its counters small, but an argument may really lose bits.
  if (ir::bits(typeOf(op.results.front()).element) < ir::bits(typeOf(op.operands.front()).element)) {
    return variesWithLoop(a) ? std::optional(a) : std::nullopt;
  }
  for (const auto& [atom, coefficient] : a.terms) {
    if (zeroFill) unsigned_.insert(atom);
  }
  return a;
}

}  // namespace lanesmith::lift
