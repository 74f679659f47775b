// EXPECT: equivalent
// The cast of a mull says how it reads its lanes.
func.func @source(%in: !pto.ptr<ui32, ub>, %out: !pto.ptr<ui32, ub>) {
  %c0 = arith.constant 0 : index
  pto.vecscope {
    %all = pto.pset_b32 "PAT_ALL" : !pto.mask<b32>
    %x = pto.vlds %in[%c0] : !pto.ptr<ui32, ub> -> !pto.vreg<64xui32>
    %low, %high = pto.vmull %x, %x, %all : !pto.vreg<64xui32>, !pto.vreg<64xui32>, !pto.mask<b32> -> !pto.vreg<64xui32>, !pto.vreg<64xui32>
    pto.vsts %high, %out[%c0], %all : !pto.vreg<64xui32>, !pto.ptr<ui32, ub>, !pto.mask<b32>
  }
  return
}
// -----
func.func @target(%in: memref<64xi32>, %out: memref<64xi32>) attributes {hivm.vector_function} {
  %c0 = arith.constant 0 : index
  %all = ave.hir.pge <ALL> : vector<64xi1>
  %x = ave.hir.vload <NORM> %in[%c0] : memref<64xi32> into vector<64xi32>
  %low, %high = ave.hir.mull %x, %x, %all {cast = #hivm.cast<cast_unsigned>} : vector<64xi32>, vector<64xi1>
  ave.hir.masked_store <NORM_B32> %out[%c0], %all, %high : memref<64xi32>, vector<64xi1>, vector<64xi32>
  return
}
