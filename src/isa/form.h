// What the specs say about an op, besides what it computes.
#pragma once

#include <bitset>
#include <string>
#include <vector>

#include "ir/program.h"
#include "isa/machine.h"

namespace lanesmith::isa {

/// An op with its types and attributes: all that decides what it does.
struct Form {
  std::string name;  ///< With its dialect.
  std::vector<ir::Type> operands;
  std::vector<ir::Type> results;
  std::vector<ir::Attribute> attributes;

  [[nodiscard]] static Form of(const ir::Function& function, const ir::Op& op);
  bool operator==(const Form&) const = default;
};

/// Such as `pto.vlds {dist = "NORM"} : (!pto.ptr<f32, ub>, index) -> (!pto.vreg<64xf32>)`.
[[nodiscard]] std::string spelling(const Form& form);
/// The part of that after the colon.
[[nodiscard]] std::string typeSpelling(const Form& form);

struct FormHash {
  [[nodiscard]] size_t operator()(const Form& form) const;
};

struct LegalForm {
  Form form;
  /// The vendor lists it too. Only such a form may be synthesized.
  bool listed = true;
  Evidence evidence = Evidence::Open;
};

/// Derived from an instruction's spec.
struct Traits {
  bool loads = false;
  bool stores = false;
  bool synchronizes = false;
  bool readsSpecial = false;  ///< Such as CTRL, which conversions and arithmetic read.
  bool writesSpecial = false;
  bool mayFault = false;    ///< For a reason other than an access.
  bool arbitrary = false;   ///< Two executions on the same operands may differ.
  bool needsScope = false;  ///< It has a register, mask or align state, which live only in a vector scope.
  bool listed = true;       ///< As in `LegalForm`.
  Evidence evidence = Evidence::Open;
  Pipe pipe = Pipe::Vector;  ///< Of its accesses.
  int alignment = 1;         ///< The strictest that it demands of an address.

  /// The position of the governing mask, which specs name `mask`, or -1.
  int maskOperand = -1;
  /// The width of the lanes that it governs: the stride of `maskBits`. 0 for a logical or an ignored mask.
  int maskLaneBytes = 0;
  /// The bits of a physical mask that can matter.
  std::bitset<ir::kRegisterBytes> maskBits;
  bool ignoresMask = false;

  /// Its results depend on its operands and the special registers alone, and it does nothing else.
  [[nodiscard]] bool pure() const {
    return !loads && !stores && !synchronizes && !writesSpecial && !mayFault && !arbitrary;
  }
};

}  // namespace lanesmith::isa
