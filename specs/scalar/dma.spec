# Transfers between GM and UB. Lengths and strides are in bytes, and a stride runs from start to start.

dialect pto

fact dma_partial_block assumed "A burst into UB with no padding leaves the rest of its last 32-byte block alone."
  "PTOAS micro-ISA 2 copies only the burst"
fact dma_padding documented "Padding fills the counts given, then the rest of the last 32-byte block."
  "PTOAS micro-ISA 2"
fact dma_packed_rows assumed "Unpadded bursts with no gap between them in UB need not start at 32-byte boundaries."
  "PTOAS micro-ISA 2 aligns every row and does not cover this case"
fact pad_on_entry open "What a transfer pads with before the kernel has set a value."
  "no source says"

state "a DMA loop size (which a later transfer would repeat by)": "in1count", "in2count", "out1count", "out2count"
state "a DMA loop stride": "in1from", "in1to", "in2from", "in2to", "out1from", "out1to", "out2from", "out2to"
state "the value that transfers pad with": "pad", "pad_is_set"
state "the op of atomic transfers (CTRL bits 9 and 10)": "atomic_op"

# Each burst starts at a 32-byte boundary of UB, unless the bursts are `packed`. `loops` is as for `each_burst`, and
# `side` is 1 where UB is the source and 2 where it is the destination.
def aligned_rows(at, loops, side, packed)
  aligned(at, 32)
  for level in 0..len(loops)
    let stride = loops[level][side]
    if loops[level][0] > 1
      if level == 0 && packed
        if stride[0..5] != 0: rely dma_packed_rows
      else
        aligned(at + stride, 32)

def set_pad(value)
  set_special("pad", zext(value, 64))
  set_special("pad_is_set", 1)

def pad_value() = special("pad_is_set") != 0 ? special("pad") : unknown(pad_on_entry, special("pad"))

# Calls `burst` once for each trip of `loops`: rows of [count, source stride, destination stride], innermost first.
def each_burst(loops, to, from, burst, how)
  if len(loops) == 0: return burst(to, from, how)
  let count, from_stride, to_stride = loops[len(loops) - 1]
  repeat i in count
    each_burst(loops[0..len(loops) - 1], to + i * to_stride, from + i * from_stride, burst, how)

# The two loops that the set_loop ops configure. The registers hold each count less one, so both start as 1.
def configured_loops(way) =
  [[special(way + loop + "count") + 1, special(way + loop + "from"), special(way + loop + "to")] for loop in ["1", "2"]]

# An op with loops of its own replaces the configured ones, and leaves their counts at 1.
def outer_loops(way, counts, from_strides, to_strides)
  if len(from_strides) != len(counts) || len(to_strides) != len(counts): refuse("a loop lacks a count or a stride")
  if len(counts) == 0: return configured_loops(way)
  for loop in ["1", "2"]: set_special(way + loop + "count", 0)
  return [[counts[i], from_strides[i], to_strides[i]] for i in 0..len(counts)]

def pad_with(at, length, T, value)
  repeat i in length: store(at + i, [[value[8*k..8*k + 8] for k in 0..bytes(T)][i % bytes(T)]])

def burst_in(to, from, how)
  let T, length, padded, value, left, right = how
  let start = padded ? left * bytes(T) : const(0, 64)
  copy(to + start, from, length)
  if padded
    rely dma_padding
    let end = start + length
    pad_with(to, start, T, value)
    pad_with(to + end, (end + right * bytes(T) + 31 & ~31) - end, T, value)
  else if length[0..5] != 0
    rely dma_partial_block

# CTRL bits 6 to 8 hold the type, counted from 1, and a transfer is atomic while there is one. Bits 9 and 10 hold the
# op. They are kept in a register of their own, since no op restores them and they do nothing alone.
let AtomicOps = ["add", "max", "min"]
let AtomicTypes = [f32, f16, s16, s32, s8, bf16]
let AtomicTypeNames = ["none", "f32", "f16", "s16", "s32", "s8", "bf16"]

def burst_out(to, from, length)
  let atomic = special("ctrl")[6..9]
  if atomic == 0: copy(to, from, length)
  require(atomic == 0 || (atomic != 7 && special("atomic_op") != 3), "CTRL names no atomic type or op")
  for T in AtomicTypes
    repeat i in atomic == position(AtomicTypes, T) + 1 ? length / bytes(T) : 0
      let pair = [join(load(side + i * bytes(T), bytes(T))) for side in [to, from]]
      store(to + i * bytes(T), [[arithmetic(name, T, pair) for name in AtomicOps][special("atomic_op")]])

# GM to UB, with optional outer loops and padding. Padding counts are in elements.
op mte_gm_ub(from: gm<S>, to: ub<T>, cache: i64, length: i64, bursts: i64, from_stride: i64, to_stride: i64,
             counts*: i64, from_strides*: i64, to_strides*: i64, pad?: Ints + Floats + Fp8, left?: i64, right?: i64)
  pipe "PIPE_MTE2"
  evidence tested "PTO-Gym vlds-dma-loop"
  let padding = pad == none ? [false, none, none, none]
    : [true, zext(pad, 64)] + [count == none ? const(0, 64) : count for count in [left, right]]
  if pad != none: set_pad(pad)
  let loops = [[bursts, from_stride, to_stride]] + outer_loops("in", counts, from_strides, to_strides)
  aligned_rows(to, loops, 2, pad == none && to_stride == length)
  each_burst(loops, to, from, burst_in, [T, length] + padding)

# GM to UB, under the configured loops. `padded` turns on the value of `set_mov_pad_val`.
op copy_gm_to_ubuf(from: gm<S>, to: ub<T>, stream: i64, bursts: i64, length: i64, left: i64, right: i64, padded: i1,
                   cache: i64, from_stride: i64, to_stride: i64)
  attr has_pad in [1] default none
  pipe "PIPE_MTE2"
  evidence tested "PTO-Gym dma-copy-rearrange"
  if !padded && (left | right) != 0: refuse("padding counts with no padding value")
  let loops = [[bursts, from_stride, to_stride]] + configured_loops("in")
  aligned_rows(to, loops, 2, !padded && to_stride == length)
  each_burst(loops, to, from, burst_in, [T, length, padded, padded ? pad_value() : 0, left, right])

# UB to GM, with optional outer loops.
op mte_ub_gm(from: ub<S>, to: gm<T>, length: i64, bursts: i64, from_stride: i64, to_stride: i64, cache?: i64,
             counts*: i64, from_strides*: i64, to_strides*: i64)
  pipe "PIPE_MTE3"
  evidence tested "PTO-Gym vlds-dma-loop"
  let loops = [[bursts, from_stride, to_stride]] + outer_loops("out", counts, from_strides, to_strides)
  aligned_rows(from, loops, 1, from_stride == length)
  each_burst(loops, to, from, burst_out, length)

# UB to GM, under the configured loops.
op copy_ubuf_to_gm(from: ub<S>, to: gm<T>, stream: i64, bursts: i64, length: i64, cache: i64, to_stride: i64,
                   from_stride: i64)
  pipe "PIPE_MTE3"
  evidence tested "PTO-Gym dma-copy-rearrange"
  let loops = [[bursts, from_stride, to_stride]] + configured_loops("out")
  aligned_rows(from, loops, 1, from_stride == length)
  each_burst(loops, to, from, burst_out, length)

def copy_blocks(to, from, bursts, blocks, from_gap, to_gap)
  aligned(to, 32)
  aligned(from, 32)
  repeat i in bursts: copy(to + i * (blocks + to_gap) * 32, from + i * (blocks + from_gap) * 32, blocks * 32)

# UB to UB. The length and the gaps between bursts count 32-byte blocks.
op mte_ub_ub(from: ub<S>, to: ub<T>, bursts: i64, blocks: i64, from_gap: i64, to_gap: i64)
  evidence tested "PTO-Gym dma-copy-rearrange"
  copy_blocks(to, from, bursts, blocks, from_gap, to_gap)

# As `mte_ub_ub`.
op copy_ubuf_to_ubuf(from: ub<S>, to: ub<T>, stream: i64, bursts: i64, blocks: i64, from_gap: i64, to_gap: i64)
  evidence documented "PTOAS expands mte_ub_ub to it"
  copy_blocks(to, from, bursts, blocks, from_gap, to_gap)

# The counts of the outer and the inner configured loop.
op set_loop_size_outtoub | set_loop_size_ubtoout(outer: i64, inner: i64)
  evidence documented "PTOAS expands the loops of mte_gm_ub and mte_ub_gm to it"
  let way = op == "set_loop_size_outtoub" ? "in" : "out"
  set_special(way + "2count", outer - 1)
  set_special(way + "1count", inner - 1)

# The strides of the inner (1) or the outer (2) configured loop.
op set_loop1_stride_outtoub | set_loop2_stride_outtoub | set_loop1_stride_ubtoout |
   set_loop2_stride_ubtoout(from_stride: i64, to_stride: i64)
  evidence documented "PTOAS expands the loops of mte_gm_ub and mte_ub_gm to it"
  form op = "set_loop1_stride_outtoub": let loop = "in1"
  form op = "set_loop2_stride_outtoub": let loop = "in2"
  form op = "set_loop1_stride_ubtoout": let loop = "out1"
  form op = "set_loop2_stride_ubtoout": let loop = "out2"
  set_special(loop + "from", from_stride)
  set_special(loop + "to", to_stride)

# The value that `copy_gm_to_ubuf` pads with.
op set_mov_pad_val(value: T)
  evidence documented "PTOAS expands the padding of mte_gm_ub to it"
  set_pad(value)

# How an atomic transfer to GM combines each element with the one already there.
op set_atomic_add | set_atomic_max | set_atomic_min()
  evidence tested "PTOAS mte-ub-gm-atomic-add-s32"
  set_special("atomic_op", position(["set_atomic_" + name for name in AtomicOps], op))

# Makes transfers to GM atomic on elements of one type, or with `none` plain again.
op set_atomic_none | set_atomic_f32 | set_atomic_f16 | set_atomic_bf16 | set_atomic_s8 | set_atomic_s16 |
   set_atomic_s32()
  evidence tested "PTOAS mte-ub-gm-atomic-add-s32"
  let code = position(["set_atomic_" + name for name in AtomicTypeNames], op)
  set_special("ctrl", special("ctrl") & ~(const(7, 64) << 6) | code << 6)
