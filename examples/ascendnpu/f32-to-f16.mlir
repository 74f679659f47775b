// Narrows f32 to f16, ties to even.
!in = memref<8192xf32, #hivm.address_space<ub>>
!out = memref<8192xf16, #hivm.address_space<ub>>
func.func @f32_to_f16(%in: !in, %out: !out) attributes {hivm.vector_function} {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %count = arith.constant 8192 : index
  %padding = arith.constant 0.0 : f32
  scf.for %i = %c0 to %count step %c64 {
    %x = vector.transfer_read %in[%i], %padding {in_bounds = [true]} : !in, vector<64xf32>
    %y = arith.truncf %x {round_mode = #hfusion.round_mode<rint>} : vector<64xf32> to vector<64xf16>
    vector.transfer_write %y, %out[%i] {in_bounds = [true]} : vector<64xf16>, !out
  }
  return
}
