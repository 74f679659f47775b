#include "rules/mirror.h"

#include <algorithm>
#include <functional>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "emit/mlir.h"
#include "ir/op_kind.h"

namespace lanesmith::rules {
namespace {

table::Type mirror(const ir::Type& type) { return table::Type::parse(ir::spelling(type)); }

/// For the types that a rule can make.
ir::Type typeOf(const table::Type& type) {
  using Kind = table::Type::Kind;
  if (type.kind == Kind::Align) return {ir::Type::Kind::Align};
  if (type.kind == Kind::Mask) return ir::Type::mask(table::bytesOf(type.element));
  const ir::Element element = ir::parseElement(type.element).value();
  if (type.kind == Kind::Register) return ir::Type::vreg(element);
  return type.kind == Kind::Pointer ? ir::Type::pointer(element) : ir::Type::scalar(element);
}

table::Attributes mirror(const std::vector<ir::Attribute>& attributes) {
  table::Attributes all;
  for (const auto& [name, value] : attributes) {
    if (const auto* number = std::get_if<int64_t>(&value)) {
      all.emplace(name, *number);
    } else {
      all.emplace(name, std::visit([](const auto& other) { return fmt::format("{}", other); }, value));
    }
  }
  return all;
}

}  // namespace

class Mirror::Writer {
 public:
  explicit Writer(const Mirror& mirror) : mirror_(mirror), result_(mirror.source_) {
    for (ir::ValueId id = 0; id < mirror.mirrored_.size(); ++id) values_.emplace(mirror.mirrored_[id], id);
  }

  ir::Function run() && {
    result_.body = write(mirror_.function_.body());
    // An op with no text of its own has the whole body printed afresh.
    if (lostOps(mirror_.source_.body, result_.body) && !result_.body.ops.empty())
      result_.body.ops.front().span = {};
    return std::move(result_);
  }

 private:
  /// The text of scalar ops that are gone may as well stay.
  static bool lostOps(const ir::Region& before, const ir::Region& after) {
    const auto counts = [](const ir::Op& op) { return !ir::isA(op.name, ir::Dialect::Arith); };
    return std::ranges::count_if(after.ops, counts) < std::ranges::count_if(before.ops, counts);
  }

  std::vector<ir::ValueId> idsOf(const std::vector<table::Value>& values) {
    std::vector<ir::ValueId> ids;
    for (const table::Value value : values) {
      const auto [entry, isNew] = values_.try_emplace(value);
      if (isNew) entry->second = result_.addValue(typeOf(mirror_.function_.typeOf(value)));
      ids.push_back(entry->second);
    }
    return ids;
  }

  ir::Region write(const table::Block& block) {
    ir::Region region{idsOf(block.arguments)};
    for (const table::Op* op : block.ops) {
      ir::Op made{op->name, idsOf(op->operands), idsOf(op->results)};
      for (const table::Block* nested : op->blocks) made.regions.push_back(write(*nested));
      if (op->origin >= 0) {
        keep(mirror_.opAt(op->origin), made);
      } else {
        for (const auto& [name, value] : op->attributes)
          made.set(name, std::visit([](const auto& own) { return ir::AttributeValue(own); }, value));
      }
      region.ops.push_back(std::move(made));
    }
    return region;
  }

  static void keep(const ir::Op& old, ir::Op& made) {
    made.attributes = old.attributes;
    made.location = old.location;
    made.span = old.span;
    if (made.operands != old.operands || !std::ranges::equal(old.regions, made.regions, std::not_fn(lostOps)))
      emit::markRewritten(made);
  }

  const Mirror& mirror_;
  ir::Function result_;
  std::map<table::Value, ir::ValueId> values_;
};

Mirror::Mirror(const ir::Function& source)
    : source_(source), mirrored_(source.values.size(), table::kNoValue) {
  read(source.body, function_.body());
}

void Mirror::read(const ir::Region& region, table::Block& block) {
  for (const ir::ValueId argument : region.arguments)
    mirrored_[argument] = function_.addArgument(block, mirror(source_.typeOf(argument)));
  for (const ir::Op& op : region.ops) {
    std::vector<table::Value> operands;
    for (const ir::ValueId operand : op.operands) operands.push_back(mirrored_[operand]);
    std::vector<table::Type> types;
    for (const ir::ValueId result : op.results) types.push_back(mirror(source_.typeOf(result)));
    table::Op& made =
        function_.insert(block, nullptr, op.name, std::move(operands), types, mirror(op.attributes));
    made.origin = static_cast<int>(origins_.size());
    origins_.push_back(&op);
    for (size_t i = 0; i < op.results.size(); ++i) mirrored_[op.results[i]] = made.results[i];
    for (const ir::Region& nested : op.regions) read(nested, function_.addBlock(made));
  }
}

ir::Function Mirror::result() const { return Writer(*this).run(); }

}  // namespace lanesmith::rules
