// EXPECT: equivalent
// The compiler's mask for a run-time length.
func.func @source(%in: memref<?xf32>, %out: memref<?xf32>, %n: index) attributes {hivm.vector_function} {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %zeros = arith.constant dense<0.0> : vector<64xf32>
  scf.for %i = %c0 to %n step %c64 {
    %left = arith.subi %n, %i : index
    %mask = vector.create_mask %left : vector<64xi1>
    %x = vector.maskedload %in[%i], %mask, %zeros : memref<?xf32>, vector<64xi1>, vector<64xf32> into vector<64xf32>
    vector.maskedstore %out[%i], %mask, %x : memref<?xf32>, vector<64xi1>, vector<64xf32>
  }
  return
}
// -----
func.func @target(%in: memref<?xf32>, %out: memref<?xf32>, %n: index) attributes {hivm.vector_function} {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  scf.for %i = %c0 to %n step %c64 {
    %mask = ave.hir.pltm %i, %n {element_alignment_bit_width = 32 : i32} : vector<64xi1>
    %x = ave.hir.vload <NORM> %in[%i] : memref<?xf32> into vector<64xf32>
    ave.hir.masked_store <NORM_B32> %out[%i], %mask, %x : memref<?xf32>, vector<64xi1>, vector<64xf32>
  }
  return
}
