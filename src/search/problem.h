// What the search is asked: one straight-line tile, as a graph of elementwise ops on logical vectors.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "ir/program.h"
#include "search/lanes.h"

namespace lanesmith::search {

/// It retypes a register, and is no instruction.
inline constexpr std::string_view kBitcast = "pto.vbitcast";

/// Elements in the Unified Buffer, from a base address that whoever instantiates the lowering supplies.
struct Stream {
  /// The byte offset of each element; none is negative. Empty means dense. Offsets that run in blocks of 32
  /// bytes at a constant stride allow the block-strided instructions.
  std::vector<int64_t> offsets;
  /// Of the base address, in bytes.
  int alignment = kBlockBytes;
  /// For an input: how many bytes past the last element a load may read. Bytes between elements may always be
  /// read, and bytes before the base never.
  int64_t overread = ir::kDefaultOverRead;
  /// For an input that an output overwrites: no two loads may overlap, since nothing would order the one that
  /// the store does not depend on.
  bool readOnce = false;

  bool operator==(const Stream&) const = default;
};

/// Elements in registers, where `ir::placeOf` puts them.
struct Registers {
  ir::Layout layout;
  /// Whether the lanes between elements, at a lane stride above 1, are zero rather than arbitrary. Lanes past
  /// the last element are always arbitrary.
  bool zeroGaps = false;

  bool operator==(const Registers&) const = default;
};

/// For an input: one register with the same value in every lane.
struct Uniform {
  bool operator==(const Uniform&) const = default;
};

using Place = std::variant<Stream, Registers, Uniform>;

/// Where a logical vector enters or leaves the tile.
struct Port {
  ir::Element element = ir::Element::F32;
  int lanes = 0;
  Place place;
  /// For an input: it is the same for every tile, so that work on it alone can be hoisted.
  bool invariant = false;

  bool operator==(const Port&) const = default;
};

/// An index into `Problem::nodes`.
using NodeId = int;

/// The vector at `Problem::inputs[input]`.
struct Read {
  int input = 0;

  bool operator==(const Read&) const = default;
};

/// A scalar, which is the same for every tile, and which only `Apply` can use.
struct Scalar {
  int scalar = 0;  ///< Its position in `Bindings::scalars`.

  bool operator==(const Scalar&) const = default;
};

/// A VPTO op that works lane by lane, such as `pto.vadd`, `pto.vmuls`, `pto.vcvt`, `pto.vbr`, `pto.vcmp` or
/// `pto.vsel`. The search adds the `part` attribute and, if the op takes one more operand, an all-true mask.
/// `pto.vbitcast` between elements of one width retypes a vector for free.
struct Apply {
  std::string name;
  std::vector<NodeId> operands;
  std::vector<ir::Attribute> attributes;

  bool operator==(const Apply&) const = default;
};

/// Any choice of elements from vectors of one element type: an interleave, a slice, a repeat.
struct Shuffle {
  struct Pick {
    NodeId source = 0;
    int index = 0;

    bool operator==(const Pick&) const = default;
  };
  std::vector<Pick> picks;  ///< One for each lane.

  bool operator==(const Shuffle&) const = default;
};

struct Node {
  /// I1 for the result of a comparison, which only `Apply` can use, on lanes of the width compared.
  ir::Element element = ir::Element::F32;
  int lanes = 0;  ///< 0 for a scalar.
  std::variant<Read, Scalar, Apply, Shuffle> source;

  bool operator==(const Node&) const = default;
};

struct Output {
  NodeId node = 0;
  Port port;

  bool operator==(const Output&) const = default;
};

/// Outputs overlap neither each other nor any input, but for `Stream::readOnce`.
struct Problem {
  std::vector<Port> inputs;
  std::vector<Node> nodes;  ///< Each comes after those it uses.
  std::vector<Output> outputs;
  /// Whether only a prefix of each output stream, of a length known at run time, may be written.
  bool prefix = false;

  [[nodiscard]] bool hasShuffle() const;

  NodeId read(Port port);
  /// Scalars are numbered in the order in which they are added.
  NodeId scalar(ir::Element element);
  NodeId apply(ir::Element element, int lanes, Apply op);
  NodeId shuffle(std::vector<Shuffle::Pick> picks);
  void write(NodeId node, Place place = Stream{});

  bool operator==(const Problem&) const = default;
};

/// The byte at which element `index` of a stream starts.
[[nodiscard]] int64_t offsetOf(const Port& port, int index);
/// The logical vector type of a port in `Registers`.
[[nodiscard]] ir::Type logicalType(const Port& port);

}  // namespace lanesmith::search
