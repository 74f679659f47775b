// EXPECT: equivalent
// Trips that store to one place keep their order.
func.func @source(%in: memref<4x64xi32>, %out: memref<i32>) attributes {hivm.vector_function} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %c4 step %c1 {
    %x = vector.load %in[%i, %c0] : memref<4x64xi32>, vector<64xi32>
    %old = vector.load %out[] : memref<i32>, vector<i32>
    %start = vector.extractelement %old[] : vector<i32>
    %sum = vector.multi_reduction <add>, %x, %start [0] : vector<64xi32> to i32
    %new = vector.broadcast %sum : i32 to vector<i32>
    vector.store %new, %out[] : memref<i32>, vector<i32>
  }
  return
}
// -----
func.func @target(%in: memref<4x64xi32>, %out: memref<i32>) attributes {hivm.vector_function} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %old = vector.load %out[] : memref<i32>, vector<1xi32>
  %new = scf.for %i = %c0 to %c4 step %c1 iter_args(%start = %old) -> (vector<1xi32>) {
    %x = vector.load %in[%i, %c0] : memref<4x64xi32>, vector<64xi32>
    %row = vector.shape_cast %x : vector<64xi32> to vector<1x64xi32>
    %sum = vector.multi_reduction <add>, %row, %start [1] : vector<1x64xi32> to vector<1xi32>
    scf.yield %sum : vector<1xi32>
  }
  vector.store %new, %out[] : memref<i32>, vector<1xi32>
  return
}
