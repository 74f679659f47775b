// A function in SSA form. A compiler copies its own into one, and copies the changes back.
#pragma once

#include <algorithm>
#include <charconv>
#include <deque>
#include <map>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "ir/op_kind.h"
#include "rules/header/table.h"

namespace lanesmith::table {

using ir::OpKind;

inline constexpr int kRegisterBytes = 256;

/// Removes `prefix` from the front of `text`, if it is there.
inline bool consume(std::string_view& text, std::string_view prefix) {
  if (text.substr(0, prefix.size()) != prefix) return false;
  text.remove_prefix(prefix.size());
  return true;
}

inline bool startsWith(std::string_view text, std::string_view prefix) { return consume(text, prefix); }

/// The number that `text` starts with, or 0.
inline int leadingNumber(std::string_view text) {
  int number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

/// The width of an element type as VPTO spells it. A packed pair counts whole. 0 for any other text.
inline int bytesOf(std::string_view element) {
  if (element == "index") return 8;
  const std::size_t digit = element.find_first_of("0123456789");
  if (digit == std::string_view::npos) return 0;
  const bool isPair = element.size() > 2 && element.substr(element.size() - 2) == "x2";
  return leadingNumber(element.substr(digit)) * (isPair ? 2 : 1) / 8;
}

struct Type {
  enum class Kind : std::uint8_t { Other, Scalar, Pointer, Register, Mask, Align, Vector, Predicate };
  Kind kind = Kind::Other;   ///< `Vector` and `Predicate` are VMI's. A `Pointer` is to the Unified Buffer.
  std::string element = {};  ///< Of a `Mask`: "b8", "b16" or "b32".
  int lanes = 0;             ///< Of a `Vector` or a `Predicate`.

  bool operator==(const Type& other) const {
    return kind == other.kind && element == other.element && lanes == other.lanes;
  }
  bool operator!=(const Type& other) const { return !(*this == other); }
  bool isLogical() const { return kind == Kind::Vector || kind == Kind::Predicate; }
  bool isData() const { return isLogical() || kind == Kind::Register || kind == Kind::Mask; }

  /// From the text that MLIR prints for it.
  static Type parse(std::string_view text) {
    const auto upTo = [&text](std::string_view ends) {
      return std::string(text.substr(0, text.find_first_of(ends)));
    };
    const auto shaped = [&](Kind shape) {
      const int count = leadingNumber(text);
      text.remove_prefix(std::min(text.size(), text.find('x') + 1));
      return Type{shape, shape == Kind::Predicate ? "" : upTo(",>"), shape == Kind::Register ? 0 : count};
    };
    if (consume(text, "!pto.vreg<")) return shaped(Kind::Register);
    if (consume(text, "!pto.vmi.vreg<")) return shaped(Kind::Vector);
    if (consume(text, "!pto.vmi.mask<")) return shaped(Kind::Predicate);
    if (consume(text, "!pto.mask<")) return {Kind::Mask, upTo(">")};
    if (text == "!pto.align") return {Kind::Align};
    if (consume(text, "!pto.ptr<") && text == upTo(",") + ", ub>") return {Kind::Pointer, upTo(",")};
    if (text.find_first_of("!<>") == std::string_view::npos) return {Kind::Scalar, std::string(text)};
    return {};
  }

  /// From a rule's notation, such as `vreg<$to>`.
  static Type of(std::string_view pattern, const Instance& instance) {
    if (pattern == "align") return {Kind::Align};
    const std::size_t open = pattern.find('<');
    const bool isScalar = open == std::string_view::npos;
    std::string_view inner = isScalar ? pattern : pattern.substr(open + 1, pattern.size() - open - 2);
    if (inner == "$from" || inner == "$to") inner = inner == "$from" ? instance.from : instance.to;
    const Kind kind = isScalar                       ? Kind::Scalar
                      : startsWith(pattern, "vreg<") ? Kind::Register
                      : startsWith(pattern, "ptr<")  ? Kind::Pointer
                      : startsWith(pattern, "mask<") ? Kind::Mask
                                                     : Kind::Other;
    return {kind, std::string(inner)};
  }

  /// The text that MLIR parses, for the types that a rule can make.
  std::string spelling() const {
    switch (kind) {
      case Kind::Pointer: return "!pto.ptr<" + element + ", ub>";
      case Kind::Register:
        return "!pto.vreg<" + std::to_string(kRegisterBytes / std::max(1, bytesOf(element))) + "x" + element +
               ">";
      case Kind::Mask: return "!pto.mask<" + element + ">";
      case Kind::Align: return "!pto.align";
      default: return element;
    }
  }
};

/// Values are numbered from 0, in the order in which they are made.
using Value = int;
inline constexpr Value kNoValue = -1;

/// Integers, and strings without their quotes. Any text will do for an attribute of another kind.
using Attributes = std::map<std::string, std::variant<std::int64_t, std::string>, std::less<>>;

inline Attributes attributesOf(const Step& step, const Instance& instance) {
  Attributes attributes;
  for (const Attribute& attribute : step.attributes) {
    const std::string_view text = attribute.text == "$rnd"   ? instance.rounding
                                  : attribute.text == "$sat" ? instance.saturation
                                                             : attribute.text;
    if (!attribute.isText) attributes.emplace(attribute.name, attribute.integer);
    if (attribute.isText && !text.empty()) attributes.emplace(attribute.name, std::string(text));
  }
  return attributes;
}

/// Removes the attribute `name` if it is `text`.
inline void dropDefault(Attributes& attributes, std::string_view name, std::string_view text) {
  const auto found = attributes.find(name);
  if (found == attributes.end()) return;
  const auto* actual = std::get_if<std::string>(&found->second);
  if (actual != nullptr && *actual == text) attributes.erase(found);
}

struct Block;

struct Op {
  std::string name;
  std::vector<Value> operands;
  std::vector<Value> results;
  Attributes attributes;
  std::vector<Block*> blocks;  ///< One for each region.
  Block* block = nullptr;      ///< The one that holds it.
  /// The compiler's own number for it; -1 for a new op. An op that has one never moves and is never copied.
  int origin = -1;

  template <typename... Kinds>
  bool is(Kinds... kinds) const {
    return ir::isA(name, kinds...);
  }

  /// Empty if there is no such string.
  std::string_view text(std::string_view attribute) const {
    const auto found = attributes.find(attribute);
    const auto* value = found == attributes.end() ? nullptr : std::get_if<std::string>(&found->second);
    return value == nullptr ? std::string_view() : std::string_view(*value);
  }
};

struct Block {
  std::vector<Value> arguments;
  std::vector<Op*> ops;  ///< That of a new `scf.for` has no `scf.yield`.
  Op* parent = nullptr;

  /// The place of `op`, or the end for null.
  std::vector<Op*>::iterator find(const Op* op) { return std::find(ops.begin(), ops.end(), op); }
  bool isLoop() const { return parent != nullptr && parent->name == "scf.for"; }
};

/// Every op below `block`, each before those nested in it.
inline std::vector<Op*> opsBelow(const Block& block) {
  std::vector<Op*> all;
  std::vector<Op*> pending(block.ops.rbegin(), block.ops.rend());
  while (!pending.empty()) {
    Op* op = all.emplace_back(pending.back());
    pending.pop_back();
    for (auto nested = op->blocks.rbegin(); nested != op->blocks.rend(); ++nested)
      pending.insert(pending.end(), (*nested)->ops.rbegin(), (*nested)->ops.rend());
  }
  return all;
}

class Function {
 public:
  Function() = default;
  Function(const Function&) = delete;
  Function& operator=(const Function&) = delete;

  Block& body() { return blocks_.front(); }
  const Block& body() const { return blocks_.front(); }

  Value addArgument(Block& block, Type type) {
    return block.arguments.emplace_back(addValue(std::move(type), nullptr, block));
  }
  Block& addBlock(Op& parent) {
    Block& block = blocks_.emplace_back();
    block.parent = &parent;
    return *parent.blocks.emplace_back(&block);
  }
  /// In front of `before`, or at the end of `block` for null.
  Op& insert(Block& block, const Op* before, std::string name, std::vector<Value> operands,
             const std::vector<Type>& results, Attributes attributes = {}) {
    Op& op =
        ops_.emplace_back(Op{std::move(name), std::move(operands), {}, std::move(attributes), {}, &block});
    for (const Type& type : results) op.results.push_back(addValue(type, &op, block));
    block.ops.insert(before == nullptr ? block.ops.end() : block.find(before), &op);
    return op;
  }

  void erase(Op& op) {
    for (const Value operand : op.operands) values_[operand].lostUse = true;
    for (Block* nested : op.blocks) {
      while (!nested->ops.empty()) erase(*nested->ops.back());
    }
    op.block->ops.erase(op.block->find(&op));
  }
  void replaceUses(Value old, Value replacement) {
    values_[old].lostUse = true;
    for (Op* op : opsBelow(body())) std::replace(op->operands.begin(), op->operands.end(), old, replacement);
  }

  const Type& typeOf(Value value) const { return values_[value].type; }
  bool is(Value value, Type::Kind kind) const { return typeOf(value).kind == kind; }
  /// Null for the argument of a block.
  Op* definer(Value value) const { return values_[value].op; }
  Block& blockOf(Value value) const { return *values_[value].block; }
  bool isArgument(Value value) const {
    return value != kNoValue && definer(value) == nullptr && &blockOf(value) == &body();
  }

  std::vector<int> countUses() const {
    std::vector<int> uses(values_.size());
    for (const Op* op : opsBelow(body())) {
      for (const Value operand : op->operands) ++uses[operand];
    }
    return uses;
  }

  /// Whether `op` only computes: it is scalar arithmetic, or makes registers from what cannot reach memory.
  bool isPure(const Op& op) const {
    if (op.is(ir::Dialect::Arith, OpKind::PointerArithmetic)) return true;
    const auto isData = [&](Value value) { return typeOf(value).isData(); };
    const auto isPlain = [&](Value value) { return isData(value) || is(value, Type::Kind::Scalar); };
    return op.is(ir::Dialect::Vpto, ir::Dialect::Vmi) && op.blocks.empty() &&
           std::all_of(op.operands.begin(), op.operands.end(), isPlain) &&
           std::any_of(op.results.begin(), op.results.end(), isData);
  }

  /// Erases what the changes have left unused. Dead code that was there before stays, unless it is logical.
  void sweep() {
    std::vector<int> uses = countUses();
    const std::vector<Op*> all = opsBelow(body());
    for (auto at = all.rbegin(); at != all.rend(); ++at) {
      Op& op = **at;
      const auto anyResult = [&](const auto& test) {
        return std::any_of(op.results.begin(), op.results.end(), test);
      };
      if (anyResult([&](Value result) { return uses[result] > 0; })) continue;
      const bool isOurs = op.origin < 0 || op.is(ir::Dialect::Vmi) ||
                          anyResult([&](Value result) { return values_[result].lostUse; });
      if (!isOurs || !(isPure(op) || op.is(OpKind::Load, OpKind::LogicalLoad))) continue;
      for (const Value operand : op.operands) --uses[operand];
      erase(op);
    }
  }

 private:
  struct ValueInfo {
    Type type;
    Op* op;
    Block* block;
    bool lostUse;
  };

  Value addValue(Type type, Op* op, Block& block) {
    values_.push_back({std::move(type), op, &block, false});
    return static_cast<Value>(values_.size() - 1);
  }

  std::deque<Block> blocks_ = std::deque<Block>(1);
  std::deque<Op> ops_;
  std::deque<ValueInfo> values_;
};

}  // namespace lanesmith::table
