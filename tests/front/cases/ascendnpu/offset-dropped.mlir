// EXPECT: error where a memref lies in its allocation
// The allocation need not start at the first element.
!view = memref<128xf32, strided<[1], offset: ?>>
func.func @source(%in: !view, %out: memref<128xf32>) attributes {hivm.vector_function} {
  %c0 = arith.constant 0 : index
  %x = vector.load %in[%c0] : !view, vector<128xf32>
  vector.store %x, %out[%c0] : memref<128xf32>, vector<128xf32>
  return
}
// -----
!view = memref<128xf32, strided<[1], offset: ?>>
func.func @target(%in: !view, %out: memref<128xf32>) attributes {hivm.vector_function} {
  %c0 = arith.constant 0 : index
  %base, %offset, %size, %stride = memref.extract_strided_metadata %in : !view -> memref<f32>, index, index, index
  %whole = memref.reinterpret_cast %base to offset: [0], sizes: [128], strides: [1] : memref<f32> to memref<128xf32>
  %x = vector.load %whole[%c0] : memref<128xf32>, vector<128xf32>
  vector.store %x, %out[%c0] : memref<128xf32>, vector<128xf32>
  return
}
