// EXPECT: different
// The lanes are compared as signed.
func.func @source(%in: memref<64xi32>, %out: memref<i32>) attributes {hivm.vector_function} {
  %c0 = arith.constant 0 : index
  %mask = vector.constant_mask [32] : vector<64xi1>
  %x = vector.load %in[%c0] : memref<64xi32>, vector<64xi32>
  %old = vector.load %out[] : memref<i32>, vector<i32>
  %start = vector.extract %old[] : i32 from vector<i32>
  %all = vector.mask %mask { vector.reduction <maxui>, %x, %start : vector<64xi32> into i32 } : vector<64xi1> -> i32
  %new = builtin.unrealized_conversion_cast %all : i32 to vector<i32>
  vector.store %new, %out[] : memref<i32>, vector<i32>
  return
}
// -----
func.func @target(%in: memref<64xi32>, %out: memref<i32>) attributes {hivm.vector_function} {
  %c0 = arith.constant 0 : index
  %mask = ave.hir.pge <VL32> : vector<64xi1>
  %x = ave.hir.vload <NORM> %in[%c0] : memref<64xi32> into vector<64xi32>
  %old = ave.hir.vload <BRC_B32> %out[] : memref<i32> into vector<1xi32>
  %scalar = builtin.unrealized_conversion_cast %old : vector<1xi32> to i32
  %start = builtin.unrealized_conversion_cast %scalar : i32 to vector<64xi32>
  %lanes = ave.hir.reduction <max>, %x, %mask : vector<64xi32>, vector<64xi1> -> vector<64xi32>
  %new = ave.hir.vumax %start, %lanes, %mask : vector<64xi32>, vector<64xi1>
  ave.hir.masked_store <ONEPT_B32> %out[], %mask, %new : memref<i32>, vector<64xi1>, vector<64xi32>
  return
}
