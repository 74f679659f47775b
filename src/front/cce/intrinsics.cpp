#include "front/cce/intrinsics.h"

#include <algorithm>
#include <filesystem>

namespace lanesmith::front::cce {
namespace {

constexpr int kNone = Parameter::kNone;

std::vector<Intrinsic>& table() {
  static std::vector<Intrinsic> current = parseIntrinsics(fileNamed(embedded::specs(), kIntrinsicsFile));
  return current;
}

/// CCE has no signless integers, and holds a pair of bf16 as 32 plain bits.
bool isAmong(const std::vector<ir::Element>& types, ir::Element lanes) {
  if (lanes == ir::Element::BF16x2) lanes = ir::Element::U32;
  if (ir::isInteger(lanes) && !ir::isUnsigned(lanes))
    lanes = ir::integerOf(ir::bits(lanes), ir::Sign::Signed);
  return types.empty() || std::ranges::count(types, lanes) > 0;
}

}  // namespace

int Intrinsic::operandCount() const {
  int last = zeroOperand;
  for (const Parameter& each : parameters) last = std::max({last, each.operand, each.highOperand});
  return last + 1;
}

int Intrinsic::resultCount() const {
  int last = returned ? returned->result : kNone;
  for (const Parameter& each : parameters) last = std::max(last, each.result);
  return last + 1;
}

const Parameter* Intrinsic::find(Parameter::Role role) const {
  const auto found = std::ranges::find(parameters, role, &Parameter::role);
  return found == parameters.end() ? nullptr : &*found;
}

const Parameter* Intrinsic::data() const {
  const Parameter* written = nullptr;
  for (const Parameter& each : parameters) {
    if (!each.is(Parameter::Role::Register) || each.sign != ir::Sign::Signless) continue;
    if (each.operand != kNone) return &each;
    if (written == nullptr) written = &each;
  }
  return written != nullptr ? written : find(Parameter::Role::Pointer);
}

bool Intrinsic::takes(ir::Element lanes) const { return isAmong(types, lanes); }

bool Intrinsic::gives(ir::Element lanes) const { return isAmong(resultTypes, lanes); }

std::string Intrinsic::usage() const {
  std::string list;
  for (const Parameter& each : parameters) {
    const std::string item = (list.empty() ? "" : ", ") + each.name;
    list += each.isOptional ? "[" + item + "]" : item;
  }
  return name + "(" + list + ")";
}

const std::vector<Intrinsic>& intrinsics() { return table(); }

void useIntrinsicsOf(const std::string& folder) {
  const std::filesystem::path path = std::filesystem::path(folder) / kIntrinsicsFile;
  std::error_code unreadable;
  if (exists(path, unreadable)) table() = parseIntrinsics(readNamed(path));
}

}  // namespace lanesmith::front::cce
