// f32 to f16, 64 rows of 128, one register at a time.
func.func @cast_f32_f16(%in: !pto.ptr<f32, ub>, %out: !pto.ptr<f16, ub>) {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %c128 = arith.constant 128 : index
  %c8192 = arith.constant 8192 : index
  "pto.vecscope"() ({
    %all = "pto.pset_b32"() <{pattern = "PAT_ALL"}> : () -> !pto.mask<b32>
    scf.for %at0 = %c0 to %c8192 step %c128 {
      %at1 = arith.addi %at0, %c64 : index
      %x0 = "pto.vlds"(%in, %at0) : (!pto.ptr<f32, ub>, index) -> !pto.vreg<64xf32>
      %x1 = "pto.vlds"(%in, %at1) : (!pto.ptr<f32, ub>, index) -> !pto.vreg<64xf32>
      %y0 = "pto.vcvt"(%x0, %all) <{part = "EVEN", rnd = "R", sat = "SAT"}> : (!pto.vreg<64xf32>, !pto.mask<b32>) -> !pto.vreg<128xf16>
      %y1 = "pto.vcvt"(%x1, %all) <{part = "EVEN", rnd = "R", sat = "SAT"}> : (!pto.vreg<64xf32>, !pto.mask<b32>) -> !pto.vreg<128xf16>
      "pto.vsts"(%y0, %out, %at0, %all) <{dist = "PK_B32"}> : (!pto.vreg<128xf16>, !pto.ptr<f16, ub>, index, !pto.mask<b32>) -> ()
      "pto.vsts"(%y1, %out, %at1, %all) <{dist = "PK_B32"}> : (!pto.vreg<128xf16>, !pto.ptr<f16, ub>, index, !pto.mask<b32>) -> ()
    }
  }) : () -> ()
  return
}
