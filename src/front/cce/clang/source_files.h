// The files that Clang sees.
#pragma once

#include <clang/Basic/FileManager.h>

#include "support/files.h"

namespace lanesmith::front::cce {

/// The real files, with `given` laid over them.
[[nodiscard]] llvm::IntrusiveRefCntPtr<clang::FileManager> makeFileManager(
    const std::vector<NamedText>& given);

}  // namespace lanesmith::front::cce
