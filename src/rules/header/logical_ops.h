// Reads VMI ops as the nodes of a chain.
#pragma once

#include "rules/header/facts.h"
#include "rules/header/selector.h"

namespace lanesmith::table {

/// A mask of the first lanes: `count` of them, or else `constant`.
struct Prefix {
  Value count = kNoValue;
  int constant = 0;

  bool operator==(const Prefix& other) const { return count == other.count && constant == other.constant; }
};

/// One op of VMI that the table can do.
struct LogicalOp {
  Op* op = nullptr;
  Node node = {};  ///< Without inputs and conditions.
  int lanes = 0;
  /// The vectors that it takes. For a lane-wise op: each parameter of its rule, with none for a mask that it
  /// lacks.
  std::vector<Value> operands = {};
  Value pointer = kNoValue;
  Value offset = kNoValue;
  Prefix stored = {};

  /// How many elements of memory stand for one lane.
  int span() const { return node.isPair() ? 2 : 1; }
  int bytesPerLane() const { return span() * bytesOf(node.instance.from); }
};

class LogicalOps {
 public:
  LogicalOps(const Selector& selector, const Function& function)
      : selector_(selector), function_(function), facts_(function, {}) {}

  /// Whether `op` gives its operand again, in another layout or as another type of the same width.
  bool isAlias(const Op& op) const {
    if (op.is(OpKind::Relayout)) return op.operands.size() == 1 && op.results.size() == 1;
    return op.is(ir::Dialect::Vmi) && op.is(OpKind::Bitcast) && op.operands.size() == 1 &&
           op.results.size() == 1 &&
           function_.typeOf(op.operands[0]).lanes == function_.typeOf(op.results[0]).lanes;
  }

  Value resolve(Value value) const {
    while (function_.definer(value) != nullptr && isAlias(*function_.definer(value)))
      value = function_.definer(value)->operands[0];
    return value;
  }

  /// None for a mask that depends on data, or on groups.
  std::optional<Prefix> prefixOf(Value mask) const {
    mask = resolve(mask);
    const Op* op = function_.definer(mask);
    if (op == nullptr || op->attributes.count("group") != 0) return std::nullopt;
    const int lanes = function_.typeOf(mask).lanes;
    std::string_view pattern = op->text("pattern");
    if (op->name == "pto.vmi.pset" && pattern == "PAT_ALL") return Prefix{kNoValue, lanes};
    if (op->name == "pto.vmi.pge" && consume(pattern, "PAT_VL"))
      return Prefix{kNoValue, std::min(lanes, leadingNumber(pattern))};
    if (!op->is(OpKind::PrefixMask) || op->operands.size() != 1) return std::nullopt;
    const Range count = facts_.rangeOf(op->operands[0]);
    if (count.least < lanes && count.least != count.most) return Prefix{op->operands[0], 0};
    return Prefix{kNoValue, static_cast<int>(std::clamp<std::int64_t>(count.least, 0, lanes))};
  }

  bool isAllLanes(Value mask) const {
    const auto prefix = prefixOf(mask);
    return prefix && prefix->constant == function_.typeOf(mask).lanes;
  }

  /// Whether all lanes of the vector are equal, because lane-wise ops make it from scalars.
  bool isUniform(Value value) {
    value = resolve(value);
    Op* op = function_.definer(value);
    if (op == nullptr || !function_.is(value, Type::Kind::Vector)) return false;
    if (const auto known = uniform_.find(value); known != uniform_.end()) return known->second;
    const LogicalOp* logical = read(*op);
    const auto isSame = [&](Value operand) {
      if (operand == kNoValue || !function_.typeOf(operand).isLogical()) return true;
      return function_.is(operand, Type::Kind::Vector) ? isUniform(operand) : isAllLanes(operand);
    };
    const bool uniform = logical != nullptr && logical->node.kind == Node::Kind::LaneWise &&
                         std::all_of(logical->operands.begin(), logical->operands.end(), isSame);
    return uniform_[value] = uniform;
  }

  /// Whether `value` flows along a chain. Uniform vectors and prefix masks are made again where they are
  /// needed.
  bool isChained(Value value) {
    if (value == kNoValue || !function_.typeOf(value).isLogical()) return false;
    return function_.is(value, Type::Kind::Vector) ? !isUniform(value) : !prefixOf(value);
  }

  /// Null if the table has no rule for it.
  const LogicalOp* read(Op& op) {
    auto known = read_.find(&op);
    if (known == read_.end()) known = read_.emplace(&op, readAnew(op)).first;
    return known->second ? &*known->second : nullptr;
  }

 private:
  /// In VMI a signless integer is unsigned.
  static std::string_view canonical(std::string_view element) {
    return element == "i8" ? "ui8" : element == "i16" ? "ui16" : element == "i32" ? "ui32" : element;
  }

  std::string_view elementOf(Value value) const { return function_.typeOf(value).element; }

  /// Whether the kinds of `values` are `kinds`: v for a vector, m a mask, p a pointer and i an index.
  bool are(const std::vector<Value>& values, std::string_view kinds) const {
    return std::equal(values.begin(), values.end(), kinds.begin(), kinds.end(), [&](Value value, char kind) {
      if (kind == 'i') return function_.typeOf(value) == Type{Type::Kind::Scalar, "index"};
      return function_.is(value, kind == 'v'   ? Type::Kind::Vector
                                 : kind == 'm' ? Type::Kind::Predicate
                                               : Type::Kind::Pointer);
    });
  }

  std::optional<LogicalOp> readAnew(Op& op) {
    if (!op.is(ir::Dialect::Vmi) || (op.results.empty() && op.operands.empty())) return std::nullopt;
    Attributes attributes = op.attributes;
    attributes.erase("operandSegmentSizes");
    dropDefault(attributes, "pmode", "zero");
    dropDefault(attributes, "dist_mode", "continuous");
    LogicalOp logical{&op};
    logical.lanes = function_.typeOf(op.results.empty() ? op.operands.front() : op.results.front()).lanes;
    const bool isRead = readAccess(attributes, logical) || readCast(attributes, logical) ||
                        readShuffle(attributes, logical) || readLaneWise(attributes, logical);
    return isRead ? std::optional<LogicalOp>(std::move(logical)) : std::nullopt;
  }

  bool readAccess(Attributes attributes, LogicalOp& logical) const {
    const Op& op = *logical.op;
    if (!op.is(OpKind::LogicalLoad, OpKind::LogicalStore, OpKind::PairAccess)) return false;
    const bool loads = !op.results.empty();
    std::vector<Value> operands = op.operands;
    logical.stored = {kNoValue, logical.lanes};
    if (!loads && function_.is(operands.back(), Type::Kind::Predicate)) {
      const auto prefix = prefixOf(operands.back());
      if (!prefix) return false;
      logical.stored = *prefix;
      operands.pop_back();
    }
    const bool isPair = loads ? are(op.results, "vv") : are(operands, "vvpi");
    if (isPair) dropDefault(attributes, "dist_mode", "dintlv");
    if (isPair) dropDefault(attributes, "dist_mode", "intlv");
    const bool fits = loads ? are(operands, "pi") && (isPair || are(op.results, "v"))
                            : op.results.empty() && (isPair || are(operands, "vpi"));
    if (!fits || !attributes.empty() || (isPair && logical.stored.constant != logical.lanes)) return false;
    logical.pointer = operands[operands.size() - 2];
    logical.offset = operands.back();
    logical.operands.assign(operands.begin(), operands.end() - 2);
    const std::string_view element = elementOf(logical.pointer);
    logical.node.instance = {element, element};
    logical.node.kind = loads ? (isPair ? Node::Kind::LoadPair : Node::Kind::Load)
                              : (isPair ? Node::Kind::StorePair : Node::Kind::Store);
    return element == elementOf(loads ? op.results.front() : operands.front()) &&
           selector_.covers(loads ? Operation::Load : Operation::Store, logical.node.instance);
  }

  bool readCast(Attributes attributes, LogicalOp& logical) const {
    const Op& op = *logical.op;
    attributes.erase("rounding");
    attributes.erase("saturate");
    if (!op.is(OpKind::LogicalCast) || !attributes.empty() || !are(op.operands, "v") ||
        !are(op.results, "v")) {
      return false;
    }
    Instance& instance = logical.node.instance;
    instance = {canonical(elementOf(op.operands[0])), canonical(elementOf(op.results[0])),
                op.text("rounding"), op.text("saturate")};
    // Where the instruction rounds, VMI's default holds.
    if (instance.rounding.empty() && !selector_.covers(Operation::Cast, instance))
      instance.rounding = instance.to == "!pto.hif8" ? "A" : "R";
    logical.node.kind = Node::Kind::Cast;
    logical.operands = op.operands;
    // The table's casts of 64 bits are the instruction's, and not VMI's.
    return bytesOf(instance.from) < 8 && bytesOf(instance.to) < 8 &&
           selector_.covers(Operation::Cast, instance);
  }

  bool readShuffle(const Attributes& attributes, LogicalOp& logical) const {
    const Op& op = *logical.op;
    if (!op.is(OpKind::Interleave) || !attributes.empty()) return false;
    if (!are(op.operands, "vvm") || !are(op.results, "vv")) return false;
    logical.node.kind = op.name == "pto.vmi.vintlv" ? Node::Kind::Interleave : Node::Kind::Deinterleave;
    logical.node.instance = {elementOf(op.operands[0]), elementOf(op.operands[0])};
    logical.operands = {op.operands[0], op.operands[1]};
    return true;
  }

  /// That of its first vector or, for logic on masks, an integer as wide as the lanes that were compared.
  std::string_view laneElementOf(const Op& op) {
    for (const auto* values : {&op.operands, &op.results}) {
      for (const Value value : *values) {
        if (function_.is(value, Type::Kind::Vector)) return elementOf(value);
      }
    }
    for (const Value operand : op.operands) {
      Op* definer =
          function_.is(operand, Type::Kind::Predicate) ? function_.definer(resolve(operand)) : nullptr;
      const LogicalOp* mask = definer == nullptr ? nullptr : read(*definer);
      const int bytes = mask == nullptr ? 0 : bytesOf(mask->node.instance.from);
      if (bytes != 0) return bytes == 1 ? "ui8" : bytes == 2 ? "ui16" : "ui32";
    }
    return {};
  }

  bool readLaneWise(const Attributes& attributes, LogicalOp& logical) {
    const Op& op = *logical.op;
    if (op.results.size() != 1) return false;
    const std::string_view own = laneElementOf(op);
    // A pointer cannot be cast for nothing, so a rule for the very type goes first.
    for (const std::string_view element : {own, canonical(own)}) {
      for (const Rule* rule : selector_.laneRules(op.name, element)) {
        logical.node = {Node::Kind::LaneWise, {element, element}, {}, {}, rule};
        if (attributesOf(*rule->match.steps[0], logical.node.instance) == attributes && bind(logical))
          return true;
      }
    }
    return false;
  }

  /// Gives each parameter of the lane-wise rule its operand.
  bool bind(LogicalOp& logical) const {
    const Rule& rule = *logical.node.rule;
    const Step& step = *rule.match.steps[0];
    const std::vector<Value>& operands = logical.op->operands;
    const auto fits = [&](Value value, std::string_view pattern) {
      const Type wanted = Type::of(pattern, logical.node.instance);
      const Type& type = function_.typeOf(value);
      if (wanted.kind == Type::Kind::Mask) return type.kind == Type::Kind::Predicate;
      if (wanted.kind == Type::Kind::Register) {
        return type.kind == Type::Kind::Vector && type.lanes == logical.lanes &&
               canonical(type.element) == canonical(wanted.element);
      }
      const bool isSignless = type.kind == Type::Kind::Scalar &&
                              wanted.element.size() == type.element.size() + 1 &&
                              wanted.element.substr(1) == type.element && startsWith(type.element, "i");
      return type == wanted || isSignless;
    };
    if (operands.size() > step.inputs.size || !fits(logical.op->results[0], step.outputs[0])) return false;
    logical.operands.assign(rule.parameters.size, kNoValue);
    for (std::size_t i = 0; i < step.inputs.size; ++i) {
      const std::string_view pattern = rule.parameters[step.inputs[i]];
      if (i < operands.size() ? !fits(operands[i], pattern) : !startsWith(pattern, "mask<")) return false;
      if (i < operands.size()) logical.operands[step.inputs[i]] = operands[i];
    }
    return true;
  }

  const Selector& selector_;
  const Function& function_;
  Facts facts_;
  std::map<const Op*, std::optional<LogicalOp>> read_;
  std::map<Value, bool> uniform_;
};

}  // namespace lanesmith::table
