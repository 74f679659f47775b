// EXPECT: equivalent
// The offset that only the caller knows cancels, also when a loop carries it.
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
  %c64 = arith.constant 64 : index
  %c128 = arith.constant 128 : index
  %base, %offset, %size, %stride = memref.extract_strided_metadata %in : !view -> memref<f32>, index, index, index
  %end = scf.for %i = %c0 to %c128 step %c64 iter_args(%at = %offset) -> (index) {
    %part = memref.reinterpret_cast %base to offset: [%at], sizes: [128], strides: [1] : memref<f32> to !view
    %x = vector.load %part[%c0] : !view, vector<64xf32>
    vector.store %x, %out[%i] : memref<128xf32>, vector<64xf32>
    %next = arith.addi %at, %c64 : index
    scf.yield %next : index
  }
  return
}
