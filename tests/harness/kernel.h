// A small VPTO kernel, from its body.
#pragma once

#include <string>

#include <fmt/format.h>

#include "exec/program.h"
#include "front/read.h"

namespace lanesmith::testing {

/// `%c64` is an index constant, `%l64` one of 64 bits, and `%all` a mask with every lane on.
inline exec::Program kernel(const std::string& signature, const std::string& body,
                            const std::string& result = "") {
  static const isa::Isa kIsa = isa::Isa::builtin();
  std::string constants;
  for (const int value : {0, 1, 2, 8, 32, 64, 128, 1024})
    constants += fmt::format("%c{0} = arith.constant {0} : index\n%l{0} = arith.constant {0} : i64\n", value);
  const std::string text = fmt::format(
      "!v = !pto.vreg<64xi32>\n!p = !pto.ptr<i32, ub>\n!g = !pto.ptr<i32, gm>\n!m = !pto.mask<b32>\n"
      "func.func @kernel({}) -> ({}) {{\n{}%all = pto.pset_b32 \"PAT_ALL\" : !m\n{}\n{}\n}}\n",
      signature, result, constants, body, result.empty() ? "return" : "");
  return {kIsa, front::readFunction({"kernel.pto", text})};
}

inline std::string scope(const std::string& body) { return "pto.vecscope {\n" + body + "\n}\n"; }

}  // namespace lanesmith::testing
