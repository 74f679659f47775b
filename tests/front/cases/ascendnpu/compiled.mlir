// EXPECT: equivalent
// The second row, as the compiler addresses, unpacks and stores it.
func.func @source(%in: memref<2x64xf16>, %out: memref<2x64xf32>) attributes {hivm.vector_function} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %padding = arith.constant 0.0 : f16
  %mask = vector.constant_mask [1, 12] : vector<1x64xi1>
  %x = vector.mask %mask { vector.transfer_read %in[%c1, %c0], %padding : memref<2x64xf16>, vector<1x64xf16> } : vector<1x64xi1> -> vector<1x64xf16>
  %y = arith.extf %x : vector<1x64xf16> to vector<1x64xf32>
  vector.transfer_write %y, %out[%c1, %c1], %mask {in_bounds = [true, true]} : vector<1x64xf32>, memref<2x64xf32>
  return
}
// -----
#shifted = affine_map<(d0)[s0] -> (d0 + s0)>
func.func @target(%in: memref<2x64xf16>, %out: memref<2x64xf32>) attributes {hivm.vector_function} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c12 = arith.constant 12 : index
  %mask, %left = ave.hir.plt %c12 {functionType = #ave.func_dist_type<pb32>, mask_op_idx = 0 : i32} : vector<64xi1>, index
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %in : memref<2x64xf16> -> memref<f16>, index, index, index, index, index
  %at = affine.apply affine_map<()[s0] -> (s0 * 64)>()[%c1]
  %row = memref.reinterpret_cast %base to offset: [%at], sizes: [12], strides: [1] : memref<f16> to memref<12xf16, #shifted>
  %x = ave.hir.vload <UNPK_B16> %row[%c0] {functionType = #ave.func_dist_type<pk>} : memref<12xf16, #shifted> into vector<64xf16>
  %y = ave.hir.vextf %x, <part_even>, %mask : vector<64xf16>, vector<64xf32>, vector<64xi1>
  ave.hir.masked_store <NORM_B32> %out[%c1, %c1], %mask, %y {ave.unaligned_ub_access = #ave.unaligned_ub_access} : memref<2x64xf32>, vector<64xi1>, vector<64xf32>
  return
}
