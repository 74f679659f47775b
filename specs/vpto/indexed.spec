dialect pto

fact scatter_conflict open "Which value a scatter leaves where two active lanes have one index."
  "PTOAS micro-ISA 3 leaves it to the implementation"
fact gathered_high_half open "What vgather2_bc leaves in the high half of a lane that holds 16 bits."
  "the vendor's libraries read only the low half"

# The vendor's Gather, GatherB and Scatter demand it.
def check_table(base)
  aligned(base, 32)

def load_element(P, base, index)
  let at = base + zext(index, 64) * bytes(P)
  aligned(at, bytes(P))
  return join(load(at, bytes(P)))

# Loads one element for each active lane, at an unsigned index from a 32-byte aligned base. Bytes are zero-extended to
# 16 bits.
op vgather2(base: ub<P>, indices: vreg<I>, mask: mask<bytes(T)>) -> y: vreg<T>
  where P in Ints + Floats
  where T in (bytes(P) == 1 ? Int16 : is_integer(P) ? ints_like(P) : [P])
  where I in ints_like(T)
  unlisted if I in [s16, s32]
  evidence tested "PTO-Gym vgather2; PTOAS vgather2"
  check_table(base)
  for i in 0..lanes(T): y[i] = active(mask, T, i) ? zext(load_element(P, base, indices[i]), bits(T)) : 0

# As `vgather2`, with 32-bit indices and lanes.
op vgather2_bc(base: ub<P>, indices: vreg<Int32>, mask: mask<4>) -> y: vreg<T>
  where T in Int32 + [f32] + Int16 + [f16, bf16]
  where bytes(P) == bytes(T) else "the source must have elements as wide as {T}, not {P}"
  check_table(base)
  form bytes(T) == 4
    evidence tested "PTO-Gym vgather2_bc-sparse-mask"
    for i in 0..64: y[i] = mask[4*i] ? load_element(P, base, indices[i]) : 0
  # Each 16-bit element goes to the low half of its lane.
  form
    evidence tested "pto-isa TGather"
    for i in 0..64
      y[2*i] = mask[4*i] ? load_element(P, base, indices[i]) : 0
      y[2*i + 1] = mask[4*i] ? unknown(gathered_high_half, const(0, 16), y[2*i], indices[i]) : 0

# Loads block j from the byte offset in lane j, if that lane is active.
op vgatherb(base: ub<P>, offsets: vreg<Int32>, mask: mask<4>) -> y: vreg<T>
  evidence tested "PTO-Gym vgatherb-block-boundary"
  check_table(base)
  y = flatten([mask[4*j] ? load_block(base + zext(offsets[j], 64)) : 0 for j in 0..8])

# Stores `values[i]` at element `indices[i]` wherever `enabled[i]` holds.
def scatter(T, base, indices, values, enabled)
  let left = [value for value in values]
  for i in 0..len(indices)
    let rival = values[i]
    for j in 0..i: rival = enabled[j] && indices[j] == indices[i] ? left[j] : rival
    left[i] = rival == values[i] ? values[i] : unknown(scatter_conflict, values[i], rival)
    if enabled[i]: store_element(T, base + zext(indices[i], 64) * bytes(T), left[i])

# Stores each active lane at an unsigned index. Of bytes, it stores the even ones, under 16-bit indices.
op vscatter(x: vreg<T>, base: ub<T>, indices: vreg<I>, mask: mask<bytes(I)>)
  where bytes(T) <= 4 else "it takes elements of 8, 16 or 32 bits, not {T}"
  where I in (bytes(T) == 4 ? Int32 : Int16)
  evidence tested "PTO-Gym vscatter"
  check_table(base)
  let values = every(bytes(I) / bytes(T), 0, x)
  scatter(T, base, indices, values, [active(mask, I, i) for i in 0..lanes(I)])
