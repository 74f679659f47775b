// EXPECT: equivalent
// A size that the kernel computes still bounds a transfer after a reshape.
func.func @source(%in: memref<64xf32>, %out: memref<1x64xf32>, %n: index) attributes {hivm.vector_function} {
  %c0 = arith.constant 0 : index
  %x = vector.load %in[%c0] : memref<64xf32>, vector<64xf32>
  %mask = vector.create_mask %n : vector<64xi1>
  vector.maskedstore %out[%c0, %c0], %mask, %x : memref<1x64xf32>, vector<64xi1>, vector<64xf32>
  return
}
// -----
func.func @target(%in: memref<64xf32>, %out: memref<1x64xf32>, %n: index) attributes {hivm.vector_function} {
  %c0 = arith.constant 0 : index
  %x = vector.load %in[%c0] : memref<64xf32>, vector<64xf32>
  %row = memref.subview %out[0, 0] [1, %n] [1, 1] : memref<1x64xf32> to memref<1x?xf32, strided<[64, 1]>>
  %flat = memref.collapse_shape %row [[0, 1]] : memref<1x?xf32, strided<[64, 1]>> into memref<?xf32, strided<[1]>>
  vector.transfer_write %x, %flat[%c0] : vector<64xf32>, memref<?xf32, strided<[1]>>
  return
}
