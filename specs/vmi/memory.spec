# Offsets and row strides count elements. A logical access needs only the alignment of its element.
dialect pto.vmi

let VmiIndices = [i16, u16, i32, u32]

def vmi_read(at, T, count)
  aligned(at, bytes(T))
  return view(load(at, count * bytes(T)), bits(T))

def vmi_write(at, T, values)
  aligned(at, bytes(T))
  store(at, values)

def vmi_enabled(mask, i, x) = mask == none ? x : when(mask[i], x)

# One element, read only where `active` holds.
def vmi_read_lane(at, T, active, otherwise)
  let x = otherwise
  if active: x = vmi_read(at, T, 1)[0]
  return x

def vmi_read_rows(at, T, stride, rows, length) =
  flatten([[x for x in vmi_read(at + stride * (g * bytes(T)), T, length)] for g in 0..rows])

def vmi_repeat(values, N) = [values[i / (N / len(values))] for i in 0..N]

# 32-bit integers may go to a byte buffer, which keeps their low bytes.
def vmi_write_rows(at, P, stride, rows, value)
  let length = len(value) / rows
  for g in 0..rows
    vmi_write(at + stride * (g * bytes(P)), P, [zext(value[g * length + i], bits(P)) for i in 0..length])

def vmi_stores_as(T, P) = P == T || (T in Int32 && P in Int8)

# The lanes of 32-byte block j, and where that block lies.
def vmi_block(T, N, j) = j * 32 / bytes(T)..((j + 1) * 32 < N * bytes(T) ? (j + 1) * 32 / bytes(T) : N)
def vmi_blocks(T, N) = 0..(N * bytes(T) + 31) / 32
def vmi_block_at(at, block_stride, repeat_stride, j) =
  at + (zext(block_stride, 64) * j + (repeat_stride == none ? 0 : zext(repeat_stride, 64))) * 32

def vmi_write_blocks(at, T, block_stride, repeat_stride, value, mask)
  for j in vmi_blocks(T, len(value))
    let lanes_of_block = [vmi_enabled(mask, i, value[i]) for i in vmi_block(T, len(value), j)]
    store(vmi_block_at(at, block_stride, repeat_stride, j), lanes_of_block)

# Loads a logical vector.
op vload(base: ub<T>, offset: index) -> y: vec<N, T>
  attr pmode in ["zero", "merge"] default "zero"
  attr dist_mode in ["continuous", "brc"] default "continuous"
  let at = base + offset * bytes(T)

  # Consecutive elements.
  form dist_mode = "continuous"
    evidence tested "PTOAS vmi_new/quant-f32-to-f8-full"
    y = vmi_read(at, T, N)

  # One element, in every lane.
  form dist_mode = "brc"
    evidence documented "PTOAS vmi-isa/01"
    y = vmi_read(at, T, 1)[0]

# Loads `group` rows that lie `stride` apart.
op vload(base: ub<T>, offset: index, stride: index) -> y: vec<N, T>
  attr pmode in ["zero", "merge"] default "zero"
  attr dist_mode in ["brc"] default none
  attr group: int
  where group > 0 && N % group == 0 else "{group} groups do not divide {N} lanes"
  let at = base + offset * bytes(T)

  # One element of each row, repeated across its group.
  form dist_mode = "brc"
    evidence documented "PTOAS VMILowerUnifiedToLegacy.cpp"
    y = vmi_repeat(vmi_read_rows(at, T, stride, group, 1), N)

  # Each row fills its group.
  form
    evidence tested "PTOAS vmi_new/group-load-s16-stride-store"
    y = vmi_read_rows(at, T, stride, group, N / group)

# Loads 32-byte blocks: block j lies `repeat_stride + j * block_stride` blocks on.
op vload(base: ub<T>, offset: index, block_stride: i16, repeat_stride?: i16) -> y: vec<N, T>
  attr pmode in ["zero", "merge"] default "zero"
  evidence documented "PTOAS vmi-isa/01"
  for j in vmi_blocks(T, N)
    let block = vmi_block(T, N, j)
    let data = vmi_read(vmi_block_at(base + offset * bytes(T), block_stride, repeat_stride, j), T, len(block))
    for i in block: y[i] = data[i - block[0]]

# Loads the even and the odd elements of twice as many.
op vload | deinterleave_load(base: ub<T>, offset: index) -> (even: vec<N, T>, odd: vec<N, T>)
  attr pmode in (op == "vload" ? ["zero", "merge"] : []) default none
  attr dist_mode in (op == "vload" ? ["dintlv"] : [])
  evidence documented "PTOAS VMIOps.td"
  let data = vmi_read(base + offset * bytes(T), T, 2 * N)
  even = every(2, 0, data)
  odd = every(2, 1, data)

# The widening load.
op vload(base: ub<P>, offset: index) -> y: vec<N, T>
  attr pmode in ["zero", "merge"] default "zero"
  attr dist_mode in ["unpack"]
  evidence open "PTOAS vmi-isa/01"
  unsupported "VMI does not say whether an unpack load converts or pads its elements, and PTOAS does not lower it"

# Stores the active lanes to consecutive elements.
op vstore(value: vec<N, T>, base: ub<T>, offset: index, mask?: pred<N>)
  attr pmode in VmiModes default "zero"
  attr dist_mode in ["continuous"] default "continuous"
  evidence tested "PTOAS vmi_new/mask-select-store"
  vmi_write(base + offset * bytes(T), T, [vmi_enabled(mask, i, value[i]) for i in 0..N])

# Stores each group to its row. Rows lie `stride` apart.
op vstore(value: vec<N, T>, base: ub<P>, offset: index, stride: index)
  attr pmode in VmiModes default "zero"
  attr group: int
  where group > 0 && N % group == 0 else "{group} groups do not divide {N} lanes"
  where vmi_stores_as(T, P) else "{T} cannot be stored through a pointer to {P}"
  evidence tested "PTOAS vmi_new/group-reduce-i32-addi-store"
  vmi_write_rows(base + offset * bytes(P), P, stride, group, value)

# Stores the active lanes of 32-byte blocks: block j goes `repeat_stride + j * block_stride` blocks on.
op vstore | vsstb | stride_store(value: vec<N, T>, base: ub<T>, offset: index, block_stride: i16,
                                 repeat_stride?: i16, mask?: pred<N>)
  attr pmode in VmiModes default "zero"
  evidence documented "PTOAS vmi-isa/01"
  vmi_write_blocks(base + offset * bytes(T), T, block_stride, repeat_stride, value, mask)

# Stores two vectors, interleaved. PTOAS calls the mode `dintlv` up to 0.60, and `intlv` after that.
op vstore | interleave_store(even: vec<N, T>, odd: vec<N, T>, base: ub<T>, offset: index)
  attr pmode in VmiModes default "zero"
  attr dist_mode in (op == "vstore" ? ["dintlv", "intlv"] : [])
  evidence documented "PTOAS VMIOps.td"
  vmi_write(base + offset * bytes(T), T, interleave(even, odd))

# An interleaving store under a mask.
op vstore(even: vec<N, T>, odd: vec<N, T>, base: ub<T>, offset: index, mask: pred<N>)
  attr pmode in VmiModes default "zero"
  attr dist_mode in ["dintlv", "intlv"]
  evidence open "PTOAS VMIOps.td"
  for i in 0..N
    if !mask[i]: refuse("VMI does not say what an interleaving store does with inactive lanes, and PTOAS drops the mask")
  vmi_write(base + offset * bytes(T), T, interleave(even, odd))

# Loads the element at each active lane's index.
op vgather(base: ub<T>, indices: vec<N, I>, mask: pred<N>) -> y: vec<N, T>
  attr pmode in VmiModes default "zero"
  where I in VmiIndices
  evidence tested "PTOAS vmi_new/kernels/dynamic-quant-perchannel-f16-8x128"
  for i in 0..N: y[i] = vmi_read_lane(base + zext(indices[i], 64) * bytes(T), T, mask[i], const(0, bits(T)))

# The same from bytes, which are zero-extended to 16 bits.
op vgather(base: ub<P>, indices: vec<N, I>, mask: pred<N>) -> y: vec<N, T>
  attr pmode in VmiModes default "zero"
  where P in Int8
  where T in Int16
  where I in VmiIndices
  evidence documented "PTOAS pull request 1315"
  for i in 0..N: y[i] = zext(vmi_read_lane(base + zext(indices[i], 64), P, mask[i], const(0, 8)), 16)

# Loads the element at each active lane's byte offset.
op vgatherb(base: ub<T>, offsets: vec<M, I>, mask: pred<N>) -> y: vec<N, T>
  attr pmode in VmiModes default "zero"
  where I in VmiIndices
  where M == N else "VMI does not say which lanes an offset serves when their counts differ"
  evidence documented "PTOAS vmi-isa/07"
  for i in 0..N: y[i] = vmi_read_lane(base + zext(offsets[i], 64), T, mask[i], const(0, bits(T)))

# Stores each active lane at its index. Which of two lanes with one index wins is open.
op vscatter | scatter(value: vec<N, T>, base: ub<T>, indices: vec<N, I>, mask: pred<N>)
  attr pmode in VmiModes default "zero"
  where I in VmiIndices
  evidence documented "PTOAS vmi-isa/07"
  scatter(T, base, indices, value, mask)
