#include "prove/diagnose/vendor_rules.h"

#include <utility>

#include <fmt/format.h>

#include "ir/op_kind.h"
#include "ir/views.h"
#include "prove/diagnose/stream_limits.h"

namespace lanesmith::prove {
namespace {

using Severity = Finding::Severity;

/// The reader of CCE leaves in a loop only the scalar work that changes with its trips.
void checkScalars(const ir::Op& loop, std::vector<Finding>& findings) {
  for (const ir::Region& region : loop.regions) {
    walk(region, [&](const ir::Op& op) {
      if (!ir::isA(op.name, ir::OpKind::FloatArithmetic)) return;
      findings.push_back({Severity::Error, "scalar-float", op.location,
                          "the vendor's compiler refuses scalar float arithmetic that changes in a loop of a "
                          "vector function"});
    });
  }
}

void checkLoops(const ir::Region& region, bool inScope, std::vector<Finding>& findings) {
  for (const ir::Op& op : region.ops) {
    if (inScope && ir::isA(op.name, ir::OpKind::Loop)) {
      checkScalars(op, findings);
      continue;
    }
    for (const ir::Region& nested : op.regions)
      checkLoops(nested, inScope || ir::isVectorScope(op), findings);
  }
}

void checkAr(const ir::Function& function, std::vector<Finding>& findings) {
  bool isSettled = false;
  walk(function.body, [&](const ir::Op& op) {
    if (op.name == "pto.sprclr") isSettled = true;
    if (op.name == "pto.vstur" && !std::exchange(isSettled, true)) {
      findings.push_back({Severity::Warning, "stale-ar", op.location,
                          "pto.vstur adds the register AR to its address, and AR holds what earlier code "
                          "left until sprclr clears it"});
    }
  });
}

}  // namespace

std::vector<Finding> vendorRules(const ir::Function& function) {
  std::vector<Finding> findings = tooManyStreams(function);
  for (const ir::Remark& remark : function.remarks) {
    findings.push_back({remark.check == "no-overload" ? Severity::Error : Severity::Warning, remark.check,
                        remark.location, remark.message});
  }
  if (function.language == ir::Language::Cce) checkLoops(function.body, false, findings);
  checkAr(function, findings);
  return findings;
}

}  // namespace lanesmith::prove
