# VMI's values are logical: lane i is element i, whatever layout a type names.
dialect pto.vmi

let VmiUnsigned = [u8, u16, u32, i8, i16, i32]
let VmiSigned = [s8, s16, s32]
let VmiNumbers = Ints + Floats

# "merge" keeps a destination's old lanes. An SSA result has none, and PTOAS does not lower it.
let VmiModes = ["zero"]

# In VMI a signless integer is unsigned. In VPTO it is signed.
def vmi_unsigned(T) = [u8, u16, u32][position([8, 16, 32], bits(T))]
def vmi_signed(T) = VmiSigned[position([8, 16, 32], bits(T))]
def vmi_type(T) = T in VmiUnsigned ? vmi_unsigned(T) : T

# A lane's value under a governing mask, which may be absent.
def vmi_masked(mask, i, x) = mask == none ? x : (mask[i] ? x : 0)
