// EXPECT: different
// The size that a cast states bounds a transfer.
func.func @source(%in: memref<64xf32>, %out: memref<?xf32>) attributes {hivm.vector_function} {
  %c0 = arith.constant 0 : index
  %x = vector.load %in[%c0] : memref<64xf32>, vector<64xf32>
  vector.store %x, %out[%c0] : memref<?xf32>, vector<64xf32>
  return
}
// -----
func.func @target(%in: memref<64xf32>, %out: memref<?xf32>) attributes {hivm.vector_function} {
  %c0 = arith.constant 0 : index
  %x = vector.load %in[%c0] : memref<64xf32>, vector<64xf32>
  %short = memref.cast %out : memref<?xf32> to memref<40xf32>
  vector.transfer_write %x, %short[%c0] : vector<64xf32>, memref<40xf32>
  return
}
