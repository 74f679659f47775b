// What sort of op a name stands for. No other file classifies an op by a part of its name. What a
// spec shows by itself is in `analysis::OpClass`. C++17, since the exported rules have a copy.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace lanesmith::ir {

enum class Dialect : uint8_t {
  Vmi,
  Vpto,
  Ave,
  Hivm,
  Hfusion,
  Affine,
  Arith,
  Builtin,
  Func,
  Math,
  Memref,
  Scf,
  Vector,
  Other,
};

/// In the order of `Dialect`.
inline constexpr std::array<std::string_view, 14> kDialectPrefixes{
    "pto.vmi.", "pto.",  "ave.",  "hivm.",   "hfusion.", "affine.", "arith.",
    "builtin.", "func.", "math.", "memref.", "scf.",     "vector.", ""};

[[nodiscard]] constexpr std::string_view prefixOf(Dialect dialect) {
  return kDialectPrefixes[static_cast<std::size_t>(dialect)];
}

[[nodiscard]] constexpr std::string_view spelling(Dialect dialect) {
  return prefixOf(dialect).substr(0, prefixOf(dialect).rfind('.'));
}

[[nodiscard]] constexpr Dialect dialectOf(std::string_view name) {
  std::size_t found = 0;
  while (name.substr(0, kDialectPrefixes[found].size()) != kDialectPrefixes[found]) ++found;
  return static_cast<Dialect>(found);
}

/// The name without its dialect, as specs, timing files and rules of algebra spell it.
[[nodiscard]] constexpr std::string_view mnemonicOf(std::string_view name) {
  return name.substr(prefixOf(dialectOf(name)).size());
}

enum class OpKind : uint8_t {
  // Control.
  Loop,
  Terminator,
  PlainScope,  ///< A vector scope that takes no operands.

  // Scalars and pointers.
  Additive,  ///< An integer sum or difference.
  Scaling,   ///< An integer product, or a shift to the left.
  Minimum,
  Maximum,
  Capping,   ///< Without a sign, its result is at most each operand.
  Division,  ///< Or a remainder.
  Ceiling,   ///< A quotient that is rounded up.
  Floor,     ///< A quotient that is rounded down.
  Quotient,  ///< One that is rounded toward zero.
  Remainder,
  RightShift,
  FloatArithmetic,
  ScalarComparison,
  Signed,    ///< It reads its integers with a sign.
  Unsigned,  ///< A conversion that reads or gives an integer without a sign.
  PointerArithmetic,
  ScalarAccess,  ///< A load or a store of one element.
  BlockQuery,
  Unset,    ///< It gives a value that nothing has written.
  Literal,  ///< A constant, or a pointer that is made from one value.

  // Changes of type.
  Bitcast,       ///< It keeps the bits, and gives them another type.
  RegisterCast,  ///< A bitcast of a physical register or mask, which is no instruction.
  ScalarCast,    ///< Between integers, or pointers.
  IndexCast,
  Relabelling,  ///< It changes no bit, and only the shape or the sign of a type.
  FromFloat,    ///< A conversion of floats.
  ToFloat,      ///< A conversion to floats.
  Widening,
  Narrowing,
  BufferCast,  ///< A conversion of a whole buffer.

  // Masks.
  PatternMask,
  TailMask,      ///< From a count.
  PositionMask,  ///< From a register's position and a total.
  PrefixMask,    ///< A logical one, from a count.
  MaskLogic,
  Relayout,    ///< It gives the same logical vector or mask.
  Comparison,  ///< Of the lanes of registers.

  // Computations on vectors.
  Absolute,
  Bitwise,
  Shift,
  Broadcast,
  Extract,
  Packing,     ///< Or unpacking, within one register.
  Interleave,  ///< Or the inverse.
  Move,        ///< It gives f16 lanes that it does not compute, or has an option for their overflow.
  Iota,
  Histogram,
  LogicalCast,  ///< Any conversion of a logical vector.
  Conversion,   ///< One of those for which one instruction may not be enough.
  Sum,          ///< This and the next two reduce a logical vector.
  Greatest,
  Least,
  Extreme,    ///< The greatest or the least lane of a register.
  Reduction,  ///< Of upstream's vector dialect.

  // Memory.
  Load,  ///< This and the next: aligned, of one register or two, with a dist.
  Store,
  BlockAccess,      ///< With a stride between its blocks.
  UnalignedAccess,  ///< What an `ave` access with the attribute `ascendnpu::kUnaligned` stands for.
  ImmediateMaskAccess,
  PointerCounted,  ///< Outside PTOAS, its offset counts elements of its pointer and not of its register.
  LogicalLoad,
  LogicalStore,
  PairAccess,  ///< It loads or stores two logical vectors, interleaved in memory.
  Scatter,
  Read,  ///< This and the next two are of upstream's vector dialect.
  Write,
  Transfer,
  BufferLock,

  // The rest.
  Macro,         ///< PTOAS expands it to several instructions.
  CtrlReader,    ///< It depends on bit 60 of CTRL, whatever its types and attributes.
  Positional,    ///< An `ave` op that would misplace elements which have gaps between them.
  AvePredicate,  ///< It makes a mask, and not from lanes.
  AveAccess,     ///< Or a barrier.
  Scaffolding,   ///< What a reader or a writer makes freely, and removes if nothing uses it.
};

/// The ops of one kind, by their full names. The rest of `names` is empty.
struct OpsOfKind {
  OpKind kind;
  std::array<std::string_view, 13> names;
};

/// In the order of `OpKind`. An op may have several kinds.
inline constexpr std::array kOpKinds{
    OpsOfKind{OpKind::Loop, {"scf.for", "scf.while"}},
    OpsOfKind{OpKind::Terminator, {"scf.yield", "scf.condition", "func.return"}},
    OpsOfKind{OpKind::PlainScope, {"pto.vecscope", "pto.section.vector"}},
    OpsOfKind{OpKind::Additive, {"arith.addi", "arith.subi"}},
    OpsOfKind{OpKind::Scaling, {"arith.muli", "arith.shli"}},
    OpsOfKind{OpKind::Minimum, {"arith.minsi", "arith.minui"}},
    OpsOfKind{OpKind::Maximum, {"arith.maxsi", "arith.maxui"}},
    OpsOfKind{OpKind::Capping, {"arith.minui", "arith.andi"}},
    OpsOfKind{OpKind::Division,
              {"arith.divsi", "arith.divui", "arith.ceildivsi", "arith.ceildivui", "arith.floordivsi",
               "arith.remsi", "arith.remui", "arith.divf", "arith.remf"}},
    OpsOfKind{OpKind::Ceiling, {"arith.ceildivsi", "arith.ceildivui"}},
    OpsOfKind{OpKind::Floor, {"arith.floordivsi"}},
    OpsOfKind{OpKind::Quotient, {"arith.divsi", "arith.divui"}},
    OpsOfKind{OpKind::Remainder, {"arith.remsi", "arith.remui"}},
    OpsOfKind{OpKind::RightShift, {"arith.shrsi", "arith.shrui"}},
    OpsOfKind{OpKind::FloatArithmetic, {"arith.addf", "arith.subf", "arith.mulf", "arith.divf"}},
    OpsOfKind{OpKind::ScalarComparison, {"arith.cmpi", "arith.cmpf"}},
    OpsOfKind{OpKind::Signed,
              {"arith.index_cast", "arith.extsi", "arith.minsi", "arith.maxsi", "arith.shrsi", "arith.divsi",
               "arith.remsi", "arith.ceildivsi", "arith.floordivsi"}},
    OpsOfKind{OpKind::Unsigned,
              {"arith.index_castui", "arith.extui", "arith.fptoui", "arith.uitofp", "ave.hir.vextui",
               "ave.hir.vfptoui", "ave.hir.vuitofp"}},
    OpsOfKind{OpKind::PointerArithmetic, {"pto.addptr", "pto.castptr"}},
    OpsOfKind{OpKind::ScalarAccess, {"pto.load", "pto.load_scalar", "pto.store", "pto.store_scalar"}},
    OpsOfKind{OpKind::BlockQuery, {"pto.get_block_idx", "pto.get_block_num"}},
    OpsOfKind{OpKind::Unset, {"lanesmith.undef", "pto.init_align"}},
    OpsOfKind{OpKind::Literal, {"arith.constant", "pto.castptr"}},
    OpsOfKind{OpKind::Bitcast,
              {"pto.vbitcast", "pto.pbitcast", "pto.vmi.bitcast", "pto.vmi.vinterpret_cast", "arith.bitcast",
               "vector.bitcast", "llvm.bitcast"}},
    OpsOfKind{OpKind::RegisterCast, {"pto.vbitcast", "pto.pbitcast"}},
    OpsOfKind{OpKind::ScalarCast,
              {"arith.index_cast", "arith.index_castui", "arith.extsi", "arith.extui", "arith.trunci",
               "builtin.unrealized_conversion_cast", "pto.castptr"}},
    OpsOfKind{OpKind::IndexCast, {"arith.index_cast", "arith.index_castui"}},
    OpsOfKind{OpKind::Relabelling, {"builtin.unrealized_conversion_cast", "vector.shape_cast"}},
    OpsOfKind{OpKind::FromFloat,
              {"arith.extf", "arith.truncf", "arith.fptosi", "arith.fptoui", "ave.hir.vextf",
               "ave.hir.vtruncf", "ave.hir.vfptosi", "ave.hir.vfptoui"}},
    OpsOfKind{OpKind::ToFloat,
              {"arith.extf", "arith.truncf", "arith.sitofp", "arith.uitofp", "ave.hir.vextf",
               "ave.hir.vtruncf", "ave.hir.vsitofp", "ave.hir.vuitofp"}},
    OpsOfKind{OpKind::Widening, {"arith.extf", "arith.extsi", "arith.extui"}},
    OpsOfKind{OpKind::Narrowing, {"arith.truncf", "arith.trunci"}},
    OpsOfKind{OpKind::BufferCast, {"hfusion.cast", "hivm.hir.vcast"}},
    OpsOfKind{OpKind::PatternMask,
              {"pto.pset_b8", "pto.pset_b16", "pto.pset_b32", "pto.pge_b8", "pto.pge_b16", "pto.pge_b32"}},
    OpsOfKind{OpKind::TailMask, {"pto.plt_b8", "pto.plt_b16", "pto.plt_b32", "ave.hir.plt"}},
    OpsOfKind{OpKind::PositionMask, {"pto.pltm_b8", "pto.pltm_b16", "pto.pltm_b32", "ave.hir.pltm"}},
    OpsOfKind{OpKind::PrefixMask,
              {"pto.vmi.create_mask", "pto.vmi.plt", "vector.create_mask", "vector.constant_mask"}},
    OpsOfKind{OpKind::MaskLogic,
              {"ave.hir.preg.and", "ave.hir.preg.or", "ave.hir.preg.xor", "ave.hir.preg.not"}},
    OpsOfKind{OpKind::Relayout,
              {"pto.vmi.ensure_layout", "pto.vmi.ensure_mask_layout", "pto.vmi.ensure_mask_granularity"}},
    OpsOfKind{OpKind::Comparison, {"pto.vcmp", "pto.vcmps"}},
    OpsOfKind{OpKind::Absolute, {"pto.vmi.vabs", "pto.vmi.absf"}},
    OpsOfKind{OpKind::Bitwise, {"ave.hir.vand", "ave.hir.vor", "ave.hir.vxor", "ave.hir.vnot"}},
    OpsOfKind{OpKind::Shift,
              {"pto.vshls", "pto.vshrs", "ave.hir.vshl", "ave.hir.vshls", "ave.hir.vshr", "ave.hir.vshrs"}},
    OpsOfKind{OpKind::Broadcast, {"pto.vbr", "pto.vdup", "vector.broadcast", "vector.splat"}},
    OpsOfKind{OpKind::Extract, {"vector.extract", "vector.extractelement"}},
    OpsOfKind{OpKind::Packing,
              {"pto.vpack", "pto.ppack", "pto.punpack", "pto.vsunpack", "pto.vzunpack", "ave.hir.vpack",
               "ave.hir.vunpack"}},
    OpsOfKind{OpKind::Interleave,
              {"pto.vintlv", "pto.vdintlv", "pto.vmi.vintlv", "pto.vmi.vdintlv", "ave.hir.vintlv",
               "ave.hir.vdintlv"}},
    OpsOfKind{OpKind::Move,
              {"pto.vlds", "pto.vldsx2", "pto.vldus", "pto.vbitcast", "pto.vcvt", "pto.vor", "pto.vsel",
               "pto.vselr", "pto.vintlv", "pto.vdintlv", "pto.vbr", "pto.vdup"}},
    OpsOfKind{OpKind::Iota, {"pto.vmi.vci", "pto.vmi.iota", "pto.vmi.group_iota"}},
    OpsOfKind{OpKind::Histogram, {"pto.vmi.vdhist", "pto.vmi.vchist"}},
    OpsOfKind{OpKind::LogicalCast,
              {"pto.vmi.vcvt", "pto.vmi.extf", "pto.vmi.truncf", "pto.vmi.fptosi", "pto.vmi.fptoui",
               "pto.vmi.sitofp", "pto.vmi.extsi", "pto.vmi.extui", "pto.vmi.trunci"}},
    OpsOfKind{OpKind::Conversion, {"pto.vmi.vcvt", "pto.vmi.extf", "pto.vmi.truncf", "pto.vmi.trunci"}},
    OpsOfKind{OpKind::Sum,
              {"pto.vmi.vcadd", "pto.vmi.reduce_addf", "pto.vmi.reduce_addi", "pto.vmi.group_reduce_addf",
               "pto.vmi.group_reduce_addi"}},
    OpsOfKind{OpKind::Greatest,
              {"pto.vmi.vcmax", "pto.vmi.reduce_maxf", "pto.vmi.reduce_maxi", "pto.vmi.group_reduce_maxf",
               "pto.vmi.group_reduce_maxi"}},
    OpsOfKind{OpKind::Least,
              {"pto.vmi.vcmin", "pto.vmi.reduce_minf", "pto.vmi.reduce_mini", "pto.vmi.group_reduce_minf",
               "pto.vmi.group_reduce_mini"}},
    OpsOfKind{OpKind::Extreme, {"pto.vcmax", "pto.vcmin"}},
    OpsOfKind{OpKind::Reduction, {"vector.reduction", "vector.multi_reduction"}},
    OpsOfKind{OpKind::Load, {"pto.vlds", "pto.vldsx2"}},
    OpsOfKind{OpKind::Store, {"pto.vsts", "pto.vstsx2"}},
    OpsOfKind{OpKind::BlockAccess, {"pto.vsldb", "pto.vsstb"}},
    OpsOfKind{OpKind::UnalignedAccess,
              {"pto.vldas", "pto.vldus", "pto.init_align", "pto.vstus", "pto.vstas"}},
    OpsOfKind{OpKind::ImmediateMaskAccess, {"pto.pldi", "pto.psti"}},
    OpsOfKind{OpKind::PointerCounted, {"pto.vstsx2", "pto.vstus", "pto.vldus"}},
    OpsOfKind{OpKind::LogicalLoad, {"pto.vmi.vload", "pto.vmi.load"}},
    OpsOfKind{OpKind::LogicalStore, {"pto.vmi.vstore", "pto.vmi.store", "pto.vmi.masked_store"}},
    OpsOfKind{OpKind::PairAccess, {"pto.vmi.deinterleave_load", "pto.vmi.interleave_store"}},
    OpsOfKind{OpKind::Scatter, {"pto.vmi.vscatter", "pto.vmi.scatter"}},
    OpsOfKind{OpKind::Read, {"vector.transfer_read", "vector.load", "vector.maskedload"}},
    OpsOfKind{OpKind::Write, {"vector.transfer_write", "vector.store", "vector.maskedstore"}},
    OpsOfKind{OpKind::Transfer, {"vector.transfer_read", "vector.transfer_write"}},
    OpsOfKind{OpKind::BufferLock, {"pto.get_buf", "pto.rls_buf"}},
    OpsOfKind{OpKind::Macro, {"pto.uvld"}},
    OpsOfKind{OpKind::CtrlReader, {"pto.get_ctrl", "pto.vmulscvt"}},
    OpsOfKind{
        OpKind::Positional,
        {"ave.hir.vintlv", "ave.hir.vdintlv", "ave.hir.vci", "ave.hir.vgather", "ave.hir.store_with_stride"}},
    OpsOfKind{OpKind::AvePredicate, {"ave.hir.pge", "ave.hir.plt", "ave.hir.pltm", "ave.hir.preg.cast"}},
    OpsOfKind{OpKind::AveAccess,
              {"ave.hir.vload", "ave.hir.vgather", "ave.hir.membar", "ave.hir.masked_store",
               "ave.hir.store_with_stride"}},
    OpsOfKind{OpKind::Scaffolding,
              {"arith.constant", "arith.addi", "arith.subi", "arith.muli", "arith.minsi", "arith.maxsi",
               "arith.index_cast", "pto.addptr", "pto.pbitcast", "pto.vbitcast", "pto.vmi.vinterpret_cast",
               "pto.vmi.vbrc", "pto.vmi.create_mask"}},
};

[[nodiscard]] constexpr bool isA(std::string_view name, Dialect dialect) {
  return dialectOf(name) == dialect;
}

[[nodiscard]] constexpr bool isA(std::string_view name, OpKind kind) {
  for (const std::string_view each : kOpKinds[static_cast<std::size_t>(kind)].names) {
    if (each.empty() || each == name) return !each.empty();
  }
  return false;
}

/// Whether it is of any of these kinds or dialects.
template <typename First, typename Second, typename... Others>
[[nodiscard]] constexpr bool isA(std::string_view name, First first, Second second, Others... others) {
  return isA(name, first) || isA(name, second, others...);
}

}  // namespace lanesmith::ir
