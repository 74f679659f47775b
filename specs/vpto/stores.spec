dialect pto

fact interleaved_store_mask board "An interleaving store ignores its mask, and writes all 512 bytes."
  "pypto-gym, on mask write semantics; PTOAS micro-ISA 3; the vendor's StoreAlign"
fact one_point_mask documented "A 1PT store ignores its mask."
  "PTOAS micro-ISA 3; the vendor's StoreAlign"
fact partly_active_block open "Whether vsstb writes the inactive elements of a partly active block."
  "PTOAS micro-ISA 3 gates blocks; the vendor speaks of elements"
fact overlapping_blocks open "Which block vsstb leaves where several overlap."
  "no source says"

# A packed store wants the mask of its wide lanes, unless PTOAS does not check the type.
def packed_grain(T, w) = T in WholeTypes ? [w] : [w, 1, 2, 4]
def packs(T, widths) = bytes(T) in widths || !(T in WholeTypes)

# Stores a register. Memory under an inactive lane keeps its bytes, so a packed store leaves a hole there. The offset
# counts elements of the pointer.
op vsts(x: vreg<T>, base: ub<P>, offset: index, mask: mask<g>) -> next?: ub<P>
  attr dist: text default bytes(T) <= 4 ? "NORM_B" + text(bits(T)) : none
  let at = accessed(base, offset * bytes(P), next)
  next = base + offset * bytes(P)

  form dist in ["NORM_B8", "NORM_B16", "NORM_B32"]
    where w = dist == "NORM_B8" ? 1 : dist == "NORM_B16" ? 2 : 4
    where g = T in Ints || T in Floats ? grain(T) : [w, 1, 2, 4]
    evidence tested "PTO-Gym vsts, vadd-tail"
    aligned(at, 32)
    store(at, [when(mask[w*i], view(x, 8*w)[i]) for i in 0..256 / w])

  # The first element alone.
  form dist in ["1PT_B8", "1PT_B16", "1PT_B32"]
    where w = dist == "1PT_B8" ? 1 : dist == "1PT_B16" ? 2 : 4
    where g = grain(T)
    evidence tested "PTO-Gym vsts-1pt-b16"
    rely one_point_mask
    aligned(at, w)
    store(at, x.b8[0..w])

  # The low byte of each 16-bit lane.
  form dist = "PK_B16"
    where !vpto || packs(T, [1, 2]) else "PK_B16 takes 8-bit or 16-bit elements, not {T}"
    where g = packed_grain(T, 2)
    evidence tested "PTO-Gym vsts-pk-b16"
    aligned(at, 32)
    store(at, [when(mask[2*i], x.b8[2*i]) for i in 0..128])

  # The low half of each 32-bit lane.
  form dist = "PK_B32"
    where !vpto || packs(T, [2, 4, 8]) else "PK_B32 does not take {T}"
    where g = packed_grain(T, 4)
    evidence tested "pto-isa TCvt; pypto-gym saw the holes on a board"
    aligned(at, 32)
    store(at, [when(mask[4*i], x.b16[2*i]) for i in 0..64])

  # The low half of each 64-bit lane.
  form dist = "PK_B64"
    where !vpto || packs(T, [4, 8]) else "PK_B64 takes 32-bit or 64-bit elements, not {T}"
    where g = packed_grain(T, 4)
    evidence tested "PTO-Gym vsts-pk-b64-f32"
    aligned(at, 32)
    store(at, [when(mask[8*i], x.b32[2*i]) for i in 0..32])

  # The low byte of each 32-bit lane.
  form dist = "PK4_B32"
    where !vpto || packs(T, [1, 4, 8]) else "PK4_B32 does not take {T}"
    where g = packed_grain(T, 4)
    evidence tested "PTOAS vsts-packed-dist-mask-granularity"
    aligned(at, 32)
    store(at, [when(mask[4*i], x.b8[4*i]) for i in 0..64])

  form dist in ["MRG4CHN_B8", "MRG2CHN_B8", "MRG2CHN_B16"]
    unsupported "the A5 lacks {dist}"

# Stores 512 bytes: `low` to the even elements, and `high` to the odd ones. It is not safe in a tail. The offset counts
# elements of the registers in VPTO, and of the pointer in CCE.
op vstsx2(low: vreg<T>, high: vreg<T>, base: ub<P>, offset: index, mask: mask<grain(T)>)
  evidence tested "PTO-Gym vstsx2-layout-check"
  form dist = "INTLV_B8": let width = 8
  form dist = "INTLV_B16": let width = 16
  form dist = "INTLV_B32": let width = 32
  rely interleaved_store_mask
  let at = base + offset * bytes(vpto ? T : P)
  aligned(at, 32)
  store(at, interleave(view(low, width), view(high, width)))

# Stores eight blocks at a stride. Both strides count blocks.
op vsstb(x: vreg<T>, base: ub<P>, block_stride: i16, repeat_stride: i16, mask: mask<grain(T)>) -> next?: ub<P>
  evidence tested "PTO-Gym vsstb"
  let step = zext(repeat_stride, 64) * 32
  let n = 32 / bytes(T)
  let whole_blocks = choose(partly_active_block, const(0, 1), const(1, 1))
  let written = const(0, 1)
  let left = x[0..n]
  for j in 0..8
    let at = accessed(base, step, next) + zext(block_stride, 64) * (32*j)
    let live = block_is_active(mask, T, j)
    let overlaps = written && block_stride == 0
    let block = [overlaps ? unknown(overlapping_blocks, x[n*j + i], left[i]) : x[n*j + i] for i in 0..n]
    left = [live ? block[i] : left[i] for i in 0..n]
    if live
      aligned(at, 32)
      store(at, [when(active(mask, T, n*j + i) || whole_blocks, block[i]) for i in 0..n])
    written = written || live
  next = base + step
