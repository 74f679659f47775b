// What is known of the floats that terms stand for, by the inferences of `identities.h`.
#pragma once

#include <map>
#include <unordered_map>

#include "prove/lane/nans.h"
#include "prove/lane/patterns.h"
#include "prove/signature.h"

namespace lanesmith::prove {

/// For the terms of one pool.
class PropertyAnalysis {
 public:
  struct FunctionInfo {
    std::optional<Signature> signature;
    std::optional<NanFilter> filter;
    const Theory* theory = nullptr;
  };

  [[nodiscard]] bool has(term::Term term, ir::Element element, Properties properties) {
    return properties == 0 || (of(term, element) & properties) == properties;
  }
  [[nodiscard]] bool meets(std::span<const Premise> premises, const Bindings& bindings);
  /// Whether `term` is a NaN only where a float operation made one. Under `--nans-equal` those are all the
  /// same.
  [[nodiscard]] bool passesNoNan(term::Term term, ir::Element element) { return has(term, element, kOwnNan); }

  [[nodiscard]] const FunctionInfo& infoOf(const term::Function& function);
  /// The rules for `node` as a float of this type, or as the type that its function gives. Null if none.
  [[nodiscard]] const Theory* theoryFor(const term::Node& node, ir::Element element);

 private:
  static constexpr Properties kOwnNan = kAllProperties + 1;

  [[nodiscard]] Properties of(term::Term term, ir::Element element);
  [[nodiscard]] Properties infer(const term::Node& node, ir::Element element);

  std::unordered_map<const term::Function*, FunctionInfo> functions_;
  std::map<ir::Element, const Theory*> bitTheories_;
  std::unordered_map<uint64_t, Properties> known_;  ///< By node and type.
  int depth_ = 0;
};

}  // namespace lanesmith::prove
