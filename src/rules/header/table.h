// Rules, as a compiler sees them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace lanesmith::table {

/// Up to `Capacity` items, held in place.
template <typename T, std::size_t Capacity>
struct List {
  std::size_t size;
  T items[Capacity];

  constexpr const T* begin() const { return items; }
  constexpr const T* end() const { return items + size; }
  constexpr const T& operator[](std::size_t i) const { return items[i]; }
};

/// Items that are held elsewhere.
template <typename T>
struct Span {
  std::size_t size;
  const T* items;

  constexpr const T* begin() const { return items; }
  constexpr const T* end() const { return items + size; }
  constexpr const T& operator[](std::size_t i) const { return items[i]; }
};

enum class Operation : std::uint8_t { Cast, Layout, Load, Store, Rewrite, LaneWise };
/// `Prefix` stores the first `count` elements only, for any count from 0 to the lane count.
enum class Mask : std::uint8_t { Full, Prefix };
/// What the lanes between elements hold, under a lane stride.
enum class Gaps : std::uint8_t { Arbitrary, Zero };

/// Element types and modes as VPTO spells them. A mode is empty where the conversion takes none.
struct Instance {
  std::string_view from, to, rounding = {}, saturation = {};

  constexpr bool operator==(const Instance& other) const {
    return from == other.from && to == other.to && rounding == other.rounding &&
           saturation == other.saturation;
  }
};

/// Of a rule: what it demands and promises. Of a key: what the caller can grant and what it needs.
struct Conditions {
  Mask mask = Mask::Full;
  int alignment = 32;     ///< Of each address, in bytes.
  int overRead = 0;       ///< Bytes past the source's end that may be read.
  bool disjoint = false;  ///< The bytes read and the bytes written do not overlap.
  Gaps gapsIn = Gaps::Arbitrary;
  Gaps gapsOut = Gaps::Arbitrary;
};

struct Key {
  Operation operation;
  int lanes;
  std::string_view source, result;  ///< "memory", "c", "ls(2)", "d(4)", ...
  Instance instance;
  Conditions conditions = {};
};

/// A string, in which "$rnd" and "$sat" stand for the instance's modes, or else an integer.
struct Attribute {
  std::string_view name;
  bool isText;
  std::string_view text;
  std::int64_t integer;
};

inline constexpr std::size_t kMostInputs = 8;
inline constexpr std::size_t kMostOutputs = 4;
inline constexpr std::size_t kMostAttributes = 4;

struct Step {
  std::string_view op;
  /// Values are numbered from 0: the source's pointer or registers, the result's pointer, the count, and then
  /// the outputs of each step in turn.
  List<int, kMostInputs> inputs;
  /// "vreg<$to>", "ptr<ui8>", "mask<b32>", "align" or a scalar type. "$from" and "$to" are the instance's.
  List<std::string_view, kMostOutputs> outputs;
  List<Attribute, kMostAttributes> attributes;
  /// The position among the inputs of the pointer that an `index` operand `offset` follows, or -1.
  int pointer;
  std::int64_t offset;
  bool invariant;  ///< It depends on no parameter, and so can be hoisted out of any loop.
};

struct Recipe {
  int parameters;  ///< How many values it starts from.
  Span<const Step*> steps;
  Span<int> results;  ///< The result's registers, in PTOAS's order.
};

struct Rule {
  std::string_view name;
  Operation operation;
  int lanes;
  std::string_view source, result;
  Span<Instance> instances;  ///< Each is proved.
  Conditions conditions;
  Recipe match;  ///< What a rewrite replaces, or the logical op of a lane-wise rule.
  Recipe recipe;
  Span<double> cost;  ///< Predicted cycles of one execution in a loop, for each of `kScenarios`.
  std::string_view optimality;
  Span<std::string_view> assumptions;
  std::string_view specs;
  /// Under `--dialect ave`, for each instance and each step of `recipe`: the op of AscendNPU IR. It is empty
  /// for what is no vector instruction, and "none" where that dialect lacks the instruction.
  Span<Span<std::string_view>> ave;
  Span<std::string_view> parameters;  ///< The type of each value that `match` and `recipe` start from.
  /// The half cycles for which one execution keeps each unit busy, under the first of `kScenarios`.
  Span<int> use;
  double gain;  ///< Of a rewrite: the predicted cycles that one execution saves.
};

/// Whether the caller grants what the rule demands of masks and addresses.
constexpr bool grants(const Conditions& asked, const Rule& rule) {
  const Conditions& has = rule.conditions;
  // What stores nothing computes every lane, and so serves either mask.
  if (has.mask != asked.mask && rule.result == "memory") return false;
  if (has.alignment > asked.alignment || has.overRead > asked.overRead) return false;
  return !has.disjoint || asked.disjoint;
}

constexpr bool applies(const Rule& rule, const Key& key) {
  if (rule.lanes != key.lanes || rule.operation != key.operation) return false;
  if (rule.source != key.source || rule.result != key.result || !grants(key.conditions, rule)) return false;
  const Conditions& has = rule.conditions;
  const Conditions& asked = key.conditions;
  if (has.gapsIn == Gaps::Zero && asked.gapsIn != Gaps::Zero) return false;
  const bool hasGaps = rule.result[0] == 'l' || rule.result.find(',') != std::string_view::npos;
  if (hasGaps && asked.gapsOut == Gaps::Zero && has.gapsOut != Gaps::Zero) return false;
  for (const Instance& instance : rule.instances) {
    if (instance == key.instance) return true;
  }
  return false;
}

}  // namespace lanesmith::table
