// EXPECT: equivalent
// A mark can stand for the barrier that a swap needs.
func.func @source(%a: memref<64xf32>, %b: memref<64xf32>) attributes {hivm.vector_function} {
  %c0 = arith.constant 0 : index
  %x = vector.load %a[%c0] : memref<64xf32>, vector<64xf32>
  %y = vector.load %b[%c0] : memref<64xf32>, vector<64xf32>
  annotation.mark %c0 {SYNC_IN_VF = "VLD_VST"} : index
  vector.store %y, %a[%c0] : memref<64xf32>, vector<64xf32>
  vector.store %x, %b[%c0] : memref<64xf32>, vector<64xf32>
  return
}
// -----
func.func @target(%a: memref<64xf32>, %b: memref<64xf32>) attributes {hivm.vector_function} {
  %c0 = arith.constant 0 : index
  %x = vector.load %b[%c0] : memref<64xf32>, vector<64xf32>
  %y = vector.load %a[%c0] : memref<64xf32>, vector<64xf32>
  annotation.mark %c0 {SYNC_IN_VF = "VLD_VST"} : index
  vector.store %y, %b[%c0] : memref<64xf32>, vector<64xf32>
  vector.store %x, %a[%c0] : memref<64xf32>, vector<64xf32>
  return
}
