// EXPECT: equivalent
// Transfers that are not in_bounds stop at the end of each row.
func.func @source(%in: memref<3x100xf16>, %out: memref<3x100xf32>) {
  hfusion.cast ins(%in : memref<3x100xf16>) outs(%out : memref<3x100xf32>)
  return
}
// -----
func.func @target(%in: memref<3x100xf16>, %out: memref<3x100xf32>) attributes {hivm.vector_function} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c64 = arith.constant 64 : index
  %c100 = arith.constant 100 : index
  %padding = arith.constant 0.0 : f16
  scf.for %row = %c0 to %c3 step %c1 {
    %to = memref.subview %out[%row, 0] [1, 100] [1, 1] : memref<3x100xf32> to memref<100xf32, strided<[1], offset: ?>>
    scf.for %i = %c0 to %c100 step %c64 {
      %x = vector.transfer_read %in[%row, %i], %padding : memref<3x100xf16>, vector<1x64xf16>
      %flat = vector.shape_cast %x : vector<1x64xf16> to vector<64xf16>
      %y = arith.extf %flat : vector<64xf16> to vector<64xf32>
      vector.transfer_write %y, %to[%i] : vector<64xf32>, memref<100xf32, strided<[1], offset: ?>>
    }
  }
  return
}
