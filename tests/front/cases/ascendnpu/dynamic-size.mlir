// EXPECT: equivalent
// The size of the destination pairs with the target's last argument.
func.func @source(%in: memref<?xf32>, %out: memref<?xf16>) {
  hfusion.cast ins(%in : memref<?xf32>) outs(%out : memref<?xf16>)
  return
}
// -----
func.func @target(%in: memref<?xf32>, %out: memref<?xf16>, %n: index) attributes {hivm.vector_function} {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %padding = arith.constant 0.0 : f32
  scf.for %i = %c0 to %n step %c64 {
    %left = arith.subi %n, %i : index
    %mask = vector.create_mask %left : vector<64xi1>
    %x = vector.transfer_read %in[%i], %padding, %mask : memref<?xf32>, vector<64xf32>
    %y = arith.truncf %x {round_mode = #hfusion.round_mode<rint>} : vector<64xf32> to vector<64xf16>
    vector.transfer_write %y, %out[%i], %mask : vector<64xf16>, memref<?xf16>
  }
  return
}
