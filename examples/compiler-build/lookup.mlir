// Logical ops that name their keys, for --lanesmith-lower: the first `count` of 128 values go from f32 to f16.
func.func @lookup(%in: !pto.ptr<f32, ub>, %out: !pto.ptr<f16, ub>, %count: i32) {
  "pto.vecscope"() ({
    %even, %odd = "example.load"(%in) {lanes = 128, source = "memory", result = "d(2)", from = "f32", to = "f32"}
        : (!pto.ptr<f32, ub>) -> (!pto.vreg<64xf32>, !pto.vreg<64xf32>)
    %halves = "example.cast"(%even, %odd) {lanes = 128, source = "d(2)", result = "c", from = "f32", to = "f16", rnd = "R", sat = "SAT"}
        : (!pto.vreg<64xf32>, !pto.vreg<64xf32>) -> !pto.vreg<128xf16>
    "example.store"(%halves, %out, %count) {lanes = 128, source = "c", result = "memory", from = "f16", to = "f16", prefix}
        : (!pto.vreg<128xf16>, !pto.ptr<f16, ub>, i32) -> ()
  }) : () -> ()
  return
}
