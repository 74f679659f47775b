#include "search/lift/analysis.h"

#include <algorithm>
#include <numeric>

#include "search/lanes.h"

namespace lanesmith::lift {
namespace {

/// Where an operand that is not constant is probed: above any register's lane count, and within an i16.
constexpr int64_t kProbe = 4096;

Index withoutAbsoluteRoot(const Index& index) {
  const std::optional<Atom> root = index.root();
  if (!root || (*root)->kind != Atom::Kind::Address || !(*root)->operands[0].isConstant()) return index;
  return index - *root + (*root)->operands[0];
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

int alignmentOf(const Index& address) {
  return static_cast<int>(std::gcd(int64_t{search::kBlockBytes}, address.alignment()));
}

Analysis::Analysis(const isa::Isa& isa, const ir::Function& function,
                   const analysis::ArgumentFacts& arguments)
    : isa_(isa),
      function_(function),
      table_(isa, function),
      evolution_(table_, function, arguments),
      values_(function.values.size()) {
  for (ir::ValueId value = 0; value < values_.size(); ++value)
    values_[value].form = withoutAbsoluteRoot(evolution_.of(value));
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

bool Analysis::dependsOn(const Index& index, const ir::Op& op) const {
  return index.has([&](const Atom& atom) {
    return (atom->kind == Atom::Kind::Value || atom->kind == Atom::Kind::Counter) &&
           definedInside(static_cast<ir::ValueId>(atom->id), op);
  });
}

// Each operand in turn moves by one, and the spec shows how far that moves the addresses.
std::optional<Index> Analysis::addressOffset(const ir::Op& op) const {
  const auto moves = [&](ir::ValueId operand) {
    return !isData(typeOf(operand)) && !form(operand).isConstant();
  };
  std::vector<isa::Value> operands;
  for (const ir::ValueId operand : op.operands) {
    const ir::Type& type = typeOf(operand);
    if (type.is(ir::Type::Kind::Align)) return std::nullopt;
    operands.push_back(filled(type, isData(type) ? 1 : moves(operand) ? kProbe : form(operand).constant()));
  }
  term::Pool pool;
  const auto probe = [&] {
    return evaluate(*instruction(op), function_.entryCtrl, pool, operands, op.results.size()).accesses;
  };
  const std::vector<int64_t> origin = probe();
  if (origin.empty()) return std::nullopt;
  Index offset;
  for (size_t i = 0; i < operands.size(); ++i) {
    if (!moves(op.operands[i])) continue;
    operands[i] = filled(typeOf(op.operands[i]), kProbe + 1);
    const std::vector<int64_t> moved = probe();
    operands[i] = filled(typeOf(op.operands[i]), kProbe);
    const auto isAlike = [&](int64_t after, int64_t before) {
      return after - before == moved[0] - origin[0];
    };
    if (!std::ranges::equal(moved, origin, isAlike)) return std::nullopt;
    offset = offset + form(op.operands[i]).variablePart() * (moved[0] - origin[0]);
  }
  return offset;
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
    }
    for (const ir::Region& nested : op.regions) visit(nested, &op);
  }
}

}  // namespace lanesmith::lift
