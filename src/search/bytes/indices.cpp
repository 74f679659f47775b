#include "search/bytes/indices.h"

#include <algorithm>
#include <bit>

namespace lanesmith::search::bytes {
namespace {

using ir::Element;
using ir::Type;

constexpr int kMaxOddDivisor = 7;
/// Multiplying by a reciprocal of this many bits divides every lane number of a 16-bit or wider vector
/// exactly.
constexpr int kReciprocalBits = 10;

bool matches(const Indices& indices, const std::vector<int>& wanted) {
  const int last = static_cast<int>(wanted.size()) - 1;
  for (int lane = indices.first; lane <= last; ++lane)
    if (wanted[lane] >= 0 && (indices.at(lane) & last) != wanted[lane]) return false;
  return true;
}

/// Adds the term that corrects the prediction `offset` lanes after the first.
void correct(Indices& indices, const std::vector<int>& wanted, int offset, Indices::Term term) {
  const int lane = indices.first + offset;
  if (lane >= std::ssize(wanted) || wanted[lane] < 0) return;
  term.factor = wanted[lane] - indices.at(lane);
  if (term.factor % std::ssize(wanted) != 0) indices.terms.push_back(term);
}

/// The ops from which indices are computed, on unsigned lanes.
struct IndexOps {
  explicit IndexOps(int laneBytes)
      : scalar(signlessOf(laneBytes)),
        vector(Type::vreg(unsignedOf(laneBytes))),
        mask(Type::mask(laneBytes)) {}

  [[nodiscard]] isa::Form shift(const char* op) const {
    return {op, {vector, Type::scalar(Element::I16), mask}, {vector}};
  }

  [[nodiscard]] bool canMultiply() const { return scalar != Element::I8; }

  Element scalar;
  Type vector;
  Type mask;
  isa::Form ramp{"pto.vci", {Type::scalar(scalar)}, {Type::vreg(scalar)}, {{"order", "ASC"}}};
  isa::Form splat{"pto.vbr", {Type::scalar(scalar)}, {Type::vreg(scalar)}};
  isa::Form add{"pto.vadd", {vector, vector, mask}, {vector}};
  isa::Form multiply{"pto.vmuls", {vector, Type::scalar(scalar), mask}, {vector}};
  isa::Form left = shift("pto.vshls");
  isa::Form right = shift("pto.vshrs");
};

bool staysInRange(const Indices& indices) {
  const int lanes = lanesOf(indices.laneBytes);
  for (int lane = 0; lane < lanes; ++lane)
    if (indices.at(lane) < 0 || indices.at(lane) >= lanes) return false;
  return indices.first == 0 || indices.terms.empty();
}

class IndexAssembler {
 public:
  IndexAssembler(int laneBytes, Assembler& assembler) : ops_(laneBytes), assembler_(assembler) {}

  Operand run(const Indices& indices) {
    std::optional<Operand> sum;
    if (indices.base != 0 || indices.terms.empty()) sum = fromScalar(ops_.splat, indices.base);
    for (const auto& [divisor, phase, factor] : indices.terms)
      addMultiple(sum, divided(fromScalar(ops_.ramp, phase - indices.first), divisor), factor);
    if (staysInRange(indices)) return *sum;
    // The wrap of an index past the last lane is only documented, so do not rest on it.
    const int spare = ir::bits(ops_.scalar) - log2Of(lanesOf(indices.laneBytes));
    return shifted(ops_.right, shifted(ops_.left, *sum, spare), spare);
  }

 private:
  Operand fromScalar(const isa::Form& form, int value) {
    const int bits = ops_.scalar == Element::I8 ? static_cast<int8_t>(value) : value;
    return assembler_.run(form, {operand::Constant{ops_.scalar, bits}}).front();
  }

  Operand shifted(const isa::Form& form, const Operand& value, int count) {
    return count == 0 ? value : assembler_.run(form, {value, operand::Constant{Element::I16, count}}).front();
  }

  void addMultiple(std::optional<Operand>& sum, const Operand& value, int factor) {
    const auto add = [&](const Operand& part) {
      sum = sum ? assembler_.run(ops_.add, {*sum, part}).front() : part;
    };
    if (ops_.canMultiply()) {
      add(factor == 1
              ? value
              : assembler_.run(ops_.multiply, {value, operand::Constant{ops_.scalar, factor}}).front());
      return;
    }
    for (unsigned rest = static_cast<uint8_t>(factor); rest != 0; rest &= rest - 1)
      add(shifted(ops_.left, value, std::countr_zero(rest)));
  }

  Operand divided(const Operand& value, int divisor) {
    if (std::has_single_bit(static_cast<unsigned>(divisor)))
      return shifted(ops_.right, value, log2Of(divisor));
    std::optional<Operand> product;
    addMultiple(product, value, (1 << kReciprocalBits) / divisor + 1);
    return shifted(ops_.right, *product, kReciprocalBits);
  }

  IndexOps ops_;
  Assembler& assembler_;
};

}  // namespace

int Indices::at(int lane) const {
  int index = base;
  for (const Term& term : terms) index += term.factor * ((lane - first + term.phase) / term.divisor);
  return index;
}

/// Powers of two as divisors give any linear function of the lane's bits. One other divisor gives repeats and
/// records of that length.
std::optional<Indices> fitIndices(const std::vector<int>& wanted, int first) {
  const int lanes = static_cast<int>(wanted.size());
  const Indices constant{ir::kRegisterBytes / lanes, first, wanted[first]};
  Indices binary = constant;
  for (int divisor = 1; divisor < lanes; divisor *= 2) correct(binary, wanted, divisor, {divisor});
  if (matches(binary, wanted)) return binary;

  for (int divisor = 3; divisor <= kMaxOddDivisor && constant.laneBytes > 1; ++divisor) {
    for (int phase = 0; phase < divisor && first + 2 < lanes; ++phase) {
      const int steady = first + (phase == divisor - 1 ? 1 : 0);
      Indices periodic = constant;
      periodic.terms = {{1, 0, wanted[steady + 1] - wanted[steady]}};
      correct(periodic, wanted, divisor - phase, {divisor, phase});
      if (matches(periodic, wanted)) return periodic;
    }
  }
  return std::nullopt;
}

bool canComputeIndices(const Library& library, int laneBytes) {
  const IndexOps ops(laneBytes);
  return (!ops.canMultiply() || library.canSynthesize(ops.multiply)) &&
         std::ranges::all_of(std::array{ops.ramp, ops.splat, ops.add, ops.left, ops.right},
                             [&](const isa::Form& form) { return library.canSynthesize(form); });
}

Operand assemble(const Indices& indices, Assembler& assembler) {
  return IndexAssembler(indices.laneBytes, assembler).run(indices);
}

}  // namespace lanesmith::search::bytes
