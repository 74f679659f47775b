// What a function shows about its integers and addresses. Each answer is "certainly" or "not known".
#pragma once

#include <limits>
#include <optional>

#include "rules/header/function.h"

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

/// `constant` plus the sum of `factor * value`, modulo 2^64.
struct Linear {
  std::map<Value, std::uint64_t> factors = {};
  std::uint64_t constant = 0;

  void add(const Linear& other, std::uint64_t times) {
    constant += other.constant * times;
    for (const auto& [value, factor] : other.factors) {
      if ((factors[value] += factor * times) == 0) factors.erase(value);
    }
  }
  std::int64_t factorOf(Value value) const {
    const auto found = factors.find(value);
    return found == factors.end() ? 0 : static_cast<std::int64_t>(found->second);
  }
  bool operator==(const Linear& other) const {
    return constant == other.constant && factors == other.factors;
  }
};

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
    const auto point = [](std::uint64_t bits) {
      return Range{static_cast<std::int64_t>(bits), static_cast<std::int64_t>(bits)};
    };
    Range sum = point(form.constant);
    for (const auto& [value, factor] : form.factors) sum = sum + rangeOf(value) * point(factor);
    return sum;
  }

  /// `value` has 64 bits, so its arithmetic wraps just as the form does.
  Linear linearOf(Value value, int depth = kDepth) const {
    if (const auto constant = constantOf(value)) return {{}, static_cast<std::uint64_t>(*constant)};
    const Op* op = depth > 0 ? function_.definer(value) : nullptr;
    if (op == nullptr || op->operands.size() != 2) return {{{value, 1}}};
    if (op->name == "arith.addi" || op->name == "arith.subi") {
      Linear sum = linearOf(op->operands[0], depth - 1);
      sum.add(linearOf(op->operands[1], depth - 1), op->name == "arith.addi" ? 1 : ~std::uint64_t{0});
      return sum;
    }
    for (int side = 0; side < 2 && op->name == "arith.muli"; ++side) {
      const auto constant = constantOf(op->operands[side]);
      if (!constant) continue;
      Linear product;
      product.add(linearOf(op->operands[1 - side], depth - 1), static_cast<std::uint64_t>(*constant));
      return product;
    }
    return {{{value, 1}}};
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
    for (const auto& [value, factor] : address.bytes.factors)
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
    Linear difference = b.start.bytes;
    difference.add(a.start.bytes, ~std::uint64_t{0});
    const Range distance =
        inAnyTrips ? rangeOf(b.start.bytes) + rangeOf(a.start.bytes) * Range{-1, -1} : rangeOf(difference);
    return distance.isSmall() && (distance.least >= a.bytes || distance.most <= -b.bytes);
  }

  /// For a plain `vlds`, `vldsx2`, `vsts` or `vstsx2`: at least the bytes that it touches.
  std::optional<Footprint> footprintOf(const Op& op) const {
    const bool isStore = op.name == "pto.vsts" || op.name == "pto.vstsx2";
    if (!isStore && op.name != "pto.vlds" && op.name != "pto.vldsx2") return std::nullopt;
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
    const std::string_view dist = op.text("dist");
    const int bytes = dist == "PK4_B32" || dist == "UNPK4"                   ? 64
                      : startsWith(dist, "PK_") || startsWith(dist, "UNPK_") ? 128
                      : dist.empty() || startsWith(dist, "NORM")             ? 256
                                                                             : 512;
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

  static int zerosIn(std::uint64_t bits) {
    int zeros = 0;
    while (zeros < 8 && (bits >> zeros & 1) == 0) ++zeros;
    return zeros;
  }

  /// The loop that `value` counts the trips of, or null.
  const Op* loopOf(Value value) const {
    const Block& block = function_.blockOf(value);
    return block.isLoop() && block.arguments.front() == value ? block.parent : nullptr;
  }

  static bool isCast(const Op& op) {
    return op.name == "arith.index_cast" || op.name == "arith.extsi" || op.name == "arith.trunci";
  }
  static bool isUnsignedCast(const Op& op) {
    return op.name == "arith.index_castui" || op.name == "arith.extui";
  }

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
    if (isCast(*op) || (isUnsignedCast(*op) && a.least >= 0)) return a;
    if (startsWith(op->name, "pto.plt_b") && a.least >= 0) {
      const int lanes = 8 * kRegisterBytes / std::max(8, leadingNumber(op->name.substr(9)));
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
    if ((op->name == "arith.minui" || op->name == "arith.andi") && b.least >= 0) return {0, b.most};
    return {};
  }

  /// How many low bits of `value` are zero. Wrapping and changes of width keep them so.
  int zeroBitsOf(Value value, int depth) const {
    if (const auto constant = constantOf(value)) return zerosIn(static_cast<std::uint64_t>(*constant));
    const Op* loop = loopOf(value);
    const Op* op = loop != nullptr ? loop : function_.definer(value);
    if (depth == 0 || op == nullptr) return 0;
    const auto of = [&](int operand) { return zeroBitsOf(op->operands[operand], depth - 1); };
    if (loop != nullptr) return std::min(of(0), of(2));
    if (op->name == "arith.addi" || op->name == "arith.subi") return std::min(of(0), of(1));
    if (op->name == "arith.muli") return std::min(8, of(0) + of(1));
    if (op->name == "arith.shli")
      return std::min(8, of(0) + static_cast<int>(constantOf(op->operands[1]).value_or(0) & 63));
    return isCast(*op) || isUnsignedCast(*op) ? of(0) : 0;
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
