#include "prove/diagnose/vendor_rules.h"

#include <algorithm>

#include <fmt/format.h>

#include "prove/diagnose/stream_limits.h"

namespace lanesmith::prove {
namespace {

using Severity = Finding::Severity;

bool isOneOf(const ir::Op& op, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, op.name) > 0;
}

/// The reader of CCE leaves in a loop only the scalar work that changes with its trips.
void checkScalars(const ir::Op& loop, std::vector<Finding>& findings) {
  for (const ir::Region& region : loop.regions) {
    walk(region, [&](const ir::Op& op) {
      if (!isOneOf(op, {"arith.addf", "arith.subf", "arith.mulf", "arith.divf"})) return;
      findings.push_back({Severity::Error, "scalar-float", op.location,
                          "the vendor's compiler refuses scalar float arithmetic that changes in a loop of a "
                          "vector function"});
    });
  }
}

void checkLoops(const ir::Region& region, bool inScope, std::vector<Finding>& findings) {
  for (const ir::Op& op : region.ops) {
    if (inScope && isOneOf(op, {"scf.for", "scf.while"})) {
      checkScalars(op, findings);
      continue;
    }
    for (const ir::Region& nested : op.regions)
      checkLoops(nested, inScope || op.name == "pto.vecscope", findings);
  }
}

void checkAr(const ir::Function& function, std::vector<Finding>& findings) {
  bool isSettled = false;
  walk(function.body, [&](const ir::Op& op) {
    if (!isSettled && op.name == "pto.vstur") {
      findings.push_back({Severity::Warning, "stale-ar", op.location,
                          "pto.vstur adds the register AR to its address, and AR holds what earlier code "
                          "left until sprclr clears it"});
    }
    isSettled |= isOneOf(op, {"pto.sprclr", "pto.vstur"});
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
