# Conversions of 4-bit signed integers. A register of them is held as bytes: byte 4j + q pairs with lanes 2j and 2j + 1
# of the wider register, the first in its low nibble. Only CCE has these ops.

dialect pto

def nibble(S, x, rnd, saturating)
  let whole = convert(S, s32, x, rnd, "NOSAT")
  let clamped = slt(whole, -8) ? -8 : slt(7, whole) ? 7 : whole
  let infinite = S == f16 ? x[0..15] == 0x7c00 : false
  return (saturating || infinite ? clamped : whole)[0..4]

# Narrows to int4. Both lanes of a pair obey one mask bit.
op vcvt_f162s4 | vcvt_s162s4(x: vreg<S>, mask: mask<2>) -> y: vreg<u8>
  where S in (op == "vcvt_f162s4" ? [f16] : S16)
  attr rnd in (S == f16 ? Common : [])
  attr sat in Sat
  attr part in parts(4)
  unlisted if vpto
  evidence documented "the vendor's Cast and boundary table"
  let q = position(parts(4), part)
  let saturating = saturates(S, s8, sat)
  y = unwritten_parts
  for j in 0..64
    y[4*j + q] = mask[4*j] ? join([nibble(S, x[2*j + h], rnd, saturating) for h in 0..2]) : inactive_lane(u8)

# Widens from int4, exactly.
op vcvt_s42f16 | vcvt_s42bf16 | vcvt_s42s16(x: vreg<u8>, mask: mask<1>) -> y: vreg<D>
  where D in (op == "vcvt_s42f16" ? [f16] : op == "vcvt_s42bf16" ? [bf16] : S16)
  attr part in parts(4)
  unlisted if vpto
  evidence documented "the vendor's Cast and boundary table"
  for i in 0..128
    let byte = 4 * (i / 2) + position(parts(4), part)
    let whole = sext(view(x, 4)[2*byte + i % 2], 8)
    y[i] = mask[byte] ? convert(s8, D, whole, none, "NOSAT") : given(widening_mask, inactive_lane(D))
