# A mask is 256 raw bits, one for each byte of a register.

dialect pto

fact long_pattern open "What PAT_VLn gives when n is more than the number of lanes."
  "no source says"
fact high_mask_half documented "HIGHER packs into, or unpacks from, the upper 128 bits."
  "PTOAS micro-ISA 5"

let Prefixes = [1, 2, 3, 4, 8, 16, 32, 64, 128]
let PrefixPatterns = ["PAT_VL" + text(n) for n in Prefixes]

# The lane width in the name of an op such as `pset_b16`.
def suffix_bytes(op, families) = 1 << position(flatten([[f + "_b8", f + "_b16", f + "_b32"] for f in families]), op) % 3

def lanes_below(count, n) = [const(i < count, 1) for i in 0..n]

# A constant mask.
op pset_b8 | pset_b16 | pset_b32 | pge_b8 | pge_b16 | pge_b32() -> y: mask<w>
  where w = suffix_bytes(op, ["pset", "pge"])
  where n = 256 / w
  evidence tested "PTO-Gym pset-pattern, pset-pattern-fragment, pge-tail-mask"
  form pattern = "PAT_ALL": let flags = lanes_below(n, n)
  form pattern = "PAT_ALLF": let flags = lanes_below(0, n)
  # The low half, and the low quarter.
  form pattern = "PAT_H": let flags = lanes_below(n / 2, n)
  form pattern = "PAT_Q": let flags = lanes_below(n / 4, n)
  # Every third, and every fourth lane.
  form pattern = "PAT_M3": let flags = [const(i % 3 == 0, 1) for i in 0..n]
  form pattern = "PAT_M4": let flags = [const(i % 4 == 0, 1) for i in 0..n]
  form pattern in PrefixPatterns
    where count = Prefixes[position(PrefixPatterns, pattern)]
    unlisted if count > n
    let flags = count <= n ? lanes_below(count, n) : [unknown(long_pattern, const(1, 1), const(i, 8)) for i in 0..n]
  y = spread(flags, w)

# The lanes below an unsigned count, and what is left of that count.
op plt_b8 | plt_b16 | plt_b32(count: i32) -> (y: mask<w>, rest: i32)
  where w = suffix_bytes(op, ["plt"])
  evidence tested "PTO-Gym plt-tail-mask"
  y = spread([count > i for i in 0..256 / w], w)
  rest = count > 256 / w ? count - 256 / w : 0

# The lanes of register number `trip` that lie below a bound.
op pltm_b8 | pltm_b16 | pltm_b32(trip: i16, bound: i32) -> y: mask<w>
  where w = suffix_bytes(op, ["pltm"])
  evidence documented "PTOAS micro-ISA 5"
  y = spread([zext(trip, 32) * (256 / w) + i < bound for i in 0..256 / w], w)

# Changes the type and no bit.
op pbitcast(p: mask) -> y: mask
  evidence tested "PTO-Gym vsel-f32-plds-us-pintlv-pbitcast"
  y = p

def widened_flags(flags, w) = flatten([filled(w, flag) for flag in flags])

# A mask from one piece of a register, which has one bit for each lane. Every bit of a lane gets that bit. Only CCE has it.
op movvp(x: vreg<T>, piece: i16) -> y: mask<bytes(T)>
  where T in Int16 + Int32
  unlisted if vpto
  evidence documented "the vendor's MaskGenWithRegTensor"
  let n = lanes(T)
  require(piece < 2048 / n, "the register has no such piece")
  let flags = view(x, 1)
  y = widened_flags([every(n, i, flags)[piece] for i in 0..n], bytes(T))

# A mask from that of `set_vector_mask`, which has one bit for each lane. Every bit of a lane gets that bit. Only CCE
# has it.
op movp_b16 | movp_b32() -> y: mask<w>
  where w = op == "movp_b16" ? 2 : 4
  unlisted if vpto
  evidence documented "the vendor's MoveMask"
  let words = [vector_mask_word(half) for half in 0..2]
  y = widened_flags([words[i / 64][i % 64] for i in 0..256 / w], w)

def vector_mask_word(half)
  let word = ~special(half == 0 ? "masked_off_low" : "masked_off_high")
  return special("vector_mask_is_set") != 0 ? word : unknown(vector_mask_on_entry, word, const(half, 1))

# Bit by bit, and then ANDed with the governing mask.
op pand | por | pxor(p: mask<w>, q: mask<[w, 1, 2, 4]>, mask: mask<[w, 1, 2, 4]>) -> y: mask<[w, 1, 2, 4]>
  evidence tested "PTO-Gym pand, por, pxor"
  form op = "pand": y = [p[i] & q[i] & mask[i] for i in 0..256]
  form op = "por": y = [(p[i] | q[i]) & mask[i] for i in 0..256]
  form op = "pxor": y = [(p[i] ^ q[i]) & mask[i] for i in 0..256]

# The complement, ANDed with the governing mask.
op pnot(p: mask<w>, mask: mask<w>) -> y: mask<w>
  evidence tested "PTO-Gym pnot"
  y = [~p[i] & mask[i] for i in 0..256]

# Each bit from p where the mask has it set, and from q elsewhere.
op psel(p: mask<w>, q: mask<w>, mask: mask<w>) -> y: mask<w>
  evidence tested "PTO-Gym psel-tail-predicate"
  y = [mask[i] ? p[i] : q[i] for i in 0..256]

# The even bits go to one half, and the other half is zero. That turns a b32 mask into a b16 one.
op ppack(p: mask<w>) -> y: mask<(w == 1 ? [1] : [w / 2, w])>
  attr part in ["LOWER", "HIGHER"]
  evidence tested "PTO-Gym ppack-punpack-nontrivial"
  y = part == "LOWER" ? every(2, 0, p) + filled(128, 0) : given(high_mask_half, filled(128, 0) + every(2, 0, p))

# Bit j of one half goes to bit 2j, and the odd bits are zero.
op punpack(p: mask<w>) -> y: mask<(w == 4 ? [4] : [2 * w, w])>
  attr part in ["LOWER", "HIGHER"]
  evidence tested "PTO-Gym ppack-punpack-nontrivial"
  y = spread(part == "LOWER" ? p[0..128] : given(high_mask_half, p[128..256]), 2)

# The bits of each lane of w bytes, as a list.
def bit_groups(p, w) = [p[w*i..w*i + w] for i in 0..256 / w]

# As `vintlv` and `vdintlv`, on the groups of bits that belong to a lane.
op pintlv_b8 | pintlv_b16 | pintlv_b32 | pdintlv_b8 | pdintlv_b16 | pdintlv_b32(p: mask<w>, q: mask<w>)
  -> (low: mask<w>, high: mask<w>)
  where w = suffix_bytes(op, ["pintlv", "pdintlv"])
  evidence tested "PTO-Gym pintlv_b32-nontrivial, pdintlv_b16-nontrivial"
  let a = bit_groups(p, w)
  let b = bit_groups(q, w)
  let both = flatten(op == "pintlv_b" + text(8*w) ? interleave(a, b) : every(2, 0, a + b) + every(2, 1, a + b))
  low = both[0..256]
  high = both[256..512]

# Loads a mask: bit k comes from bit k mod 8 of byte k / 8. The offset of `plds` counts bytes, and that of `pldi` units
# of the alignment.
op plds | pldi(base: ub<P>, offset: index) -> (y: mask, next?: ub<P>)
  attr dist: text
  let step = op == "plds" ? offset : offset * (dist == "US" ? 16 : 32)
  let at = accessed(base, step, next)
  next = base + step
  form dist = "NORM"
    evidence tested "PTO-Gym psts-norm-plds-ds, pldi-norm"
    y = load_aligned(at, 32)
  # Each bit twice.
  form dist = "US"
    evidence documented "PTOAS micro-ISA 4"
    let m = view(load_aligned(at, 16), 1)
    y = [m[i / 2] for i in 0..256]
  # The even bits.
  form dist = "DS"
    evidence documented "PTOAS micro-ISA 4"
    y = every(2, 0, view(load_aligned(at, 64), 1))

def packed_bits(flags) = [join(flags[8*i..8*i + 8]) for i in 0..len(flags) / 8]

# Stores a mask. Offsets are as for `plds` and `pldi`.
op psts | psti(p: mask, base: ub<P>, offset: index) -> next?: ub<P>
  form dist = "NORM"
    evidence tested "PTO-Gym pset-pattern"
    let image = packed_bits(p)
  # The even bits.
  form dist = "PK"
    evidence documented "PTOAS micro-ISA 4"
    let image = packed_bits(every(2, 0, p))
  let step = op == "psts" ? offset : offset * len(image)
  aligned(accessed(base, step, next), len(image))
  store(accessed(base, step, next), image)
  next = base + step
