// What a rule is for: the logical operation, and the conditions under which its instructions perform it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ir/type.h"
#include "prove/options.h"

namespace lanesmith::rules {

enum class Operation : uint8_t { Cast, Layout, Load, Store, Rewrite, LaneWise };

[[nodiscard]] std::string_view spelling(Operation operation);
[[nodiscard]] std::optional<Operation> parseOperation(std::string_view text);

/// Where a logical vector sits: in registers under a dense layout or, with none, contiguously in memory.
struct Home {
  std::optional<ir::Layout> layout;

  [[nodiscard]] bool inMemory() const { return !layout; }
  bool operator==(const Home&) const = default;
};

/// `memory`, `c`, `ls(2)`, `d(4)`, or `d(2,2)` for two parts with a lane stride.
[[nodiscard]] std::string spelling(const Home& home);
[[nodiscard]] std::optional<Home> parseHome(std::string_view text);

/// The exact types and modes of one use of a rule. A mode is empty where the conversion takes none.
struct Instance {
  ir::Element from = ir::Element::F32;
  ir::Element to = ir::Element::F32;
  std::string rounding;
  std::string saturation;

  auto operator<=>(const Instance&) const = default;
};

/// `f32 to f16 R SAT`, or just `f32` where nothing is converted.
[[nodiscard]] std::string spelling(const Instance& instance);

/// Every combination of the listed modes for one pair of types. An empty list stands for no mode.
struct InstanceGroup {
  ir::Element from = ir::Element::F32;
  ir::Element to = ir::Element::F32;
  std::vector<std::string> roundings;
  std::vector<std::string> saturations;
};

/// The same instances in few groups, in order of first appearance.
[[nodiscard]] std::vector<InstanceGroup> grouped(const std::vector<Instance>& instances);
[[nodiscard]] std::vector<Instance> expand(const InstanceGroup& group);

/// A named value of a rule.
struct Output {
  std::string name;
  std::string type;  ///< `vreg<$to>`, `ptr<ui8>`, `mask<b32>`, `align`, or a scalar type.

  bool operator==(const Output&) const = default;
};

struct Key {
  Operation operation = Operation::Cast;
  int lanes = 0;
  Home source;
  Home result;
  std::vector<Instance> instances;  ///< Never empty.
  /// Of a general rule, which is two functions of these. It works on whole registers, in any layout.
  std::vector<Output> parameters;

  [[nodiscard]] bool isGeneral() const { return !parameters.empty(); }
  [[nodiscard]] bool hasMatch() const {
    return operation == Operation::Rewrite || operation == Operation::LaneWise;
  }
  bool operator==(const Key&) const = default;
};

[[nodiscard]] Key generalKey(Operation operation, std::vector<Instance> instances,
                             std::vector<Output> parameters);

/// All of a key but its instances: `cast of 128 lanes from d(2) to c`.
[[nodiscard]] std::string describeShape(const Key& key);

/// The type of the key's input: a pointer or a logical vector.
[[nodiscard]] ir::Type sourceType(const Key& key, const Instance& instance);
[[nodiscard]] ir::Type resultType(const Key& key, const Instance& instance);

/// Why the homes and types of `key` do not fit its operation, if they do not.
[[nodiscard]] std::optional<std::string> findContradiction(const Key& key);

/// `Prefix` stores the first `count` elements only, for any count from 0 to the lane count.
enum class Mask : uint8_t { Full, Prefix };
using prove::Gaps;

[[nodiscard]] std::string_view spelling(Mask mask);
[[nodiscard]] std::string_view spelling(Gaps gaps);

/// What the user of a rule must establish, and may then rely on. Each default demands and promises nothing.
struct Conditions {
  Mask mask = Mask::Full;
  int alignment = 1;      ///< Of each address, in bytes.
  int overRead = 0;       ///< Bytes past the source's end that must be readable.
  bool disjoint = false;  ///< The bytes read and the bytes written do not overlap.
  Gaps gapsIn = Gaps::Arbitrary;
  Gaps gapsOut = Gaps::Arbitrary;

  bool operator==(const Conditions&) const = default;
};

/// No instruction needs more, and the prover takes it for granted of a pointer argument.
inline constexpr int kBlockAlignment = 32;

/// Which conditions mean anything for a key.
struct Relevance {
  bool mask = false;
  bool alignment = false;
  bool overRead = false;
  bool disjoint = false;
  bool gapsIn = false;
  bool gapsOut = false;
};
[[nodiscard]] Relevance relevanceOf(const Key& key);

/// `conditions`, with those that mean nothing for `key` at their defaults.
[[nodiscard]] Conditions relevantPart(const Key& key, const Conditions& conditions);

/// Whether a rule under `offered` can be used wherever one under `wanted` can.
[[nodiscard]] bool serves(const Conditions& offered, const Conditions& wanted);

/// The relevant conditions in words: `prefix mask, 32-byte aligned, disjoint`.
[[nodiscard]] std::string describe(const Key& key, const Conditions& conditions);

}  // namespace lanesmith::rules
