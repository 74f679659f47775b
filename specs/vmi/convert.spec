dialect pto.vmi

def vmi_pairs(Sources, Results) = flatten([[[S, D] for D in Results] for S in Sources])

let VmiFloatWidenings = vmi_pairs(Fp8, Floats) + [[f16, f32], [bf16, f32]]
let VmiFloatNarrowings = vmi_pairs(Floats, Fp8) + [[f32, f16], [f32, bf16], [bf16, f16]]
let VmiToSigned = [[f32, s32], [f32, s16], [f16, s32], [f16, s16], [f16, s8], [bf16, s32]]

def vmi_convert(S, D, x, rnd, sat) = [cast(vmi_type(S), vmi_type(D), x[i], rnd, sat) for i in 0..len(x)]

# Both numbers of each packed pair.
def vmi_convert_pairs(S, D, x, rnd) = [
  join([cast(S, D, view(x, bits(x[0]) / 2)[2 * i + half], rnd, none) for half in 0..2]) for i in 0..len(x)]

# Converts each lane. The older spellings each name one kind of conversion.
op vcvt | extf | truncf | fptosi | fptoui | sitofp | extsi | extui | trunci(x: vec<N, S>) -> y: vec<N, D>
  attr pmode in VmiModes default "zero"

  # Widens a float.
  form op in ["vcvt", "extf"] && [S, D] in VmiFloatWidenings else "it has no conversion from {S} to {D}"
    evidence tested "PTOAS vmi_new/dequant-f16-to-f32-tail"
    y = vmi_convert(S, D, x, none, none)

  # Narrows a float. PTOAS takes no F, C or O from f32; they come from AscendNPU IR's casts.
  form op in ["vcvt", "truncf"] && [S, D] in VmiFloatNarrowings
    attr rounding in AnyMode default (D == hif8 ? "A" : "R")
    attr saturate in Sat
    evidence tested "PTOAS vmi_new/quant-f32-to-f8-full"
    y = vmi_convert(S, D, x, rounding, saturate)

  # No f16 overflows a bf16.
  form op in ["vcvt", "truncf"] && S == f16 && D == bf16
    attr rounding in Common default "R"
    evidence documented "PTOAS pull request 1352"
    y = vmi_convert(S, D, x, rounding, none)

  # Widens pairs of fp4.
  form op in ["vcvt", "extf"] && S in Fp4 && D == bf16x2
    evidence tested "PTOAS vmi_new/dequant-f4x2-to-bf16x2-contiguous"
    y = vmi_convert_pairs(S, bf16, x, none)

  # Narrows pairs to fp4, which always clamps.
  form op in ["vcvt", "truncf"] && S == bf16x2 && D in Fp4
    attr rounding in Common default "R"
    evidence tested "PTOAS vmi_new/quant-bf16x2-to-f4x2-rounding"
    y = vmi_convert_pairs(bf16, D, x, rounding)

  # Rounds a float to an integer, by default to nearest even.
  form (op in ["vcvt", "fptosi"] && [S, D] in VmiToSigned) || (op in ["vcvt", "fptoui"] && S == f16 && D in [u8, i8])
    attr rounding in Common default "R"
    attr saturate in (S == f16 && D == s32 ? [] : Sat)
    evidence tested "PTOAS vmi_new/fptosi-f32-to-s16-sat"
    y = vmi_convert(S, D, x, rounding, saturate)

  # Rounds a signed integer to a float. Only AscendNPU IR's casts give a `rounding`.
  form op in ["vcvt", "sitofp"] && [S, D] in [[s32, f32], [s16, f32], [s16, f16], [s8, f16]]
    attr rounding in Common default "R"
    evidence documented "PTOAS vmi-isa/06"
    y = vmi_convert(S, D, x, rounding, none)

  # Widens an integer. The source says whether it is signed.
  form op in ["vcvt", S in VmiSigned ? "extsi" : "extui"] && S in Ints && D in Ints && bits(D) > bits(S)
    evidence tested "PTOAS vmi_new/integer-cast-layout-runtime"
    y = vmi_convert(S, S in VmiSigned ? vmi_signed(D) : vmi_unsigned(D), x, none, none)

  # Narrows an integer.
  form op in ["vcvt", "trunci"] && S in Ints && D in Ints && bits(D) < bits(S)
    attr saturate in Sat
    evidence tested "PTOAS vmi_new/trunci-s32-to-s8-nosat-basic"
    y = vmi_convert(S, D, x, none, saturate)

  # Widens an integer to 64 bits.
  form op in ["vcvt", S in VmiSigned ? "extsi" : "extui"] && S in Ints && D in Int64
    evidence documented "PTOAS VMI.cpp"
    y = [extend(vmi_type(S), x[i], 64) for i in 0..N]

  # Narrows an integer from 64 bits.
  form op in ["vcvt", "trunci"] && S in Int64 && D in Ints
    attr saturate in Sat
    evidence documented "PTOAS VMI.cpp"
    y = vmi_convert(S == i64 ? u64 : S, D, x, none, saturate)

# The same bytes as lanes of another type.
op vinterpret_cast | bitcast(x: vec<M, S>) -> y: vec<N, D>
  where M * bits(S) == N * bits(D) else "{M} lanes of {S} and {N} of {D} differ in size"
  evidence tested "PTOAS vmi_new/quant-bf16x2-to-f4x2-contiguous"
  y = view(x, bits(D))

# The same vector in another layout.
op ensure_layout(x: vec<N, T>) -> y: vec<N, T>
  evidence documented "PTOAS VMIOps.td"
  y = x
