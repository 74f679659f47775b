#include "front/cce/intrinsics.h"

#include <algorithm>

#include <fmt/format.h>

namespace lanesmith::front::cce {
namespace {

using Role = Parameter::Role;
using Table = std::vector<Intrinsic>;
using enum ir::Element;
constexpr int kNone = Parameter::kNone;

Parameter in(const char* name, int operand) { return {Role::Register, name, operand}; }
Parameter out(const char* name = "dst", int result = 0) { return {Role::Register, name, kNone, result}; }
Parameter accumulator(int operand) { return {Role::Register, "dst", operand, 0}; }
Parameter mask(int operand, const char* name = "mask") { return {Role::Mask, name, operand}; }
Parameter maskOut(const char* name = "dst", int result = 0) { return {Role::Mask, name, kNone, result}; }
Parameter align(int operand, int result) { return {Role::Align, "align", operand, result}; }
Parameter lane(int operand) { return {Role::Lane, "scalar", operand}; }
Parameter pointer(int operand, int result = kNone, const char* name = "pointer") {
  return {Role::Pointer, name, operand, result};
}
Parameter offset(int operand, bool inBytes = false) {
  return {.role = Role::Offset, .name = "offset", .operand = operand, .held = Index, .inBytes = inBytes};
}
Parameter integer(const char* name, int operand, ir::Element passed, ir::Element held, int result = kNone) {
  return {Role::Integer, name, operand, result, passed, held};
}
Parameter zero() { return {.role = Role::Zero, .name = "0"}; }
Parameter packed(ir::Element passed, ir::Element held, int low, int split, int high) {
  return {Role::Packed, "config", low, kNone, passed, held, false, split, high};
}
Parameter option(const char* name, const char* family, const char* attribute) {
  return {.role = Role::Option, .name = name, .family = findFamily(family), .attribute = attribute};
}
Parameter numbered(const char* name, const char* family, int operand, ir::Element held) {
  return {.role = Role::Option, .name = name, .operand = operand, .held = held, .family = findFamily(family)};
}
Parameter word(const char* family, const char* only) {
  return {.role = Role::Option, .name = only, .family = findFamily(family), .only = only};
}
Parameter optional(Parameter parameter) {
  parameter.isOptional = true;
  return parameter;
}
Parameter mode() { return optional({.role = Role::Mode, .name = "MODE", .family = findFamily("__Mode")}); }
Parameter postUpdate() { return word("__Update", "POST_UPDATE"); }

Intrinsic& add(Table& table, const std::string& name, std::vector<Parameter> parameters,
               const std::string& op = {}) {
  return table.emplace_back(Intrinsic{name, "pto." + (op.empty() ? name : op), std::move(parameters)});
}

/// Adds a form, and the one under POST_UPDATE, whose last result is the moved pointer.
void addMoving(Table& table, const std::string& name, std::vector<Parameter> parameters,
               const std::string& op = {}) {
  const int results = add(table, name, parameters, op).resultCount();
  std::ranges::find(parameters, Role::Pointer, &Parameter::role)->result = results;
  parameters.push_back(postUpdate());
  add(table, name, std::move(parameters), op);
}

void addArithmetic(Table& table) {
  const auto laneWise = [&](const char* name, std::vector<Parameter> parameters) {
    parameters.push_back(mode());
    add(table, name, std::move(parameters)).isLaneWise = true;
  };
  for (const char* name : {"vabs", "vexp", "vln", "vsqrt", "vneg", "vnot", "vrelu"}) {
    laneWise(name, {out(), in("src", 0), mask(1)});
  }
  for (const char* name :
       {"vadd", "vsub", "vmul", "vdiv", "vmax", "vmin", "vand", "vor", "vxor", "vshl", "vshr", "vprelu"}) {
    laneWise(name, {out(), in("a", 0), in("b", 1), mask(2)});
  }
  for (const char* name : {"vadds", "vmuls", "vmaxs", "vmins", "vlrelu"}) {
    laneWise(name, {out(), in("src", 0), lane(1), mask(2)});
  }
  for (const char* name : {"vshls", "vshrs"}) {
    laneWise(name, {out(), in("src", 0), integer("count", 1, S16, I16), mask(2)});
  }
  for (const char* name : {"vmula", "vmadd"})
    laneWise(name, {accumulator(0), in("a", 1), in("b", 2), mask(3)});
  laneWise("vaxpy", {accumulator(1), in("src", 0), lane(2), mask(3)});
  laneWise("vtrc", {out(), in("src", 0), option("ROUND", "__Round", "round_mode"), mask(1)});
  laneWise("vcvt",
           {out(), in("src", 0), mask(1), optional(option("ROUND", "__Round", "rnd")),
            optional(option("RS", "__Saturation", "sat")), optional(option("PART", "__Part", "part"))});
  laneWise("vdup", {out(), lane(0), mask(1)});
  laneWise("vdup", {out(), in("src", 0), mask(1), optional(option("POS", "__Position", "position"))});
  laneWise("vexpdif", {out(), in("src", 0), in("max", 1), mask(2), option("PART", "__Part", "part")});
  add(table, "vmulscvt", {out(), in("src", 0), lane(1), mask(2), option("PART", "__Part", "part")})
      .attributes = {{"rnd", "A"}};
  add(table, "vmull", {out("low"), out("high", 1), in("a", 0), in("b", 1), mask(2)});
  for (const std::string name : {"vaddc", "vsubc"}) {
    add(table, name, {maskOut("carry", 1), out(), in("a", 0), in("b", 1), mask(2)});
    add(table, name + "s", {maskOut("carry", 1), out(), in("a", 0), in("b", 1), mask(2, "carryIn"), mask(3)});
  }
  for (const std::string test : {"eq", "ne", "lt", "le", "gt", "ge"}) {
    add(table, "vcmp_" + test, {maskOut(), in("a", 0), in("b", 1), mask(2)}, "vcmp").attributes = {
        {"cmp_mode", test}};
    add(table, "vcmps_" + test, {maskOut(), in("a", 0), lane(1), mask(2)}, "vcmps").attributes = {
        {"cmp_mode", test}};
  }
  for (const char* name : {"vcadd", "vcmax", "vcmin", "vcgadd", "vcgmax", "vcgmin", "vcpadd"}) {
    add(table, name, {out(), in("src", 0), mask(1), mode()});
  }
  for (const char* name : {"vcbmax", "vcbmin"})
    add(table, name, {out(), maskOut("found", 1), in("src", 0), mask(1), mode()});
  for (const char* name : {"chistv2", "dhistv2"}) {
    add(table, name, {accumulator(0), in("src", 1), mask(2), numbered("BIN", "__Bin", 3, I32)}).laneBytes = 1;
  }
}

void addPermutes(Table& table) {
  add(table, "vbr", {out(), lane(0)});
  add(table, "vci", {out(), lane(0), optional(option("ORDER", "__Order", "order"))});
  add(table, "vsel", {out(), in("ifTrue", 0), in("ifFalse", 1), mask(2)});
  add(table, "vselr", {out(), in("src", 0), in("index", 1)});
  add(table, "vmov", {out(), in("src", 0)}, "vbitcast");
  add(table, "vmov", {accumulator(1), in("src", 0), mask(2), optional(word("__Mode", "MODE_MERGING"))},
      "vsel");
  for (const char* name : {"vintlv", "vdintlv"})
    add(table, name, {out("low"), out("high", 1), in("a", 0), in("b", 1)});
  add(table, "vpack", {out(), in("src", 0), option("HALF", "__Half", "part"), mode()});
  const std::vector unpack{out(), in("src", 0), numbered("HALF", "__Half", 1, Index)};
  add(table, "vunpack", unpack, "vsunpack").lanes = Intrinsic::Lanes::Signed;
  add(table, "vunpack", unpack, "vzunpack").lanes = Intrinsic::Lanes::Unsigned;
  add(table, "vsqz", {out(), in("src", 0), mask(1), optional(option("STORED", "__Stored", ""))});
  add(table, "vusqz", {accumulator(0), mask(1)});
}

void addMasks(Table& table) {
  for (const int bytes : {1, 2, 4}) {
    const auto sized = [&](const char* name, std::vector<Parameter> parameters) -> Intrinsic& {
      Intrinsic& added = add(table, fmt::format("{}_b{}", name, 8 * bytes), std::move(parameters));
      added.laneBytes = bytes;
      return added;
    };
    for (const char* name : {"pset", "pge"})
      sized(name, {option("PATTERN", "__Pattern", "pattern")}).returned = maskOut();
    sized("plt", {integer("count", 0, U32, I32, 1), postUpdate()}).returned = maskOut();
    sized("pltm", {integer("trip", 0, U16, I16), integer("count", 1, U32, I32)}).returned = maskOut();
    for (const char* name : {"pintlv", "pdintlv"}) {
      sized(name, {maskOut("low"), maskOut("high", 1), mask(0, "a"), mask(1, "b")});
    }
  }
  for (const char* name : {"pand", "por", "pxor", "psel"})
    add(table, name, {maskOut(), mask(0, "a"), mask(1, "b"), mask(2)});
  add(table, "pnot", {maskOut(), mask(0, "src"), mask(1)});
  add(table, "pmov", {maskOut(), mask(0, "src")}, "pbitcast");
  for (const char* name : {"ppack", "punpack"})
    add(table, name, {maskOut(), mask(0, "src"), option("HALF", "__Half", "part")});
}

void addMemory(Table& table) {
  const Parameter loadDist = option("DIST", "Dist", "dist");
  const Parameter storeDist = option("DIST", "DistVST", "dist");
  addMoving(table, "vlds", {out(), pointer(0), offset(1), loadDist});
  addMoving(table, "vlds", {out("low"), out("high", 1), pointer(0), offset(1), loadDist}, "vldsx2");
  addMoving(table, "vsts", {in("src", 0), pointer(1), offset(2), storeDist, mask(3)});
  addMoving(table, "vsts", {in("low", 0), in("high", 1), pointer(2), offset(3), storeDist, mask(4)},
            "vstsx2");
  addMoving(table, "plds", {maskOut(), pointer(0), offset(1, true), loadDist});
  addMoving(table, "psts", {mask(0, "src"), pointer(1), offset(2, true), loadDist});
  addMoving(table, "vsldb", {out(), pointer(0), packed(U32, I16, 2, 16, 1), mask(3)});
  addMoving(table, "vsstb", {in("src", 0), pointer(1), packed(U32, I16, 3, 16, 2), mask(4)});

  add(table, "vldas", {align(kNone, 0), pointer(0)});
  add(table, "vldus", {out(), align(1, 1), pointer(0)});
  add(table, "vldus", {out(), align(1, 1), pointer(0, 2), integer("step", 2, S32, Index), postUpdate()});
  addMoving(table, "vstus", {align(0, 0), integer("count", 1, U32, I32), in("src", 2), pointer(3)});
  addMoving(table, "vstas", {align(0, kNone), pointer(1), integer("offset", 2, S32, I32)});
  add(table, "vstur", {align(0, 0), in("src", 1), pointer(2), postUpdate()}).attributes = {
      {"mode", "POST_UPDATE"}};
  add(table, "vstur", {align(0, 0), in("src", 1), pointer(2)}).attributes = {{"mode", "NO_POST_UPDATE"}};
  add(table, "vstar", {align(0, kNone), pointer(1)});
  add(table, "pstu", {align(0, 0), mask(1, "src"), pointer(2, 1)});
  add(table, "sprclr", {option("SPR", "Spr", "spr")});
  addMoving(table, "sprsts", {option("SPR", "Spr", "spr"), pointer(0), integer("offset", 1, S32, I32)});

  for (const char* name : {"vgather2", "vgather2_bc", "vgatherb"})
    add(table, name, {out(), pointer(0), in("index", 1), mask(2)});
  add(table, "vscatter", {in("src", 0), pointer(1), in("index", 2), mask(3)});
  add(table, "mem_bar", {option("KIND", "__Barrier", "kind")});
}

/// What surrounds a vector scope.
void addScalarUnit(Table& table) {
  const Parameter bits = integer("", kNone, S64, I64, 0);
  for (const char* name : {"get_ctrl", "get_block_idx", "get_block_num"})
    add(table, name, {}).returned = bits;
  add(table, "get_subblockid", {}, "get_subblock_idx").returned = bits;
  add(table, "get_subblockdim", {}, "get_subblock_num").returned = bits;
  add(table, "set_ctrl", {integer("value", 0, U64, I64)});
  for (const char* name : {"sbitset0", "sbitset1"}) {
    add(table, name, {integer("value", 0, U64, I64), integer("bit", 1, U64, I64)}).returned = bits;
  }
  for (const char* name : {"set_flag", "wait_flag"}) {
    add(table, name,
        {option("FROM", "pipe_t", "src_pipe"), option("TO", "pipe_t", "dst_pipe"),
         option("EVENT", "event_t", "event_id")});
  }
  for (const std::string name : {"get_buf", "rls_buf"}) {
    add(table, name, {option("PIPE", "pipe_t", "op_type"), integer("lock", 0, U64, Index), zero()},
        name + "_dyn");
  }
  add(table, "pipe_barrier", {option("PIPE", "pipe_t", "pipe")}, "barrier");

  add(table, "dsb", {option("MEMORY", "mem_dsb_t", "mem")});
  const Parameter to = pointer(1, kNone, "dst");
  const Parameter from = pointer(0, kNone, "src");
  add(table, "copy_gm_to_ubuf_align_v2",
      {to, from, integer("sid", 2, U8, I64), integer("bursts", 3, U32, I64), integer("length", 4, U32, I64),
       integer("leftPadding", 5, U8, I64), integer("rightPadding", 6, U8, I64), integer("pad", 7, I1, I1),
       integer("cache", 8, U8, I64), integer("srcStride", 9, U64, I64), integer("dstStride", 10, U32, I64)},
      "copy_gm_to_ubuf");
  add(table, "copy_ubuf_to_gm_align_v2",
      {to, from, integer("sid", 2, U8, I64), integer("bursts", 3, U32, I64), integer("length", 4, U32, I64),
       integer("cache", 5, U8, I64), integer("dstStride", 6, U64, I64), integer("srcStride", 7, U32, I64)},
      "copy_ubuf_to_gm");
  for (const std::string way : {"outtoub", "ubtoout"}) {
    add(table, "set_loop_size_" + way, {packed(U64, I64, 1, 21, 0)});
    for (const std::string loop : {"set_loop1_stride_", "set_loop2_stride_"}) {
      // The stride in GM has the low bits, whichever way the transfer goes.
      const int global = way == "outtoub" ? 0 : 1;
      add(table, loop + way, {packed(U64, I64, global, 40, 1 - global)});
    }
  }
  add(table, "copy_ubuf_to_ubuf",
      {to, from, integer("sid", 2, U8, I64), integer("bursts", 3, U16, I64), integer("blocks", 4, U16, I64),
       integer("srcGap", 5, U16, I64), integer("dstGap", 6, U16, I64)});
  add(table, "copy_ubuf_to_ubuf",
      {to, from, integer("bursts", 3, U16, I64), integer("blocks", 4, U16, I64),
       integer("srcGap", 5, U16, I64), integer("dstGap", 6, U16, I64)})
      .zeroOperand = 2;
  add(table, "set_mov_pad_val", {integer("value", 0, U32, I32)});
  for (const std::string what : {"none", "add", "max", "min", "f32", "f16", "bf16", "s8", "s16", "s32"})
    add(table, "set_atomic_" + what, {});
  add(table, "vbitsort",
      {pointer(0, kNone, "dst"), pointer(1, kNone, "src"), pointer(2, kNone, "indices"),
       integer("repeats", 3, U8, Index)});
}

}  // namespace

int Intrinsic::operandCount() const {
  int last = kNone;
  for (const Parameter& each : parameters) last = std::max({last, each.operand, each.highOperand});
  return last + 1;
}

int Intrinsic::resultCount() const {
  int last = returned ? returned->result : kNone;
  for (const Parameter& each : parameters) last = std::max(last, each.result);
  return last + 1;
}

std::string Intrinsic::usage() const {
  std::string list;
  for (const Parameter& each : parameters) {
    const std::string item = (list.empty() ? "" : ", ") + each.name;
    list += each.isOptional ? "[" + item + "]" : item;
  }
  return name + "(" + list + ")";
}

const std::vector<Intrinsic>& intrinsics() {
  static const Table kTable = [] {
    Table table;
    for (const auto addGroup : {addArithmetic, addPermutes, addMasks, addMemory, addScalarUnit})
      addGroup(table);
    return table;
  }();
  return kTable;
}

}  // namespace lanesmith::front::cce
