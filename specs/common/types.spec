# Sets of element types, and the mask granularity that goes with each type.

let Int8 = [i8, s8, u8]
let Int16 = [i16, s16, u16]
let Int32 = [i32, s32, u32]
let Int64 = [i64, s64, u64]

# What the vector unit computes on. Signless integers count as signed.
let Signed = [i8, s8, i16, s16, i32, s32]
let Unsigned = [u8, u16, u32]
let Ints = Int8 + Int16 + Int32
let Floats = [f16, bf16, f32]

# Those that are neither 8-bit floats nor packed pairs.
let WholeTypes = Ints + Int64 + Floats + [f64]

let Fp8 = [e4m3, e5m2, hif8]
let Fp4 = [e1m2x2, e2m1x2]

# The integer types as wide as T.
def ints_like(T) = bytes(T) == 1 ? Int8 : bytes(T) == 2 ? Int16 : bytes(T) == 4 ? Int32 : Int64

# The scalar types that may stand for an element of type T.
def scalars(T) = T in ints_like(T) ? [ints_like(T)[0], T] : [T]

# The integer type twice as wide as T, and as signed.
def doubled(T) = (bytes(T) == 1 ? Int16 : bytes(T) == 2 ? Int32 : Int64)[position(ints_like(T), T)]

# Mask granularities, in bytes. The first of a list is the one that suits the op.
def natural_grain(T) = bytes(T) > 4 ? 4 : bytes(T)
def any_grain(T) = [natural_grain(T), 1, 2, 4]
# PTOAS checks a mask against the element width, but not for 8-bit floats, packed pairs or 64-bit elements.
def grain(T) = T in Ints || T in Floats ? [bytes(T)] : any_grain(T)
