// Which functions of a parsed source a request means.
#pragma once

#include <string>
#include <vector>

#include <clang/AST/ASTContext.h>

#include "front/cce/parser.h"

namespace lanesmith::front::cce {

/// One of its members is set.
struct Choice {
  std::vector<const clang::FunctionDecl*> kernels;
  std::string templateName;  ///< As in `ParseReply`.
  std::string error;
};

[[nodiscard]] Choice chooseKernels(clang::ASTContext& context, const ParseRequest& request);

}  // namespace lanesmith::front::cce
