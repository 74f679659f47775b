dialect pto

fact rounding_modes documented "A rounds ties away from zero, F down, C up, Z to zero, and O to odd."
  "the vendor's RoundMode"
fact unsaturated_overflow documented "With no saturation, a float overflows to infinity and an integer keeps its low bits."
  "the vendor's Cast"
fact converted_subnormals assumed "Conversions read and produce f16, bf16 and f32 subnormals exactly."
  "the tolerances of the upstream tests hide it"
fact widening_mask documented "A widening conversion obeys the mask bit of its source element."
  "the vendor's RegLayout"
fact unlisted_conversion assumed "A vcvt form that only PTOAS lists rounds as its attributes say."
  "the PTOAS verifier takes it; the vendor's Cast does not list it"
fact wide_source_mask open "Which mask bit governs a 64-bit source element: 8i or 8i + 4."
  "no source says"
fact scaled_ties open "Whether vmulscvt rounds a tie away from zero or to even."
  "the vendor's MulsCast says away, and its C API says to even"

let S8 = [i8, s8]
let S16 = [i16, s16]
let S32 = [i32, s32]
let S64 = [i64, s64]

let Common = ["R", "A", "F", "C", "Z"]
let AnyMode = Common + ["O", "H"]
let Sat = ["SAT", "NOSAT"]

# Each row has sources, results, the values of `rnd` that PTOAS takes, those that the vendor lists, and those of `sat`.
# `none` stands for a form with no `rnd`.
let Conversions = [
  [[f32],                   [e4m3, e5m2],             ["R", "A", "H", "Z"], ["R"],          Sat],
  [[f32, f16],              [hif8],                   ["A", "H"],           ["A", "H"],     Sat],
  [[f32],                   [f16],                    AnyMode,              Common + ["O"], Sat],
  [[f32],                   [bf16] + S16 + S32 + S64, AnyMode,              Common,         Sat],
  [[f16, bf16],             [e4m3, e5m2],             Common,               [],             Sat],
  [[f16],                   Int8 + S16,               AnyMode,              Common,         Sat],
  # PTOAS takes this one since its pull request 1352, which came after 0.60.
  [[f16],                   [bf16],                   Common,               Common,         []],
  [[f16],                   S32,                      AnyMode,              Common,         []],
  [[bf16],                  [f16] + S32,              AnyMode,              Common,         Sat],
  [[bf16],                  Fp4,                      Common,               Common,         []],
  [[f16, bf16] + S16 + Fp8, [f32],                    [],                   [none],         []],
  [Fp4,                     [bf16],                   [],                   [none],         []],
  [S16,                     [f16],                    AnyMode,              Common,         []],
  [S32 + S64,               [f32],                    AnyMode,              Common,         []],
  [[u8],                    [f16, u16, u32],          [],                   [none],         []],
  [S8,                      [f16] + S16 + S32,        [],                   [none],         []],
  [Int16,                   [u32],                    [],                   [none],         []],
  [S16,                     S32,                      [],                   [none],         []],
  [S32,                     S64,                      [],                   [none],         []],
  [Int16,                   [u8],                     [],                   [none],         Sat],
  [Int32,                   [u8] + Int16,             [],                   [none],         Sat],
  [S64,                     S32,                      [],                   [none],         Sat],
]

# CCE has this one too.
let VendorConversions = [
  [[hif8], [f16], [], [none], []],
]

def parts(k) = k == 1 ? [] : k == 2 ? ["EVEN", "ODD"] : ["P0", "P1", "P2", "P3"]

def source_is_active(mask, S, i) =
  bytes(S) < 8 ? active(mask, S, i) : choose(wide_source_mask, mask[8*i], mask[8*i + 4])

# Converts each active element. Between types of different widths, the wide side has one element for every k of the
# narrow side, and `part` says which of those k. Parts interleave: they are not halves or quarters of the register.
op vcvt(x: vreg<S>, mask: mask<natural_grain(S)>) -> y: vreg<D>
  where sources, results, modes, listed_modes, sats in (vpto ? Conversions : Conversions + VendorConversions)
  where S in sources else "no conversion starts from {S}"
  where D in results else "{S} converts to {allowed}, not to {D}"
  where k = S in Fp4 || D in Fp4 ? 4 : bytes(S) > bytes(D) ? bytes(S) / bytes(D) : bytes(D) / bytes(S)
  attr rnd in modes
  attr sat in sats
  attr part in parts(k)
  unlisted if !(rnd in listed_modes)

  if !(rnd in listed_modes): rely unlisted_conversion
  if !(rnd in ["R", none]): rely rounding_modes
  if S in Floats || (S in Fp8 + Fp4 && D != f32): rely converted_subnormals
  let q = k == 1 ? 0 : position(parts(k), part)
  let saturating = saturates(S, D, sat)
  if S in Floats && sat != none && !saturating: rely unsaturated_overflow

  # Two lanes make byte 4j + q, the first in its low nibble. Both obey one mask bit.
  form D in Fp4
    evidence tested "PTOAS vcvt-low-precision-special"
    y = unwritten_parts
    for j in 0..64
      y[4*j + q] = mask[4*j] ? join([convert_lane(S, D, x[2*j + h], rnd, saturating) for h in 0..2]) : inactive_lane(D)

  # Byte 4j + q makes two lanes.
  form S in Fp4
    evidence tested "PTOAS vcvt-low-precision-special"
    for i in 0..128
      let byte = 4 * (i / 2) + q
      y[i] = mask[byte] ? convert_lane(S, D, view(x, 4)[2*byte + i % 2], rnd, saturating)
        : given(widening_mask, inactive_lane(D))

  # Narrowing, or no change of width: each result lands in part q of its source lane.
  form bytes(S) >= bytes(D)
    evidence tested "PTOAS vcvt-low-precision-special; PTO-Gym vcvt-u32-to-u8-part-p0123"
    y = unwritten_parts
    for i in 0..lanes(S)
      y[k*i + q] = source_is_active(mask, S, i) ? convert_lane(S, D, x[i], rnd, saturating) : inactive_lane(D)

  # Widening reads part q.
  form
    evidence tested "PTO-Gym vcvt-f16-to-f32-part-odd"
    for i in 0..lanes(D)
      y[i] = active(mask, S, k*i + q) ? convert_lane(S, D, x[k*i + q], rnd, saturating)
        : given(widening_mask, inactive_lane(D))

# What a narrowing vcvt leaves in the parts that it does not write. Merging parts with vor rests on it: with
# `unspecified` here, no such merge proves.
let unwritten_parts = 0

# Rounds to a whole number of the same type.
op vtrc(x: vreg<T>, mask: mask<grain(T)>) -> y: vreg<T>
  where T in Floats
  attr round_mode in Common
  evidence tested "PTO-Gym vtrc-f32-rounding"
  for i in 0..lanes(T)
    y[i] = active(mask, T, i) ? perhaps_passed(T, round_integral(T, x[i], round_mode)) : inactive_lane(T)

# Multiplies f32 lanes in f32, and then narrows them to f16. It saturates as f16 arithmetic does.
op vmulscvt(x: vreg<f32>, scale: f32, mask: mask<4>) -> y: vreg<f16>
  attr rnd in ["A", "ROUND_A"]
  attr part in ["EVEN", "ODD", "PART_EVEN", "PART_ODD"]
  evidence documented "the vendor's precision table; PTOAS micro-ISA 13"
  let q = part in ["ODD", "PART_ODD"]
  y = unwritten_parts
  for i in 0..64
    let product = mul(f32, x[i], scale)
    let narrowed = choose(scaled_ties, cast(f32, f16, product, "A", none), cast(f32, f16, product, "R", none))
    y[2*i + q] = mask[4*i] ? passed(f16, narrowed) : inactive_lane(f16)

# Changes the type and no bit.
op vbitcast(x: vreg<S>) -> y: vreg<D>
  evidence tested "PTOAS tquant-int8-sym-8x128"
  y = x
