// Ops as calls of intrinsics, or of the register API.
#pragma once

#include <map>
#include <set>

#include "emit/cce/register_api.h"
#include "emit/cce/surroundings.h"
#include "front/cce/intrinsics.h"

namespace lanesmith::emit::cce {

class Calls {
 public:
  Calls(const ClosedForms& forms, const Style& style, Variables& variables, Blocks& blocks);

  /// A scalar that has the value of one of these is written as that.
  void prefer(Constants constants) { constants_ = std::move(constants); }
  void print(const ir::Op& op);
  /// Forgets the scope's cast traits. If it has braces, their names are free again.
  void leaveScope(bool hasBraces);

 private:
  std::optional<std::string> argument(const ir::Op& op, const front::cce::Parameter& parameter);
  std::string laneScalar(const ir::Op& op, ir::ValueId value);
  void addressWords(const ir::Op& op, const front::cce::Intrinsic& form, ApiCall& call);
  void typeWords(const ir::Op& op, const front::cce::Intrinsic& form, ApiCall& call);
  std::string castTrait(const std::string& stem, const std::string& fields);

  const ClosedForms& forms_;
  const ir::Function& function_;
  const Style& style_;
  Variables& variables_;
  Blocks& blocks_;
  Constants constants_;
  std::set<ir::ValueId> streamed_;             ///< The registers that `vstur` stores.
  std::map<std::string, std::string> traits_;  ///< Their names, by their fields.
};

}  // namespace lanesmith::emit::cce
