// Programs to MLIR text.
#pragma once

#include <string>
#include <string_view>

#include "ir/program.h"

namespace lanesmith::emit {

enum class Form : uint8_t { Custom, Generic };

/// A whole file that holds `function`.
[[nodiscard]] std::string printMlir(const ir::Function& function, Form form = Form::Custom);

/// `text`, from which `function` was first read, brought up to date with it. An op that is `markRewritten` is
/// printed afresh in place of its span, at its old indentation and with names that clash with no other.
/// Where such an op, or a new one, has no text of its own, the op around it is printed afresh, or at last the
/// function's body. Everything else in `text` stays byte for byte.
[[nodiscard]] std::string spliceMlir(std::string_view text, ir::Function function, Form form = Form::Custom);

inline constexpr std::string_view kRewritten = "lanesmith.rewritten";

/// Tells `spliceMlir` to print `op` in place of its span.
inline void markRewritten(ir::Op& op) { op.set(kRewritten, int64_t{1}); }

}  // namespace lanesmith::emit
