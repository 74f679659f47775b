// EXPECT: different
// A buffer cast rounds ties to even, and an arith cast rounds them away.
func.func @source(%in: memref<128xf32>, %out: memref<128xf16>) {
  hivm.hir.vcast ins(%in : memref<128xf32>) outs(%out : memref<128xf16>)
  return
}
// -----
func.func @target(%in: memref<128xf32>, %out: memref<128xf16>) attributes {hivm.vector_function} {
  %c0 = arith.constant 0 : index
  %x = vector.load %in[%c0] : memref<128xf32>, vector<128xf32>
  %y = arith.truncf %x : vector<128xf32> to vector<128xf16>
  vector.store %y, %out[%c0] : memref<128xf16>, vector<128xf16>
  return
}
