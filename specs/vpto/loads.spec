dialect pto

# Where an access goes. With a post-update result it goes to `base` itself, and only that result moves.
def accessed(base, step, next) = next == none ? base + step : base

def load_aligned(at, length)
  aligned(at, length < 32 ? length : 32)
  return load(at, length)

fact unpack_zero_fill documented "UNPK_B8, UNPK_B32 and UNPK4 fill the rest of each lane with zeros."
  "the vendor's LoadAlign"

# Loads a register. It has no mask, so it reads its whole footprint even in a tail. The offset counts elements of the
# result, and the width in the dist decides the map whatever their type. The address must be aligned to the footprint,
# or to 32 bytes if that is less.
op vlds(base: ub<P>, offset: index) -> (y: vreg<T>, next?: ub<P>)
  attr dist: text default "NORM"
  let at = accessed(base, offset * bytes(T), next)
  next = base + offset * bytes(T)

  form dist = "NORM"
    evidence tested "PTO-Gym vlds"
    y = load_aligned(at, 256)

  # One element in every lane.
  form dist in ["BRC_B8", "BRC_B16", "BRC_B32"]
    where w = dist == "BRC_B8" ? 1 : dist == "BRC_B16" ? 2 : 4
    evidence tested "PTO-Gym vlds-brc-b8-f32, vlds-brc-b16, vlds-brc-b32"
    y = filled(256 / w, join(load_aligned(at, w)))

  # One 32-byte block in every block.
  form dist = "BRC_BLK"
    evidence tested "PTO-Gym vlds-brc-blk"
    let m = load_aligned(at, 32)
    y = [m[i % 32] for i in 0..256]

  # Each element twice.
  form dist = "US_B8"
    evidence documented "the vendor's LoadAlign"
    let m = load_aligned(at, 128)
    y = [m.b8[i / 2] for i in 0..256]
  form dist = "US_B16"
    evidence tested "PTO-Gym vlds-us-b16"
    let m = load_aligned(at, 128)
    y = [m.b16[i / 2] for i in 0..128]

  # The even elements.
  form dist = "DS_B8"
    evidence documented "the vendor's LoadAlign"
    y = every(2, 0, load_aligned(at, 512).b8)
  form dist = "DS_B16"
    evidence tested "PTO-Gym vlds-ds-b16"
    y = every(2, 0, load_aligned(at, 512).b16)

  # Each element, zero-extended to twice its width.
  form dist = "UNPK_B8"
    evidence tested "pto-isa TCvt"
    y = given(unpack_zero_fill, [zext(x, 16) for x in load_aligned(at, 128).b8])
  form dist = "UNPK_B16"
    evidence tested "PTO-Gym vlds-unpk-b16"
    y = [zext(x, 32) for x in load_aligned(at, 128).b16]
  form dist = "UNPK_B32"
    evidence tested "pto-isa TCvt"
    y = given(unpack_zero_fill, [zext(x, 64) for x in load_aligned(at, 128).b32])

  # Each byte, zero-extended to 32 bits.
  form dist = "UNPK4"
    evidence tested "pto-isa TDeQuant"
    y = given(unpack_zero_fill, [zext(x, 32) for x in load_aligned(at, 64).b8])

  # Element j in every lane of block j.
  form dist = "E2B_B16"
    evidence tested "pto-isa TQuant"
    let m = load_aligned(at, 16)
    y = [m.b16[i / 16] for i in 0..128]
  form dist = "E2B_B32"
    evidence tested "pto-isa TRowExpand"
    let m = load_aligned(at, 32)
    y = [m.b32[i / 8] for i in 0..64]

  form dist in ["SPLT4CHN", "SPLT2CHN_B8", "SPLT2CHN_B16"]
    unsupported "no public source gives the byte map of {dist}"

# Loads 512 bytes: the even elements into `low`, and the odd ones into `high`.
op vldsx2(base: ub<P>, offset: index) -> (low: vreg<T>, high: vreg<T>, next?: ub<P>)
  evidence tested "PTO-Gym vldsx2-layout-check; pto-isa TCvt"
  form dist = "DINTLV_B8": let width = 8
  form dist = "DINTLV_B16": let width = 16
  form dist = "DINTLV_B32": let width = 32
  form dist = "BDINTLV": unsupported "no public source gives the byte map of BDINTLV"
  let m = view(load_aligned(accessed(base, offset * bytes(T), next), 512), width)
  low = every(2, 0, m)
  high = every(2, 1, m)
  next = base + offset * bytes(T)

def block_is_active(mask, T, j) = any_of([mask[32*j + bytes(T) * i] for i in 0..32 / bytes(T)])

def load_block(at) = load_aligned(at, 32)

# Loads eight blocks at a stride. Both strides count blocks. A block with no active element is zero and cannot fault.
op vsldb(base: ub<P>, block_stride: i16, repeat_stride: i16, mask: mask<grain(T)>) -> (y: vreg<T>, next?: ub<P>)
  evidence tested "PTO-Gym vsldb"
  let step = zext(repeat_stride, 64) * 32
  let at = accessed(base, step, next)
  y = flatten([block_is_active(mask, T, j) ? load_block(at + zext(block_stride, 64) * (32*j)) : 0 for j in 0..8])
  next = base + step
