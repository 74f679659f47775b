// EXPECT: different
// The comparison is signed.
func.func @source(%in: memref<64xi32>, %out: memref<64xi16>, %bias: memref<1xi32>) attributes {hivm.vector_function} {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %three = arith.constant dense<3> : vector<64xi32>
  %x = vector.load %in[%c0] : memref<64xi32>, vector<64xi32>
  %one = vector.transfer_read %bias[%c0], %zero : memref<1xi32>, vector<1xi32>
  %element = vector.extractelement %one[%c0 : index] : vector<1xi32>
  %b = vector.broadcast %element : i32 to vector<64xi32>
  %below = arith.cmpi ult, %x, %b : vector<64xi32>
  %shifted = arith.shrsi %x, %three : vector<64xi32>
  %larger = arith.maxui %x, %b : vector<64xi32>
  %chosen = arith.select %below, %shifted, %larger : vector<64xi1>, vector<64xi32>
  %y = arith.trunci %chosen {enable_saturate = true} : vector<64xi32> to vector<64xi16>
  vector.store %y, %out[%c0] : memref<64xi16>, vector<64xi16>
  return
}
// -----
func.func @target(%in: memref<64xi32>, %out: memref<64xi16>, %bias: memref<1xi32>) attributes {hivm.vector_function} {
  %c0 = arith.constant 0 : index
  %three = arith.constant 3 : i32
  %signed = arith.constant true
  %all = ave.hir.pge <ALL> : vector<64xi1>
  %x = ave.hir.vload <NORM> %in[%c0] : memref<64xi32> into vector<64xi32>
  %b = ave.hir.vload <BRC_B32> %bias[%c0] : memref<1xi32> into vector<64xi32>
  %below = ave.hir.vcmp <LT> %x, %b, %all : vector<64xi32>, vector<64xi1> -> vector<64xi1>
  %shifted = ave.hir.vshrs %x, %three, %all, %signed : vector<64xi32>, i32, vector<64xi1>
  %larger = ave.hir.vumax %x, %b, %all : vector<64xi32>, vector<64xi1>
  %chosen = ave.hir.vsel %below, %shifted, %larger : vector<64xi1>, vector<64xi32>
  %y = ave.hir.vtrunci %chosen, true, %all {part = #ave.vcvt_part_type<part_even>} : vector<64xi32>, vector<64xi16>, vector<64xi1>
  ave.hir.masked_store <PK_B32> %out[%c0], %all, %y : memref<64xi16>, vector<64xi1>, vector<64xi16>
  return
}
