// What a function shows about its integers and addresses. Each answer is "certainly" or "not known".
#pragma once

#include <limits>
#include <optional>

#include "rules/header/function.h"
#include "support/linear_form.h"

namespace lanesmith::table {

/// What the compiler knows and the IR does not say, and what it allows.
struct Options {
  /// The pointer arguments of a function are 32-byte aligned.
  bool alignedArguments = false;
  /// What is reached through one pointer argument is not reached through another.
  bool distinctArguments = false;
  /// Bytes past a kernel's own loads that it is safe to read.
  int overRead = 0;
  /// A loop may be replaced by one with another step, and by a second loop for its tail.
  bool retile = true;
};

using Linear = LinearForm<Value>;

struct Address {
  Value root = kNoValue;  ///< A pointer of unknown origin, or none for the start of the Unified Buffer.
  Linear bytes = {};

  bool operator==(const Address& other) const { return root == other.root && bytes == other.bytes; }
};

struct Footprint {
  Address start = {};
  std::int64_t bytes = 0;
  bool isStore = false;
};

/// At least the bytes that a load or a store of this dist touches.
inline int reachOf(std::string_view dist) {
  constexpr std::pair<std::string_view, int> kReaches[] = {
      {"", 256},         {"NORM", 256},   {"NORM_B8", 256}, {"NORM_B16", 256}, {"NORM_B32", 256},
      {"PK_B16", 128},   {"PK_B32", 128}, {"PK_B64", 128},  {"UNPK_B8", 128},  {"UNPK_B16", 128},
      {"UNPK_B32", 128}, {"PK4_B32", 64}, {"UNPK4", 64}};
  for (const auto& [name, bytes] : kReaches) {
    if (name == dist) return bytes;
  }
  return 2 * kRegisterBytes;
}

/// Closed, and of signed numbers.
struct Range {
  std::int64_t least = std::numeric_limits<std::int64_t>::min();
  std::int64_t most = std::numeric_limits<std::int64_t>::max();

  bool liesIn(const Range& other) const { return other.least <= least && most <= other.most; }
  /// Sums and products of two such ranges cannot overflow.
  bool isSmall() const { return liesIn({-(std::int64_t{1} << 31), std::int64_t{1} << 31}); }
  Range operator+(const Range& other) const {
    return isSmall() && other.isSmall() ? Range{least + other.least, most + other.most} : Range{};
  }
  Range operator*(const Range& other) const {
    if (!isSmall() || !other.isSmall()) return {};
    const auto ends =
        std::minmax({least * other.least, least * other.most, most * other.least, most * other.most});
    return {ends.first, ends.second};
  }
};

class Facts {
 public:
  static constexpr int kBlockBytes = 32;

  Facts(const Function& function, const Options& options) : function_(function), options_(options) {}

  std::optional<std::int64_t> constantOf(Value value) const {
    const Op* op = function_.definer(value);
    const std::string& type = function_.typeOf(value).element;
    if (op == nullptr || op->name != "arith.constant" || !startsWith(type, "i")) return std::nullopt;
    const auto found = op->attributes.find("value");
    const auto* bits = found == op->attributes.end() ? nullptr : std::get_if<std::int64_t>(&found->second);
    const int spare = 64 - 8 * bytesOf(type);
    if (bits == nullptr || spare < 0 || spare == 64) return std::nullopt;
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(*bits) << spare) >> spare;
  }

  Range rangeOf(Value value, int depth = kDepth) const {
    if (const auto constant = constantOf(value)) return {*constant, *constant};
    const int bits = 8 * bytesOf(function_.typeOf(value).element);
    const Range whole = bits == 0 || bits >= 64
                            ? Range{}
                            : Range{-(std::int64_t{1} << (bits - 1)), (std::int64_t{1} << (bits - 1)) - 1};
    const Range exact = depth == 0 || bits == 0 ? Range{} : exactRangeOf(value, depth - 1);
    return exact.liesIn(whole) ? exact : whole;
  }

  Range rangeOf(const Linear& form) const {
    Range sum{form.constant, form.constant};
    for (const auto& [value, factor] : form.parts) sum = sum + rangeOf(value) * Range{factor, factor};
    return sum;
  }

  /// `value` has 64 bits, so its arithmetic wraps just as the form does.
  Linear linearOf(Value value, int depth = kDepth) const {
    if (const auto constant = constantOf(value)) return *constant;
    const Op* op = depth > 0 ? function_.definer(value) : nullptr;
    if (op == nullptr || op->operands.size() != 2) return Linear::of(value);
    const auto operand = [&](int side) { return linearOf(op->operands[side], depth - 1); };
    if (op->is(OpKind::Additive)) return operand(0) + operand(1) * (op->name == "arith.addi" ? 1 : -1);
    for (int side = 0; side < 2 && op->name == "arith.muli"; ++side) {
      if (const auto constant = constantOf(op->operands[side])) return operand(1 - side) * *constant;
    }
    return Linear::of(value);
  }

  /// Of `pointer[offset]`.
  Address addressOf(Value pointer, Value offset) const {
    Address address{pointer};
    address.bytes.add(linearOf(offset), bytesOf(function_.typeOf(pointer).element));
    while (stepBack(address)) {
    }
    return address;
  }

  /// A power of two, up to 32.
  int alignmentOf(const Address& address) const {
    if (address.root != kNoValue && !(options_.alignedArguments && function_.isArgument(address.root)))
      return 1;
    int zeros = zerosIn(address.bytes.constant);
    for (const auto& [value, factor] : address.bytes.parts)
      zeros = std::min(zeros, zerosIn(factor) + zeroBitsOf(value, kDepth));
    return std::min(kBlockBytes, 1 << zeros);
  }

  /// How many bytes past `footprint` may be read.
  int overReadOf(const Footprint& footprint) const {
    constexpr std::int64_t kBufferBytes = std::int64_t{256} * 1024;
    if (footprint.start.root != kNoValue) return options_.overRead;
    const Range start = rangeOf(footprint.start.bytes);
    if (!start.isSmall()) return 0;
    return static_cast<int>(std::max<std::int64_t>(
        0, std::min<std::int64_t>(options_.overRead, kBufferBytes - start.most - footprint.bytes)));
  }

  /// With `inAnyTrips`, also if the two accesses are made in different trips of the loops around them.
  bool areDisjoint(const Footprint& a, const Footprint& b, bool inAnyTrips = false) const {
    if (a.start.root != b.start.root)
      return options_.distinctArguments && function_.isArgument(a.start.root) &&
             function_.isArgument(b.start.root);
    const Linear difference = b.start.bytes - a.start.bytes;
    const Range distance =
        inAnyTrips ? rangeOf(b.start.bytes) + rangeOf(a.start.bytes) * Range{-1, -1} : rangeOf(difference);
    return distance.isSmall() && (distance.least >= a.bytes || distance.most <= -b.bytes);
  }

  /// For a plain `vlds`, `vldsx2`, `vsts` or `vstsx2`: at least the bytes that it touches.
  std::optional<Footprint> footprintOf(const Op& op) const {
    const bool isStore = op.is(OpKind::Store);
    if (!isStore && !op.is(OpKind::Load)) return std::nullopt;
    const std::size_t at = !isStore ? 0 : op.name == "pto.vsts" ? 1 : 2;
    if (op.operands.size() < at + 2 || !function_.is(op.operands[at], Type::Kind::Pointer))
      return std::nullopt;
    if (function_.typeOf(op.operands[at + 1]).element != "index") return std::nullopt;
    // A load's offset counts elements of its result. A result that is no register is an updated pointer.
    const int unit = bytesOf(function_.typeOf(op.operands[at]).element);
    for (const Value result : op.results) {
      if (!function_.is(result, Type::Kind::Register) || bytesOf(function_.typeOf(result).element) != unit)
        return std::nullopt;
    }
    const int bytes = reachOf(op.text("dist"));
    return Footprint{addressOf(op.operands[at], op.operands[at + 1]), bytes, isStore};
  }

  /// The proofs assume the CTRL state that PTOAS sets up.
  bool setsCtrl() const {
    const std::vector<Op*> all = opsBelow(function_.body());
    return std::any_of(all.begin(), all.end(), [](const Op* op) { return op->name == "pto.set_ctrl"; });
  }

 private:
  /// How far back through definitions a question is followed. Each step can branch in two.
  static constexpr int kDepth = 12;

  static int zerosIn(std::int64_t bits) {
    int zeros = 0;
    while (zeros < 8 && (bits >> zeros & 1) == 0) ++zeros;
    return zeros;
  }

  /// The loop that `value` counts the trips of, or null.
  const Op* loopOf(Value value) const {
    const Block& block = function_.blockOf(value);
    return block.isLoop() && block.arguments.front() == value ? block.parent : nullptr;
  }

  static bool isIntegerCast(const Op& op) { return op.is(ir::Dialect::Arith) && op.is(OpKind::ScalarCast); }

  /// As if its type could hold any number.
  Range exactRangeOf(Value value, int depth) const {
    if (const Op* loop = loopOf(value)) {
      const Range first = rangeOf(loop->operands[0], depth);
      const Range end = rangeOf(loop->operands[1], depth);
      if (first.least >= end.most) return {};
      const auto step = constantOf(loop->operands[2]);
      const bool isRegular =
          step && *step > 0 && first.least == first.most && first.isSmall() && end.isSmall();
      return {first.least, end.most - 1 - (isRegular ? (end.most - 1 - first.least) % *step : 0)};
    }
    const Op* op = function_.definer(value);
    if (op == nullptr || op->operands.empty()) return {};
    const Range a = rangeOf(op->operands[0], depth);
    if (isIntegerCast(*op) && (!op->is(OpKind::Unsigned) || a.least >= 0)) return a;
    if (op->is(OpKind::TailMask) && a.least >= 0 && function_.is(op->results.front(), Type::Kind::Mask)) {
      const int lanes = kRegisterBytes / std::max(1, bytesOf(function_.typeOf(op->results.front()).element));
      return {0, std::max<std::int64_t>(0, a.most - lanes)};
    }
    if (op->operands.size() != 2) return {};
    const Range b = rangeOf(op->operands[1], depth);
    if (op->name == "arith.addi") return a + b;
    if (op->name == "arith.subi") return a + b * Range{-1, -1};
    if (op->name == "arith.muli") return a * b;
    if (op->name == "arith.minsi") return {std::min(a.least, b.least), std::min(a.most, b.most)};
    if (op->name == "arith.maxsi") return {std::max(a.least, b.least), std::max(a.most, b.most)};
    if (op->name == "arith.minui" && a.least >= 0)
      return {0, b.least >= 0 ? std::min(a.most, b.most) : a.most};
    if (op->is(OpKind::Capping) && b.least >= 0) return {0, b.most};
    return {};
  }

  /// How many low bits of `value` are zero. Wrapping and changes of width keep them so.
  int zeroBitsOf(Value value, int depth) const {
    if (const auto constant = constantOf(value)) return zerosIn(*constant);
    const Op* loop = loopOf(value);
    const Op* op = loop != nullptr ? loop : function_.definer(value);
    if (depth == 0 || op == nullptr) return 0;
    const auto of = [&](int operand) { return zeroBitsOf(op->operands[operand], depth - 1); };
    if (loop != nullptr) return std::min(of(0), of(2));
    if (op->is(OpKind::Additive)) return std::min(of(0), of(1));
    if (op->name == "arith.muli") return std::min(8, of(0) + of(1));
    if (op->name == "arith.shli")
      return std::min(8, of(0) + static_cast<int>(constantOf(op->operands[1]).value_or(0) & 63));
    return isIntegerCast(*op) ? of(0) : 0;
  }

  /// Moves the root of `address` one definition back, if that is understood.
  bool stepBack(Address& address) const {
    const Op* op = address.root == kNoValue ? nullptr : function_.definer(address.root);
    if (op == nullptr || op->operands.empty()) return false;
    const Value input = op->operands.front();
    if (op->name == "pto.addptr" && op->operands.size() == 2 &&
        function_.typeOf(op->operands[1]).element == "index") {
      address.bytes.add(linearOf(op->operands[1]), bytesOf(function_.typeOf(address.root).element));
      address.root = input;
      return true;
    }
    if (op->name != "pto.castptr" || op->operands.size() != 1) return false;
    const bool isAbsolute = function_.typeOf(input) == Type{Type::Kind::Scalar, "i64"};
    if (!isAbsolute && !function_.is(input, Type::Kind::Pointer)) return false;
    if (isAbsolute) address.bytes.add(linearOf(input), 1);
    address.root = isAbsolute ? kNoValue : input;
    return true;
  }

  const Function& function_;
  Options options_;
};

}  // namespace lanesmith::table
