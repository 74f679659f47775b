#include "emit/saturation.h"

#include <bitset>

namespace lanesmith::emit {

ir::Function withExplicitSaturation(ir::Function function) {
  constexpr size_t kCtrlDecides = 60;
  constexpr size_t kIntegersWrap = 59;
  constexpr size_t kFloatsOverflow = 48;
  const std::bitset<64> ctrl(function.entryCtrl);
  bool changesCtrl = false;
  ir::walk(function.body, [&](const ir::Op& op) { changesCtrl |= op.name == "pto.set_ctrl"; });
  if (!ctrl[kCtrlDecides] || changesCtrl) return function;
  ir::walk(function.body, [&](ir::Op& op) {
    if (op.find("sat") == nullptr) return;
    const bool toInteger = ir::isInteger(function.typeOf(op.results.front()).element);
    op.set("sat", std::string(ctrl[toInteger ? kIntegersWrap : kFloatsOverflow] ? "NOSAT" : "SAT"));
  });
  return function;
}

}  // namespace lanesmith::emit
