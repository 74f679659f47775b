# Lane-wise ops. An inactive lane gives 0.
dialect pto.vmi

def vmi_min(T, a, b) = min(vmi_type(T), a, b)
def vmi_max(T, a, b) = max(vmi_type(T), a, b)
def vmi_shr(T, a, n) = shr(vmi_type(T), a, n)
# bf16 has no instruction for it, so VMI defines it as clearing the sign bit.
def vmi_abs(T, a) = T == bf16 ? a & 0x7fff : abs(T, a)

let VmiBinary = [
  ["vadd", add, VmiNumbers], ["addf", add, Floats], ["addi", add, Ints],
  ["vsub", sub, VmiNumbers], ["subf", sub, Floats], ["subi", sub, Ints],
  ["vmul", mul, Int16 + Int32 + Floats], ["mulf", mul, Floats], ["muli", mul, Int16 + Int32],
  ["vdiv", div, [f16, f32]], ["divf", div, [f16, f32]],
  ["vmin", vmi_min, VmiNumbers], ["minf", vmi_min, Floats], ["mini", vmi_min, Ints],
  ["vmax", vmi_max, VmiNumbers], ["maxf", vmi_max, Floats], ["maxi", vmi_max, Ints],
  ["vand", bit_and, Ints], ["andi", bit_and, Ints],
  ["vor", bit_or, Ints], ["ori", bit_or, Ints],
  ["vxor", bit_xor, Ints], ["xori", bit_xor, Ints],
  ["vshl", shl, Ints], ["shli", shl, Ints],
  ["vshr", vmi_shr, Ints], ["shrui", vmi_shr, VmiUnsigned], ["shrsi", vmi_shr, VmiSigned]]

let VmiUnary = [
  ["vabs", vmi_abs, VmiSigned + Floats], ["absf", abs, [f16, f32]], ["absi", abs, VmiSigned],
  ["vneg", neg, Ints + [f16, f32]], ["negf", neg, [f16, f32]], ["negi", neg, Ints],
  ["vrelu", relu, [s32, f16, f32]], ["relu", relu, [s32, f16, f32]],
  ["vexp", exp, [f16, f32]], ["exp", exp, [f16, f32]],
  ["vln", ln, [f16, f32]], ["ln", ln, [f16, f32]],
  ["vsqrt", sqrt, [f16, f32]], ["sqrt", sqrt, [f16, f32]],
  ["vnot", bit_not, Ints], ["not", bit_not, Ints]]

let VmiWithScalar = [
  ["vadds", add, VmiNumbers], ["vmuls", mul, Int16 + Int32 + [f16, f32]],
  ["vmins", vmi_min, VmiNumbers], ["vmaxs", vmi_max, VmiNumbers]]

# Two operands, lane by lane.
op vadd | vsub | vmul | vdiv | vmin | vmax | vand | vor | vxor | vshl | vshr(
    a: vec<N, T>, b: vec<N, T>, mask?: pred<N>) -> y: vec<N, T>
  attr pmode in VmiModes default "zero"
  where op, f, Types in VmiBinary
  where T in Types
  evidence documented "PTOAS vmi-isa/03"
  y = [vmi_masked(mask, i, f(T, a[i], b[i])) for i in 0..N]

# The older spellings, which have no mask.
op addf | addi | subf | subi | mulf | muli | divf | minf | mini | maxf | maxi | andi | ori | xori(
    a: vec<N, T>, b: vec<N, T>) -> y: vec<N, T>
  where op, f, Types in VmiBinary
  where T in Types
  evidence documented "PTOAS VMIOps.td"
  y = [f(T, a[i], b[i]) for i in 0..N]

# The older shifts, by the count in each lane.
op shli | shrui | shrsi(a: vec<N, T>, count: vec<N, C>) -> y: vec<N, T>
  where op, f, Types in VmiBinary
  where T in Types
  where C in Ints && bits(C) == bits(T) else "the counts are integers as wide as the values"
  evidence documented "PTOAS VMIOps.td"
  y = [f(T, a[i], count[i]) for i in 0..N]

# One operand, lane by lane.
op vabs | vneg | vrelu | vexp | vln | vsqrt | vnot(a: vec<N, T>, mask?: pred<N>) -> y: vec<N, T>
  attr pmode in VmiModes default "zero"
  where op, f, Types in VmiUnary
  where T in Types
  evidence documented "PTOAS vmi-isa/03"
  y = [vmi_masked(mask, i, f(T, a[i])) for i in 0..N]

# The older spellings, which have no mask.
op absf | absi | negf | negi | relu | exp | ln | sqrt | not(a: vec<N, T>) -> y: vec<N, T>
  where op, f, Types in VmiUnary
  where T in Types
  evidence documented "PTOAS VMIOps.td"
  y = [f(T, a[i]) for i in 0..N]

# Each lane with one scalar.
op vadds | vmuls | vmins | vmaxs(a: vec<N, T>, scalar: scalars(T), mask: pred<N>) -> y: vec<N, T>
  attr pmode in VmiModes default "zero"
  where op, f, Types in VmiWithScalar
  where T in Types
  evidence documented "PTOAS vmi-isa/03"
  y = [mask[i] ? f(T, a[i], scalar) : 0 for i in 0..N]

# Each lane, shifted by one count.
op vshls | vshrs(a: vec<N, T>, count: i16, mask: pred<N>) -> y: vec<N, T>
  attr pmode in VmiModes default "zero"
  where T in Ints
  evidence documented "PTOAS vmi-isa/03"
  y = [mask[i] ? (op == "vshls" ? shl(T, a[i], count) : vmi_shr(T, a[i], count)) : 0 for i in 0..N]

# 33 bits: the sum, and the carry out.
def vmi_carrying(a, b, carry_in, active) = active ? with_carry(false, a, b, carry_in) : 0

# A 32-bit sum and its carry.
op vaddc(a: vec<N, T>, b: vec<N, T>, mask: pred<N>) -> (y: vec<N, T>, carry: pred<N>)
  where T in Int32
  evidence documented "PTOAS vmi-isa/03"
  let totals = [vmi_carrying(a[i], b[i], const(0, 1), mask[i]) for i in 0..N]
  y = [total[0..32] for total in totals]
  carry = [total[32] for total in totals]

# The same, with a carry in.
op vaddcs(a: vec<N, T>, b: vec<N, T>, carry_in: pred<N>, mask: pred<N>) -> (y: vec<N, T>, carry: pred<N>)
  where T in Int32
  evidence documented "PTOAS vmi-isa/03"
  let totals = [vmi_carrying(a[i], b[i], carry_in[i], mask[i]) for i in 0..N]
  y = [total[0..32] for total in totals]
  carry = [total[32] for total in totals]

# The halves of a 64-bit product. Unlike elsewhere in VMI, i32 is signed.
op vmull(a: vec<N, T>, b: vec<N, T>, mask: pred<N>) -> (low: vec<N, T>, high: vec<N, T>)
  attr pmode in VmiModes default "zero"
  where T in [i32, u32]
  evidence tested "PTOAS vmi_new/vmull-pair-result"
  for i in 0..N
    let wide = T == u32 ? zext(a[i], 64) * zext(b[i], 64) : sext(a[i], 64) * sext(b[i], 64)
    low[i] = mask[i] ? wide[0..32] : 0
    high[i] = mask[i] ? wide[32..64] : 0

# `acc + a * b`, rounded once.
op vmula(acc: vec<N, T>, a: vec<N, T>, b: vec<N, T>, mask?: pred<N>) -> y: vec<N, T>
  attr pmode in VmiModes default "zero"
  where T in VmiNumbers
  evidence documented "PTOAS vmi-isa/07"
  y = [vmi_masked(mask, i, fma(T, a[i], b[i], acc[i])) for i in 0..N]

# `a * b + acc`, rounded once.
op fma(a: vec<N, T>, b: vec<N, T>, acc: vec<N, T>) -> y: vec<N, T>
  where T in Floats
  evidence documented "PTOAS VMIOps.td"
  y = [fma(T, a[i], b[i], acc[i]) for i in 0..N]

# `alpha * x + acc`, rounded once.
op vaxpy(x: vec<N, T>, acc: vec<N, T>, alpha: T, mask: pred<N>) -> y: vec<N, T>
  attr pmode in VmiModes default "zero"
  where T in [f16, f32]
  evidence documented "PTOAS vmi-isa/07"
  y = [mask[i] ? fma(T, alpha, x[i], acc[i]) : 0 for i in 0..N]

# `exp(x - m)` in f32.
op vexpdif(x: vec<N, T>, m: vec<N, T>, mask: pred<N>) -> y: vec<N, f32>
  attr pmode in VmiModes default "zero"
  where T in [f16, f32]
  evidence documented "PTOAS vmi-isa/07"
  y = [mask[i] ? expdif(T, x[i], m[i]) : 0 for i in 0..N]

# `x > 0 ? x : slope * x`.
op vlrelu(x: vec<N, T>, slope: T, mask: pred<N>) -> y: vec<N, T>
  attr pmode in VmiModes default "zero"
  where T in [f16, f32]
  evidence documented "PTOAS vmi-isa/07"
  y = [mask[i] ? (compare(T, "gt", x[i], const(0, bits(T))) ? x[i] : mul(T, slope, x[i])) : 0 for i in 0..N]

# `max(x, 0) + alpha * min(x, 0)`.
op vprelu(x: vec<N, T>, alpha: vec<N, T>, mask: pred<N>) -> y: vec<N, T>
  attr pmode in VmiModes default "zero"
  where T in [f16, f32]
  evidence documented "PTOAS vmi-isa/07"
  let zero = const(0, bits(T))
  y = [mask[i] ? add(T, max(T, x[i], zero), mul(T, alpha[i], min(T, x[i], zero))) : 0 for i in 0..N]
