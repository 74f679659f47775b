dialect lanesmith

# What the key of a rule means by a cast that the hardware has and pto.vmi.vcvt does not take.
op convert(x: vec<N, S>) -> y: vec<N, D>
  where !(S in Fp4 + [bf16x2]) && !(D in Fp4 + [bf16x2]) else "it does not take packed pairs"
  attr rounding in AnyMode default none
  attr saturate in Sat default none
  evidence tested "it is the lane function of pto.vcvt"
  y = [cast(S, D, x[i], rounding, saturate) for i in 0..N]
