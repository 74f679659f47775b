// f32 to fp8, 32 rows of 256, one register at a time.
func.func @cast_f32_fp8(%in: !pto.ptr<f32, ub>, %out: !pto.ptr<f8E4M3FN, ub>) {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %c128 = arith.constant 128 : index
  %c192 = arith.constant 192 : index
  %c256 = arith.constant 256 : index
  %c8192 = arith.constant 8192 : index
  "pto.vecscope"() ({
    %all = "pto.pset_b32"() <{pattern = "PAT_ALL"}> : () -> !pto.mask<b32>
    scf.for %at0 = %c0 to %c8192 step %c256 {
      %at1 = arith.addi %at0, %c64 : index
      %at2 = arith.addi %at0, %c128 : index
      %at3 = arith.addi %at0, %c192 : index
      %x0 = "pto.vlds"(%in, %at0) : (!pto.ptr<f32, ub>, index) -> !pto.vreg<64xf32>
      %x1 = "pto.vlds"(%in, %at1) : (!pto.ptr<f32, ub>, index) -> !pto.vreg<64xf32>
      %x2 = "pto.vlds"(%in, %at2) : (!pto.ptr<f32, ub>, index) -> !pto.vreg<64xf32>
      %x3 = "pto.vlds"(%in, %at3) : (!pto.ptr<f32, ub>, index) -> !pto.vreg<64xf32>
      %y0 = "pto.vcvt"(%x0, %all) <{part = "P0", rnd = "R", sat = "SAT"}> : (!pto.vreg<64xf32>, !pto.mask<b32>) -> !pto.vreg<256xf8E4M3FN>
      %y1 = "pto.vcvt"(%x1, %all) <{part = "P0", rnd = "R", sat = "SAT"}> : (!pto.vreg<64xf32>, !pto.mask<b32>) -> !pto.vreg<256xf8E4M3FN>
      %y2 = "pto.vcvt"(%x2, %all) <{part = "P0", rnd = "R", sat = "SAT"}> : (!pto.vreg<64xf32>, !pto.mask<b32>) -> !pto.vreg<256xf8E4M3FN>
      %y3 = "pto.vcvt"(%x3, %all) <{part = "P0", rnd = "R", sat = "SAT"}> : (!pto.vreg<64xf32>, !pto.mask<b32>) -> !pto.vreg<256xf8E4M3FN>
      "pto.vsts"(%y0, %out, %at0, %all) <{dist = "PK4_B32"}> : (!pto.vreg<256xf8E4M3FN>, !pto.ptr<f8E4M3FN, ub>, index, !pto.mask<b32>) -> ()
      "pto.vsts"(%y1, %out, %at1, %all) <{dist = "PK4_B32"}> : (!pto.vreg<256xf8E4M3FN>, !pto.ptr<f8E4M3FN, ub>, index, !pto.mask<b32>) -> ()
      "pto.vsts"(%y2, %out, %at2, %all) <{dist = "PK4_B32"}> : (!pto.vreg<256xf8E4M3FN>, !pto.ptr<f8E4M3FN, ub>, index, !pto.mask<b32>) -> ()
      "pto.vsts"(%y3, %out, %at3, %all) <{dist = "PK4_B32"}> : (!pto.vreg<256xf8E4M3FN>, !pto.ptr<f8E4M3FN, ub>, index, !pto.mask<b32>) -> ()
    }
  }) : () -> ()
  return
}
