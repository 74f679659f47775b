// Programs to CCE source.
#pragma once

#include <string>
#include <string_view>

#include "ir/program.h"

namespace lanesmith::emit {

/// A whole file that holds `function`, and needs no include. If the function was not read from CCE and CTRL
/// matters to it, the code clears bit 60 first and restores the register last. Throws a located `Error` for
/// an op that has no CCE form.
[[nodiscard]] std::string printCce(const ir::Function& function);

/// `text`, from which `function` was first read, with a new body for that function. Every other byte stays.
/// A function whose body has no text of its own, such as an instance of a template, is printed by itself.
[[nodiscard]] std::string spliceCce(std::string_view text, const ir::Function& function);

}  // namespace lanesmith::emit
