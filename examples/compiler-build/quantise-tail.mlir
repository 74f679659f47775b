// For --lanesmith-vmi-to-vpto: out[i] = fp8(in[i] * scale), for any number of elements, written 64 at a time.
!wide = !pto.vmi.vreg<64xf32>
!narrow = !pto.vmi.vreg<64xf8E4M3FN>
!mask = !pto.vmi.mask<64xpred>
func.func @quantise(%in: !pto.ptr<f32, ub>, %scale: f32, %out: !pto.ptr<f8E4M3FN, ub>, %total: index) {
  %c0 = arith.constant 0 : index
  %lanes = arith.constant 64 : index
  "pto.vecscope"() ({
    %factor = "pto.vmi.vbrc"(%scale) : (f32) -> !wide
    scf.for %at = %c0 to %total step %lanes {
      %left = arith.subi %total, %at : index
      %live = "pto.vmi.create_mask"(%left) : (index) -> !mask
      %x = "pto.vmi.vload"(%in, %at) : (!pto.ptr<f32, ub>, index) -> !wide
      %y = "pto.vmi.vmul"(%x, %factor) : (!wide, !wide) -> !wide
      %z = "pto.vmi.vcvt"(%y) <{saturate = "SAT"}> : (!wide) -> !narrow
      "pto.vmi.vstore"(%z, %out, %at, %live) : (!narrow, !pto.ptr<f8E4M3FN, ub>, index, !mask) -> ()
    }
  }) : () -> ()
  return
}
