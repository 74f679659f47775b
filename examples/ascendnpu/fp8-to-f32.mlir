// Widens fp8 to f32.
!in = memref<8192xf8E4M3FN, #hivm.address_space<ub>>
!out = memref<8192xf32, #hivm.address_space<ub>>
func.func @fp8_to_f32(%in: !in, %out: !out) attributes {hivm.vector_function} {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %count = arith.constant 8192 : index
  %padding = arith.constant 0.0 : f8E4M3FN
  scf.for %i = %c0 to %count step %c64 {
    %x = vector.transfer_read %in[%i], %padding {in_bounds = [true]} : !in, vector<64xf8E4M3FN>
    %y = arith.extf %x : vector<64xf8E4M3FN> to vector<64xf32>
    vector.transfer_write %y, %out[%i] {in_bounds = [true]} : vector<64xf32>, !out
  }
  return
}
