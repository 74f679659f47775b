#include "driver/discover/pieces.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "ir/builder.h"
#include "rules/header/facts.h"
#include "rules/mirror.h"

namespace lanesmith::driver {
namespace {

using table::Op;
using table::Value;
using Kind = table::Type::Kind;

constexpr size_t kMostStores = 8;
constexpr int kDeepest = 8;
/// A mask that takes more ops than this is not a plain count.
constexpr size_t kMostOps = 96;

/// The ops of a piece, and what they take from outside it.
struct Cone {
  std::map<int, const Op*> ops;  ///< In program order, by origin.
  std::set<Value> registers;     ///< In the order of their definitions.
  std::set<Value> integers;
};

class Cutter {
 public:
  explicit Cutter(const ir::Function& source)
      : source_(source), mirror_(source), function_(mirror_.function()), facts_(function_, {}) {}

  std::vector<Piece> run() {
    cut(function_.body());
    for (const Op* op : opsBelow(function_.body())) {
      for (const table::Block* block : op->blocks) cut(*block);
    }
    return std::move(pieces_);
  }

 private:
  /// The bytes by which `op` lies after `first`, if that is a constant.
  [[nodiscard]] std::optional<int64_t> distance(const Op& first, const Op& op) const {
    const table::Address from = facts_.footprintOf(first)->start;
    const table::Address to = facts_.footprintOf(op)->start;
    return from.root == to.root ? (to.bytes - from.bytes).asConstant() : std::nullopt;
  }

  void cut(const table::Block& block) {
    std::vector<std::vector<const Op*>> streams;
    for (const Op* op : block.ops) {
      if (const auto footprint = facts_.footprintOf(*op); !footprint || !footprint->isStore) continue;
      auto stream = std::ranges::find_if(
          streams, [&](const auto& stores) { return distance(*stores.back(), *op) > 0; });
      if (stream == streams.end()) stream = streams.emplace(stream);
      stream->push_back(op);
    }
    for (const std::vector<const Op*>& stream : streams) {
      for (size_t size = 1; size <= kMostStores; size *= 2) {
        for (size_t first = 0; first + size <= stream.size(); first += size)
          cut(std::span(stream).subspan(first, size));
      }
    }
  }

  /// One piece for each depth.
  void cut(std::span<const Op* const> stores) {
    Cone cone;
    if (!std::ranges::all_of(stores, [&](const Op* store) { return include(cone, *store); })) return;
    for (int depth = 0; depth <= kDeepest && narrowToOneCount(cone); ++depth) {
      describe(cone, stores);
      if (cone.registers.empty()) return;
      for (const Value value : std::exchange(cone.registers, {})) {
        if (function_.definer(value) == nullptr || !include(cone, *function_.definer(value))) return;
      }
    }
  }

  /// Adds `op`, and the ops of its masks and constants. False if no rule could match it.
  bool include(Cone& cone, const Op& op) const {
    const bool accesses = facts_.footprintOf(op).has_value();
    if ((!accesses && !function_.isPure(op)) || cone.ops.size() > kMostOps) return false;
    if (!cone.ops.emplace(op.origin, &op).second) return true;
    for (const Value result : op.results) {
      cone.registers.erase(result);
      cone.integers.erase(result);
    }
    for (const Value operand : op.operands) {
      const table::Type& type = function_.typeOf(operand);
      const Op* definer = function_.definer(operand);
      if (accesses && !type.isData()) continue;
      if (definer != nullptr && cone.ops.contains(definer->origin)) continue;
      if (type.kind == Kind::Register) {
        cone.registers.insert(operand);
      } else if (type.kind == Kind::Mask || facts_.constantOf(operand)) {
        if (definer == nullptr || !include(cone, *definer)) return false;
      } else {
        cone.integers.insert(operand);
      }
    }
    return true;
  }

  /// Goes back from the last integer until all come from one.
  bool narrowToOneCount(Cone& cone) const {
    while (cone.integers.size() > 1) {
      const Op* definer = function_.definer(*cone.integers.rbegin());
      if (definer == nullptr || !include(cone, *definer)) return false;
    }
    return cone.integers.empty() || function_.typeOf(*cone.integers.begin()).element == "i32";
  }

  [[nodiscard]] ir::Element elementOf(Value value) const {
    return ir::parseElement(function_.typeOf(value).element).value();
  }

  [[nodiscard]] Value pointerOf(const Op& access) const {
    return *std::ranges::find_if(access.operands,
                                 [&](Value value) { return function_.is(value, Kind::Pointer); });
  }

  /// The load at the lowest address; null if there is none, or if the loads are not of one stream.
  [[nodiscard]] const Op* firstLoadOf(const Cone& cone) const {
    const Op* first = nullptr;
    for (const auto& [origin, op] : cone.ops) {
      if (op->results.empty() || !facts_.footprintOf(*op)) continue;
      const std::optional<int64_t> ahead = first == nullptr ? -1 : distance(*first, *op);
      if (!ahead || (first != nullptr && elementOf(pointerOf(*op)) != elementOf(pointerOf(*first))))
        return nullptr;
      if (*ahead < 0) first = op;
    }
    return first;
  }

  void describe(const Cone& cone, std::span<const Op* const> stores) {
    const Op* load = firstLoadOf(cone);
    if (cone.registers.empty() == (load == nullptr)) return;
    rules::Instance instance{elementOf(load != nullptr ? pointerOf(*load) : *cone.registers.begin()),
                             elementOf(pointerOf(*stores.front()))};
    if (!std::ranges::all_of(cone.registers, [&](Value value) { return elementOf(value) == instance.from; }))
      return;
    for (const auto& [origin, op] : cone.ops) {
      if (op->name != "pto.vcvt") continue;
      instance.rounding = op->text("rnd");
      instance.saturation = op->text("sat");
    }
    const bool converts =
        std::ranges::any_of(cone.ops, [](const auto& entry) { return entry.second->name == "pto.vcvt"; });
    if (converts != (instance.from != instance.to)) return;
    Piece piece;
    for (const int lanes : laneCountsOf(stores, instance.to)) {
      for (const char* source : {"memory", "c", "ls(2)", "ls(4)", "d(2)", "d(4)"}) {
        const rules::Key key{rules::Operation::Rewrite, lanes, *rules::parseHome(source), {}, {instance}};
        const size_t registers = key.source.inMemory() ? 0 : ir::registerCount(sourceType(key, instance));
        if (registers != cone.registers.size()) continue;
        if (auto reading = read(cone, key, load, *stores.front()))
          piece.readings.push_back(std::move(*reading));
      }
    }
    if (!piece.readings.empty()) pieces_.push_back(std::move(piece));
  }

  /// Several stores show how far apart they are. One may have any mask.
  [[nodiscard]] std::vector<int> laneCountsOf(std::span<const Op* const> stores, ir::Element element) const {
    const int64_t most = facts_.footprintOf(*stores.front())->bytes;
    if (stores.size() == 1) {
      const int lanes = static_cast<int>(most) / bytes(element);
      return {lanes, lanes / 2, lanes / 4};
    }
    const int64_t apart = *distance(*stores[0], *stores[1]);
    if (apart > most || apart < bytes(element)) return {};
    return {static_cast<int>(apart * std::ssize(stores) / bytes(element))};
  }

  [[nodiscard]] std::optional<rules::Problem> read(const Cone& cone, const rules::Key& key, const Op* load,
                                                   const Op& store) const {
    const rules::Mask mask = cone.integers.empty() ? rules::Mask::Full : rules::Mask::Prefix;
    const rules::Instance& instance = key.instances.front();
    ir::Function piece = rules::instantiate({}, key, mask, instance);
    const std::vector<ir::ValueId> arguments = piece.body.arguments;
    std::map<Value, ir::ValueId> values;
    for (const Value value : cone.registers) values.emplace(value, arguments[values.size()]);
    const ir::ValueId result = arguments[load != nullptr ? 1 : values.size()];
    for (const Value count : cone.integers) values.emplace(count, arguments.back());
    ir::Builder builder(piece, piece.body);
    for (const auto& [origin, op] : cone.ops) {
      const ir::Op& own = mirror_.opAt(origin);
      const auto isList = [](const ir::Attribute& a) {
        return std::holds_alternative<std::vector<int64_t>>(a.value);
      };
      const bool accesses = facts_.footprintOf(*op).has_value();
      const Op* base = op->results.empty() ? &store : load;
      if (std::ranges::any_of(own.attributes, isList) || (accesses && base == nullptr)) return std::nullopt;
      std::vector<ir::ValueId> operands;
      for (const Value operand : op->operands) {
        if (!accesses || function_.typeOf(operand).isData()) {
          operands.push_back(values.at(operand));
        } else if (function_.is(operand, Kind::Pointer)) {
          operands.push_back(op->results.empty() ? result : arguments.front());
          operands.push_back(
              builder.constant(ir::Element::Index, *distance(*base, *op) / bytes(elementOf(operand))));
        }
      }
      const auto results =
          builder.op(own.name, std::move(operands), source_.typesOf(own.results), own.attributes);
      for (size_t i = 0; i < results.size(); ++i) values[op->results[i]] = results[i];
    }
    const rules::Conditions conditions{.mask = mask, .alignment = rules::kBlockAlignment, .disjoint = true};
    return rules::Problem{.key = key,
                          .variants = {relevantPart(key, conditions)},
                          .match = rules::generalize(piece, key, mask, instance),
                          .location = mirror_.opAt(store.origin).location};
  }

  const ir::Function& source_;
  rules::Mirror mirror_;
  const table::Function& function_;
  table::Facts facts_;
  std::vector<Piece> pieces_;
};

}  // namespace

std::vector<Piece> cutIntoPieces(const ir::Function& function) { return Cutter(function).run(); }

}  // namespace lanesmith::driver
