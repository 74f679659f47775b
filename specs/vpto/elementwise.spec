dialect pto

def map1(f, T, a, mask) = [active(mask, T, i) ? f(T, a[i]) : inactive_lane(T) for i in 0..lanes(T)]
def map2(f, T, a, b, mask) = [active(mask, T, i) ? f(T, a[i], b[i]) : inactive_lane(T) for i in 0..lanes(T)]
def map3(f, T, a, b, c, mask) =
  [active(mask, T, i) ? f(T, a[i], b[i], c[i]) : inactive_lane(T) for i in 0..lanes(T)]
def splat(T, scalar) = filled(lanes(T), scalar)

def bit_and(T, a, b) = a & b
def bit_or(T, a, b) = a | b
def bit_xor(T, a, b) = a ^ b
def bit_not(T, a) = ~a

# Plain bit operations. The type only sets which mask bits count.
op vand | vor | vxor(a: vreg<T>, b: vreg<T>, mask: mask<grain(T)>) -> y: vreg<T>
  where !vpto || T != bf16x2 else "it does not take {T}; cast to a 32-bit integer"
  unlisted if bytes(T) == 8
  evidence tested "PTO-Gym vand, vor-f16, vxor"
  form op = "vand": y = map2(bit_and, T, a, b, mask)
  form op = "vor": y = map2(bit_or, T, a, b, mask)
  form op = "vxor": y = map2(bit_xor, T, a, b, mask)

op vnot(a: vreg<T>, mask: mask<grain(T)>) -> y: vreg<T>
  where !vpto || T in WholeTypes else "it does not take {T}; cast to an integer"
  unlisted if bytes(T) == 8
  evidence tested "PTO-Gym vnot"
  y = map1(bit_not, T, a, mask)

# Integers wrap, unless CTRL says otherwise. There is no 8-bit multiply.
op vadd | vsub | vmul | vmin | vmax(a: vreg<T>, b: vreg<T>, mask: mask<grain(T)>) -> y: vreg<T>
  where T in Ints + Floats
  unlisted if op == "vmul" && T in Int8
  evidence tested "PTO-Gym vadd-i16-signed-overflow, vadd-f32-exceptional, vsub, vmul, vmin, vmax"
  form op = "vadd": y = map2(add, T, a, b, mask)
  form op = "vsub": y = map2(sub, T, a, b, mask)
  form op = "vmul": y = map2(mul, T, a, b, mask)
  form op = "vmin": y = map2(min, T, a, b, mask)
  form op = "vmax": y = map2(max, T, a, b, mask)

# The same, with a scalar in every lane of the second operand.
op vadds | vmuls | vmins | vmaxs(a: vreg<T>, b: scalars(T), mask: mask<any_grain(T)>) -> y: vreg<T>
  where T in Ints + Floats
  unlisted if op == "vmuls" && T in Int8
  evidence tested "PTO-Gym vadds, vmuls, vmins, vmaxs"
  form op = "vadds": y = map2(add, T, a, splat(T, b), mask)
  form op = "vmuls": y = map2(mul, T, a, splat(T, b), mask)
  form op = "vmins": y = map2(min, T, a, splat(T, b), mask)
  form op = "vmaxs": y = map2(max, T, a, splat(T, b), mask)

fact division_by_zero open "What an integer vdiv or vmod by zero gives."
  "PTOAS micro-ISA 7 leaves it undefined"

def quotient(T, a, b) = b == 0 ? unknown(division_by_zero, b, a) : is_unsigned(T) ? a / b : sdiv(a, b)

def modulus(T, a, b)
  let rest = is_unsigned(T) ? a % b : srem(a, b)
  let floored = !is_unsigned(T) && rest != 0 && slt(rest ^ b, 0) ? rest + b : rest
  return b == 0 ? unknown(division_by_zero, b, a, const(1, 1)) : floored

op vdiv(a: vreg<T>, b: vreg<T>, mask: mask<grain(T)>) -> y: vreg<T>
  # Not correctly rounded, and it flushes subnormals.
  form T in [f16, f32]
    evidence tested "PTO-Gym vdiv"
    y = map2(div, T, a, b, mask)
  # Truncates. It is a library routine, and PTOAS has it only for signed lanes.
  form T in (vpto ? S16 + S32 : Int16 + Int32)
    unlisted if vpto
    evidence documented "PTOAS micro-ISA 7; the vendor's Div"
    y = map2(quotient, T, a, b, mask)

# The remainder that has the sign of the divisor. It is a library routine, and only CCE has it.
op vmod(a: vreg<T>, b: vreg<T>, mask: mask<grain(T)>) -> y: vreg<T>
  where T in Int16 + Int32
  unlisted if vpto
  evidence tested "pto-isa TRem"
  y = map2(modulus, T, a, b, mask)

# Not correctly rounded, and they flush subnormals.
op vexp | vln | vsqrt(a: vreg<T>, mask: mask<grain(T)>) -> y: vreg<T>
  where T in [f16, f32]
  evidence tested "PTO-Gym vexp, vln, vsqrt"
  form op = "vexp": y = map1(exp, T, a, mask)
  form op = "vln": y = map1(ln, T, a, mask)
  form op = "vsqrt": y = map1(sqrt, T, a, mask)

# The most negative integer maps to itself.
op vabs | vneg(a: vreg<T>, mask: mask<(op == "vabs" ? grain(T) : any_grain(T))>) -> y: vreg<T>
  where T in Ints + Floats
  unlisted if T in Unsigned || T == bf16
  evidence tested "PTO-Gym vabs, vneg"
  y = map1(op == "vabs" ? abs : neg, T, a, mask)

def distance(T, a, b) = abs(T, sub(T, a, b))

# `vsub`, then `vabs`. Only CCE has it.
op vabsdif(a: vreg<T>, b: vreg<T>, mask: mask<grain(T)>) -> y: vreg<T>
  where T in [f16, f32]
  unlisted if vpto
  evidence documented "the vendor's AbsSub and precision table"
  y = map2(distance, T, a, b, mask)

# The greater of a lane and zero.
op vrelu(a: vreg<T>, mask: mask<grain(T)>) -> y: vreg<T>
  where T in [i32, s32, f16, f32]
  evidence tested "PTO-Gym vrelu"
  y = map1(relu, T, a, mask)

# The lanes whose sign bit is set, times a slope.
op vlrelu(a: vreg<T>, slope: T, mask: mask<any_grain(T)>) -> y: vreg<T>
  where T in [f16, f32]
  evidence tested "PTO-Gym vlrelu-f32"
  y = map2(leaky_relu, T, a, splat(T, slope), mask)

# The same, with a slope for each lane.
op vprelu(a: vreg<T>, slope: vreg<T>, mask: mask<any_grain(T)>) -> y: vreg<T>
  where T in [f16, f32]
  evidence tested "PTO-Gym vprelu-f32"
  y = map2(leaky_relu, T, a, slope, mask)

# A right shift is arithmetic unless the type is unsigned.
op vshl | vshr(a: vreg<T>, count: vreg<C>, mask: mask<grain(T)>) -> y: vreg<T>
  where T in Ints
  where C in ints_like(T)
  # Older versions of PTOAS took a count of any signedness.
  unlisted if !(C in [s8, s16, s32])
  evidence tested "PTO-Gym vshl, vshr-i16-signed; pto-isa tshl"
  y = map2(op == "vshl" ? shl : shr, T, a, count, mask)

# The same, by one count.
op vshls | vshrs(a: vreg<T>, count: i16, mask: mask<any_grain(T)>) -> y: vreg<T>
  where T in Ints
  evidence tested "PTO-Gym vshls, vshrs; pto-isa tshls"
  y = map2(op == "vshls" ? shl : shr, T, a, splat(T, count), mask)

# Fused, so not the same as `vmul` then `vadd`. An inactive lane is zero, not the accumulator.
op vmula | vmadd(acc: vreg<T>, a: vreg<T>, b: vreg<T>, mask: mask<(op == "vmula" ? grain(T) : any_grain(T))>)
  -> y: vreg<T>
  where T in (op == "vmula" ? Int16 + Int32 + Floats : Floats)
  form op = "vmula"
    evidence documented "the vendor's MulAddDst; PTOAS micro-ISA 7"
    y = map3(fma, T, a, b, acc, mask)
  form op = "vmadd"
    evidence board "notes on pypto_pro"
    y = map3(fma, T, acc, a, b, mask)

# alpha * a + b, fused.
op vaxpy(a: vreg<T>, b: vreg<T>, alpha: T, mask: mask<grain(T)>) -> y: vreg<T>
  where T in [f16, f32]
  evidence documented "PTOAS micro-ISA 13; the CCE intrinsics header"
  y = map3(fma, T, a, splat(T, alpha), b, mask)

# exp(a - b) in f32. Of f16 lanes it takes one part; f32 ignores `part`.
op vexpdif(a: vreg<T>, b: vreg<T>, mask: mask<grain(T)>) -> y: vreg<f32>
  where T in [f16, f32]
  attr part in ["EVEN", "ODD"]
  evidence tested "PTO-Gym vexpdiff-f16-part, vexpdiff-f32"
  for i in 0..64
    let j = T == f32 ? i : 2*i + (part == "ODD")
    y[i] = active(mask, T, j) ? expdif(T, a[j], b[j]) : inactive_lane(f32)

fact expdif_steps board "vexpdif gives the bits of vsub in f32 and then vexp."
  "notes on pypto_pro; the vendor's precision table"

def in_f32(T, x) = T == f32 ? x : cast(T, f32, x, none, none)
def expdif(T, a, b) = given(expdif_steps, exp(f32, sub(f32, in_f32(T, a), in_f32(T, b))))

# Both halves of a 64-bit product.
op vmull(a: vreg<T>, b: vreg<T>, mask: mask<4>) -> (low: vreg<T>, high: vreg<T>)
  where T in Int32
  evidence tested "PTO-Gym vmull"
  for i in 0..64
    low[i] = mask[4*i] ? a[i] * b[i] : inactive_lane(T)
    high[i] = mask[4*i] ? (extend(T, a[i], 64) * extend(T, b[i], 64))[32..64] : inactive_lane(T)

# The 32 bits of a sum or difference, and its carry. A difference carries when it does not borrow.
# The `s` forms take a carry in.
op vaddc | vsubc(a: vreg<T>, b: vreg<T>, mask: mask<4>) -> (y: vreg<T>, carry: mask<4>)
  where T in Int32
  evidence tested "PTO-Gym vaddc-carry-boundary, vsubc-borrow-boundary"
  let sums = [with_carry(op == "vsubc", a[i], b[i], const(op == "vsubc", 1)) for i in 0..64]
  y = [mask[4*i] ? sums[i][0..32] : inactive_lane(T) for i in 0..64]
  carry = spread([mask[4*i] && sums[i][32] for i in 0..64], 4)
op vaddcs | vsubcs(a: vreg<T>, b: vreg<T>, carry_in: mask<4>, mask: mask<4>) -> (y: vreg<T>, carry: mask<4>)
  where T in Int32
  evidence tested "PTO-Gym vaddcs-carry-boundary, vsubcs-borrow-boundary"
  let sums = [with_carry(op == "vsubcs", a[i], b[i], carry_in[4*i]) for i in 0..64]
  y = [mask[4*i] ? sums[i][0..32] : inactive_lane(T) for i in 0..64]
  carry = spread([mask[4*i] && sums[i][32] for i in 0..64], 4)

# Sets the bit of each active lane that compares true. +0 equals -0, and a NaN makes only `ne` true.
op vcmp(a: vreg<T>, b: vreg<T>, mask: mask<grain(T)>) -> y: mask<grain(T)>
  where T in Ints + Floats
  attr cmp_mode in Comparisons
  evidence tested "PTO-Gym vcmp-f32-exceptional, vcmp-tail"
  y = spread([active(mask, T, i) && compare(T, cmp_mode, a[i], b[i]) for i in 0..lanes(T)], bytes(T))

# The same, against a scalar.
op vcmps(a: vreg<T>, b: scalars(T), mask: mask<grain(T)>) -> y: mask<grain(T)>
  where T in Ints + Floats
  attr cmp_mode in Comparisons
  evidence tested "PTO-Gym vcmps-f32-exceptional"
  y = spread([active(mask, T, i) && compare(T, cmp_mode, a[i], b) for i in 0..lanes(T)], bytes(T))

# The first operand in the active lanes, and the second elsewhere.
op vsel(a: vreg<T>, b: vreg<T>, mask: mask<grain(T)>) -> y: vreg<T>
  where !vpto || T in WholeTypes else "it does not take {T}; cast to an integer"
  unlisted if bytes(T) == 8
  evidence tested "PTO-Gym vsel"
  for i in 0..lanes(T): y[i] = active(mask, T, i) ? a[i] : b[i]
