#include "ir/op_kind.h"

#include <map>

namespace lanesmith::ir {

const std::set<std::string_view>& opsOf(OpKind kind) {
  using enum OpKind;
  static const std::map<OpKind, std::set<std::string_view>> kOps{
      {Bitcast,
       {"pto.vbitcast", "pto.pbitcast", "pto.vmi.bitcast", "pto.vmi.vinterpret_cast", "arith.bitcast",
        "vector.bitcast", "llvm.bitcast"}},
      {ScalarCast,
       {"arith.index_cast", "arith.index_castui", "arith.extsi", "arith.extui", "arith.trunci",
        "builtin.unrealized_conversion_cast", "pto.castptr"}},
      {Signed,
       {"arith.index_cast", "arith.extsi", "arith.minsi", "arith.maxsi", "arith.shrsi", "arith.divsi",
        "arith.remsi", "arith.ceildivsi", "arith.floordivsi"}},
      {Minimum, {"arith.minsi", "arith.minui"}},
      {Maximum, {"arith.maxsi", "arith.maxui"}},
      {Division,
       {"arith.divsi", "arith.divui", "arith.ceildivsi", "arith.ceildivui", "arith.floordivsi", "arith.remsi",
        "arith.remui", "arith.divf", "arith.remf"}},
      {FromFloat,
       {"arith.extf", "arith.truncf", "arith.fptosi", "arith.fptoui", "ave.hir.vextf", "ave.hir.vtruncf",
        "ave.hir.vfptosi", "ave.hir.vfptoui"}},
      {ToFloat,
       {"arith.extf", "arith.truncf", "arith.sitofp", "arith.uitofp", "ave.hir.vextf", "ave.hir.vtruncf",
        "ave.hir.vsitofp", "ave.hir.vuitofp"}},
      {Widening, {"arith.extf", "arith.extsi", "arith.extui"}},
      {Narrowing, {"arith.truncf", "arith.trunci"}},
      {PatternMask,
       {"pto.pset_b8", "pto.pset_b16", "pto.pset_b32", "pto.pge_b8", "pto.pge_b16", "pto.pge_b32"}},
      {TailMask, {"pto.plt_b8", "pto.plt_b16", "pto.plt_b32", "ave.hir.plt"}},
      {PositionMask, {"pto.pltm_b8", "pto.pltm_b16", "pto.pltm_b32", "ave.hir.pltm"}},
      {MaskLogic, {"ave.hir.preg.and", "ave.hir.preg.or", "ave.hir.preg.xor", "ave.hir.preg.not"}},
      {MaskLayout, {"pto.vmi.ensure_mask_layout", "pto.vmi.ensure_mask_granularity"}},
      {Comparison, {"pto.vcmp", "pto.vcmps"}},
      {Shift, {"ave.hir.vshl", "ave.hir.vshls", "ave.hir.vshr", "ave.hir.vshrs"}},
      {Packing,
       {"pto.vpack", "pto.ppack", "pto.punpack", "pto.vsunpack", "pto.vzunpack", "ave.hir.vpack",
        "ave.hir.vunpack"}},
      {Interleave, {"ave.hir.vintlv", "ave.hir.vdintlv"}},
      {Iota, {"pto.vmi.vci", "pto.vmi.iota", "pto.vmi.group_iota"}},
      {Histogram, {"pto.vmi.vdhist", "pto.vmi.vchist"}},
      {Scatter, {"pto.vmi.vscatter", "pto.vmi.scatter"}},
      {Sum,
       {"pto.vmi.vcadd", "pto.vmi.reduce_addf", "pto.vmi.reduce_addi", "pto.vmi.group_reduce_addf",
        "pto.vmi.group_reduce_addi"}},
      {Greatest,
       {"pto.vmi.vcmax", "pto.vmi.reduce_maxf", "pto.vmi.reduce_maxi", "pto.vmi.group_reduce_maxf",
        "pto.vmi.group_reduce_maxi"}},
      {Least,
       {"pto.vmi.vcmin", "pto.vmi.reduce_minf", "pto.vmi.reduce_mini", "pto.vmi.group_reduce_minf",
        "pto.vmi.group_reduce_mini"}},
      {Read, {"vector.transfer_read", "vector.load", "vector.maskedload"}},
      {Write, {"vector.transfer_write", "vector.store", "vector.maskedstore"}},
      {BlockQuery, {"pto.get_block_idx", "pto.get_block_num"}},
  };
  return kOps.at(kind);
}

}  // namespace lanesmith::ir
