// EXPECT: equivalent
// The active lanes are summed, and then added to the accumulator.
func.func @source(%in: memref<64xf32>, %out: memref<f32>) attributes {hivm.vector_function} {
  %c0 = arith.constant 0 : index
  %mask = vector.constant_mask [32] : vector<64xi1>
  %x = vector.load %in[%c0] : memref<64xf32>, vector<64xf32>
  %old = vector.load %out[] : memref<f32>, vector<f32>
  %start = vector.extract %old[] : f32 from vector<f32>
  %all = vector.mask %mask { vector.reduction <add>, %x, %start : vector<64xf32> into f32 } : vector<64xi1> -> f32
  %new = builtin.unrealized_conversion_cast %all : f32 to vector<f32>
  vector.store %new, %out[] : memref<f32>, vector<f32>
  return
}
// -----
func.func @target(%in: memref<64xf32>, %out: memref<f32>) attributes {hivm.vector_function} {
  %c0 = arith.constant 0 : index
  %mask = ave.hir.pge <VL32> : vector<64xi1>
  %x = ave.hir.vload <NORM> %in[%c0] : memref<64xf32> into vector<64xf32>
  %old = ave.hir.vload <BRC_B32> %out[] : memref<f32> into vector<1xf32>
  %scalar = builtin.unrealized_conversion_cast %old : vector<1xf32> to f32
  %start = builtin.unrealized_conversion_cast %scalar : f32 to vector<64xf32>
  %lanes = ave.hir.reduction <add>, %x, %mask : vector<64xf32>, vector<64xi1> -> vector<64xf32>
  %new = ave.hir.vadd %start, %lanes, %mask : vector<64xf32>, vector<64xi1>
  ave.hir.masked_store <ONEPT_B32> %out[], %mask, %new : memref<f32>, vector<64xi1>, vector<64xf32>
  return
}
