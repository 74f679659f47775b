// EXPECT: equivalent
// A reduction over a dimension of 1 works lane by lane, and an inactive lane keeps its accumulator.
func.func @source(%in: memref<1x64xi32>, %out: memref<64xi32>) attributes {hivm.vector_function} {
  %c0 = arith.constant 0 : index
  %x = vector.load %in[%c0, %c0] : memref<1x64xi32>, vector<1x64xi32>
  %old = vector.load %out[%c0] : memref<64xi32>, vector<64xi32>
  %mask = vector.constant_mask [1, 40] : vector<1x64xi1>
  %new = vector.mask %mask { vector.multi_reduction <add>, %x, %old [0] : vector<1x64xi32> to vector<64xi32> } : vector<1x64xi1> -> vector<64xi32>
  vector.store %new, %out[%c0] : memref<64xi32>, vector<64xi32>
  return
}
// -----
func.func @target(%in: memref<1x64xi32>, %out: memref<64xi32>) attributes {hivm.vector_function} {
  %c0 = arith.constant 0 : index
  %x = vector.load %in[%c0, %c0] : memref<1x64xi32>, vector<1x64xi32>
  %old = vector.load %out[%c0] : memref<64xi32>, vector<64xi32>
  %mask = vector.constant_mask [40] : vector<64xi1>
  %row = vector.shape_cast %x : vector<1x64xi32> to vector<64xi32>
  %new = arith.addi %old, %row : vector<64xi32>
  vector.maskedstore %out[%c0], %mask, %new : memref<64xi32>, vector<64xi1>, vector<64xi32>
  return
}
