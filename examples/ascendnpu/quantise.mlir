// Scales `count` f16 values in f32 and narrows them to fp8. The last vector may be short.
!in = memref<8192xf16, #hivm.address_space<ub>>
!out = memref<8192xf8E4M3FN, #hivm.address_space<ub>>
!in_tile = memref<?xf16, strided<[1], offset: ?>, #hivm.address_space<ub>>
!out_tile = memref<?xf8E4M3FN, strided<[1], offset: ?>, #hivm.address_space<ub>>
func.func @quantise(%in: !in, %out: !out, %scale: f32, %count: index) attributes {hivm.vector_function} {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %padding = arith.constant 0.0 : f16
  %scales = vector.broadcast %scale : f32 to vector<64xf32>
  scf.for %i = %c0 to %count step %c64 {
    %length = affine.min affine_map<(d0)[s0] -> (-d0 + s0, 64)>(%i)[%count]
    %mask = vector.create_mask %length : vector<64xi1>
    %from = memref.subview %in[%i] [%length] [1] : !in to !in_tile
    %to = memref.subview %out[%i] [%length] [1] : !out to !out_tile
    %x = vector.transfer_read %from[%c0], %padding, %mask {in_bounds = [true]} : !in_tile, vector<64xf16>
    %wide = arith.extf %x : vector<64xf16> to vector<64xf32>
    %scaled = arith.mulf %wide, %scales : vector<64xf32>
    %y = arith.truncf %scaled {enable_saturate = true, round_mode = #hfusion.round_mode<rint>}
        : vector<64xf32> to vector<64xf8E4M3FN>
    vector.transfer_write %y, %to[%c0], %mask {in_bounds = [true]} : vector<64xf8E4M3FN>, !out_tile
  }
  return
}
