// EXPECT: different
// The parts are swapped.
func.func @source(%in: memref<128xf32>, %out: memref<128xf16>) {
  hivm.hir.vcast ins(%in : memref<128xf32>) outs(%out : memref<128xf16>)
  return
}
// -----
func.func @target(%in: memref<128xf32>, %out: memref<128xf16>) attributes {hivm.vector_function} {
  %c0 = arith.constant 0 : index
  %words = ave.hir.pge <ALL> : vector<64xi1>
  %halves = ave.hir.pge <ALL> : vector<128xi1>
  %a, %b = ave.hir.vload <DINTLV_B32> %in[%c0] : memref<128xf32> into vector<64xf32>, vector<64xf32>
  %even = ave.hir.vtruncf %a, <rint>, false, <part_odd>, %words : vector<64xf32>, vector<128xf16>, vector<64xi1>
  %odd = ave.hir.vtruncf %b, <rint>, false, <part_even>, %words : vector<64xf32>, vector<128xf16>, vector<64xi1>
  %both = ave.hir.vor %even, %odd, %halves : vector<128xf16>, vector<128xi1>
  ave.hir.masked_store <NORM_B16> %out[%c0], %halves, %both : memref<128xf16>, vector<128xi1>, vector<128xf16>
  return
}
