// Times the prover on the f32 to fp8 cast, beside one plain Z3 query over whole registers and an array for
// memory. Prints Markdown.
#include <chrono>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>
#include <z3++.h>

#include "front/read.h"
#include "prove/verify.h"
#include "support/table.h"

namespace lanesmith {
namespace {

constexpr int kPatienceSeconds = 10;

enum class Lowering : uint8_t { Packed, Merged, Wrong };

std::string bodyOf(Lowering lowering) {
  std::string text;
  if (lowering == Lowering::Merged) {
    text = R"(%e0, %o0 = pto.vldsx2 %in[%at0], "DINTLV_B32" : !pto.ptr<f32, ub>, index -> !wide, !wide
              %e1, %o1 = pto.vldsx2 %in[%at2], "DINTLV_B32" : !pto.ptr<f32, ub>, index -> !wide, !wide
              %x0, %x2 = pto.vdintlv %e0, %e1 : !wide, !wide -> !wide, !wide
              %x1, %x3 = pto.vdintlv %o0, %o1 : !wide, !wide -> !wide, !wide
)";
  }
  for (int i = 0; i < 4; ++i) {
    if (lowering != Lowering::Merged)
      text += fmt::format("%x{0} = pto.vlds %in[%at{0}] : !pto.ptr<f32, ub> -> !wide\n", i);
    text += fmt::format(
        "%y{0} = pto.vcvt %x{0}, %words {{part = \"P{1}\", rnd = \"R\", sat = \"SAT\"}} : !wide, "
        "!pto.mask<b32> -> !narrow\n",
        i, lowering == Lowering::Packed ? 0 : i);
    if (lowering == Lowering::Packed) {
      text += fmt::format(
          "pto.vsts %y{0}, %out[%at{0}], %words {{dist = \"PK4_B32\"}} : !narrow, !out, !pto.mask<b32>\n", i);
    } else if (i > 0) {
      text +=
          fmt::format("%z{0} = pto.vor %{1}{2}, %y{0}, %bytes : !narrow, !narrow, !pto.mask<b8> -> !narrow\n",
                      i, i == 1 ? 'y' : 'z', i - 1);
    }
  }
  return lowering == Lowering::Packed
             ? text
             : text + "pto.vsts %z3, %out[%at0], %bytes : !narrow, !out, !pto.mask<b8>\n";
}

exec::Program kernel(const isa::Isa& isa, Lowering lowering, int rows) {
  std::string offsets;
  for (int i = 1; i < 4; ++i) offsets += fmt::format("%at{} = arith.addi %at{}, %c64 : index\n", i, i - 1);
  const std::string text = fmt::format(R"(
    !wide = !pto.vreg<64xf32>
    !narrow = !pto.vreg<256xf8E4M3FN>
    !out = !pto.ptr<f8E4M3FN, ub>
    func.func @cast(%in: !pto.ptr<f32, ub>, %out: !out) {{
      %c0 = arith.constant 0 : index
      %c64 = arith.constant 64 : index
      %c256 = arith.constant 256 : index
      %end = arith.constant {} : index
      pto.vecscope {{
        %words = pto.pset_b32 "PAT_ALL" : !pto.mask<b32>
        %bytes = pto.pset_b8 "PAT_ALL" : !pto.mask<b8>
        scf.for %at0 = %c0 to %end step %c256 {{
          {}{}
        }}
      }}
      return
    }})",
                                       rows * 256, offsets, bodyOf(lowering));
  return {isa, front::readFunction({"cast.pto", text})};
}

/// The same kernels, with each register one bit-vector of 2,048 bits. The conversion is left uninterpreted,
/// which only favours this encoding.
class PlainQuery {
 public:
  z3::check_result decide(Lowering target, int rows) {
    z3::solver solver(context_);

    const z3::expr at = context_.bv_const("at", 32);
    solver.add(select(run(Lowering::Packed, rows), at) != select(run(target, rows), at));
    return solver.check();
  }

 private:
  template <typename Lane>
  z3::expr build(int lanes, const Lane& lane) {
    z3::expr_vector parts(context_);
    for (int i = lanes; i-- > 0;) parts.push_back(lane(i));
    return concat(parts);
  }
  static z3::expr lane(const z3::expr& reg, int width, int index) {
    return reg.extract(index * width + width - 1, index * width);
  }

  z3::expr load(int address) {
    return build(256, [&](int i) { return select(in_, address + i); });
  }
  std::array<z3::expr, 2> deinterleave(const z3::expr& a, const z3::expr& b) {
    const auto half = [&](int odd) {
      return build(64, [&](int i) { return lane(i < 32 ? a : b, 32, (2 * i + odd) % 64); });
    };
    return {half(0), half(1)};
  }
  z3::expr convert(const z3::expr& reg, int part) {
    return build(256,
                 [&](int i) { return i % 4 == part ? cvt_(lane(reg, 32, i / 4)) : context_.bv_val(0, 8); });
  }

  z3::expr run(Lowering lowering, int rows) {
    z3::expr out = context_.constant("out", in_.get_sort());
    for (int row = 0; row < rows; ++row) {
      std::vector<z3::expr> x;
      for (int i = 0; i < 4; ++i) x.push_back(load(row * 1024 + i * 256));
      if (lowering == Lowering::Merged) {
        const auto [e0, o0] = deinterleave(x[0], x[1]);
        const auto [e1, o1] = deinterleave(x[2], x[3]);
        const auto [x0, x2] = deinterleave(e0, e1);
        const auto [x1, x3] = deinterleave(o0, o1);
        x = {x0, x1, x2, x3};
      }
      const z3::expr merged = convert(x[0], 0) | convert(x[1], 1) | convert(x[2], 2) | convert(x[3], 3);
      for (z3::expr& reg : x) reg = convert(reg, 0);
      for (int i = 0; i < 256; ++i)
        out = store(out, row * 256 + i,
                    lowering == Lowering::Packed ? lane(x[i / 64], 8, i % 64 * 4) : lane(merged, 8, i));
    }
    return out;
  }

  z3::context context_;
  z3::expr in_ = context_.constant("in", context_.array_sort(context_.bv_sort(32), context_.bv_sort(8)));
  z3::func_decl cvt_ = context_.function("cvt", context_.bv_sort(32), context_.bv_sort(8));
};

template <typename Job>
std::string timed(const Job& job) {
  const auto start = std::chrono::steady_clock::now();
  const std::string answer(job());
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  return fmt::format("{:.3f} s, {}", taken.count(), answer);
}

/// In a process of its own, since Z3 overruns its timeout by minutes on the larger of these queries.
std::string plainVerdict(Lowering target, int rows) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(kPatienceSeconds);
    _exit(PlainQuery().decide(target, rows));
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) != child) return "not run";
  if (!WIFEXITED(status) || WEXITSTATUS(status) == z3::unknown) return "stopped with no answer";
  return WEXITSTATUS(status) == z3::unsat ? "equivalent" : "different";
}

}  // namespace
}  // namespace lanesmith

int main() {
  using namespace lanesmith;
  const isa::Isa isa = isa::Isa::builtin();
  std::vector<std::vector<std::string>> rows{
      {"Target", "Rows of 256", "lanesmith", "One whole-register query"}};
  for (const auto& [target, count] : {std::pair{Lowering::Merged, 1},
                                      {Lowering::Merged, 32},
                                      {Lowering::Merged, 256},
                                      {Lowering::Wrong, 32}}) {
    const exec::Program packed = kernel(isa, Lowering::Packed, count);
    const exec::Program other = kernel(isa, target, count);
    rows.push_back({target == Lowering::Merged ? "part merge" : "merge with no split", std::to_string(count),
                    timed([&] { return prove::verify(packed, other).name(); }),
                    timed([&] { return plainVerdict(target, count); })});
  }
  fmt::print("{}", markdownTable(rows));
}
