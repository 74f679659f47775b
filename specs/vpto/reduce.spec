# Results go to the lowest lanes, and the rest are zero.

dialect pto

fact sum_order documented "A reduction adds as a balanced tree of adjacent pairs, and an inactive lane as +0."
  "the vendor's Reduce"
fact byte_reductions assumed "Reductions of 8-bit lanes work as those of wider ones do."
  "only PTOAS micro-ISA 10 has them"
fact widened_group_sum documented "vcgadd adds 16-bit integers in 32 bits, and gives 32-bit lanes."
  "the vendor's asc_reduce_sum_datablock; PTOAS types the result as 16-bit lanes"
fact empty_extreme documented "The float maximum of no lanes is -inf and the minimum +inf, with index 0."
  "the vendor's asc_reduce_max and asc_reduce_min"
fact saturating_extreme open "Whether a saturating f16 minimum or maximum turns a NaN into 0 at each step, or last."
  "the vendor's boundary table has only registers of one value"

let Reducible = Ints + [f16, f32]

def active_or(T, x, mask, range, otherwise) = [active(mask, T, i) ? x[i] : otherwise for i in range]
def block_lanes(T, j) = j * lanes(T) / 8..(j + 1) * lanes(T) / 8
def then_zeros(T, front) = front + filled(lanes(T) - len(front), 0)

def reduce_sum(T, D, x, mask, range)
  if T in Int8: rely byte_reductions
  if T in Floats: rely sum_order
  return sum_lanes(D, [extend(T, lane, bits(D)) for lane in active_or(T, x, mask, range, 0)])

def plain_max(T, a, b) = arithmetic("max", T, [a, b])
def plain_min(T, a, b) = arithmetic("min", T, [a, b])
def candidates(greatest, T, x, mask, range) = active_or(T, x, mask, range, greatest ? lowest(T) : highest(T))
def plain_extreme(greatest, T, x, mask, range) =
  tree(greatest ? plain_max : plain_min, T, candidates(greatest, T, x, mask, range))

def reduce_extreme(greatest, T, x, mask, range)
  if T in Int8: rely byte_reductions
  if !is_integer(T) && !any_of([active(mask, T, i) for i in range]): rely empty_extreme
  let stepwise = tree(greatest ? max : min, T, candidates(greatest, T, x, mask, range))
  if T != f16: return stepwise
  return ctrl(48) ? stepwise : choose(saturating_extreme, passed(T, plain_extreme(greatest, T, x, mask, range)), stepwise)

# The sum of the active lanes. Integers of 8 or 16 bits widen to twice that.
op vcadd(x: vreg<T>, mask: mask<grain(T)>) -> y: vreg<D>
  where T in Reducible
  where D = T in Int8 + Int16 ? doubled(T) : T
  unlisted if T in Int8
  evidence tested "PTO-Gym vcadd"
  y = then_zeros(D, [reduce_sum(T, D, x, mask, 0..lanes(T))])

# The extreme of the active lanes, then the first index that holds it, as raw integer bits. A NaN wins.
op vcmax | vcmin(x: vreg<T>, mask: mask<grain(T)>) -> y: vreg<T>
  where T in Reducible
  unlisted if T in Int8
  evidence tested "PTO-Gym vcmax, vcmin"
  let found = reduce_extreme(op == "vcmax", T, x, mask, 0..lanes(T))
  # The index is that of the value before it saturates.
  let held = T != f16 ? found : ctrl(48) ? found : plain_extreme(op == "vcmax", T, x, mask, 0..lanes(T))
  let first = const(0, bits(T))
  for i in [lanes(T) - 1 - j for j in 0..lanes(T)]
    first = active(mask, T, i) && (is_nan(T, x[i]) || x[i] == held) ? i : first
  y = then_zeros(T, [found, first])

# The extreme of the active lanes, and a mask of those that equal it.
op vcbmax | vcbmin(x: vreg<T>, mask: mask<w>) -> (y: vreg<T>, where_found: mask<w>)
  where T in Reducible
  unlisted
  evidence documented "PTOAS micro-ISA 10"
  let found = reduce_extreme(op == "vcbmax", T, x, mask, 0..lanes(T))
  y = then_zeros(T, [found])
  let hits = [active(mask, T, i) && (is_nan(T, x[i]) || equal(T, x[i], found)) for i in 0..lanes(T)]
  where_found = spread(hits, bytes(T))

# Lane j is the sum of the active lanes of block j. The sums of 16-bit integers have 32 bits, whatever the result's type.
op vcgadd(x: vreg<T>, mask: mask<any_grain(T)>) -> y: vreg<D>
  where T in Reducible
  where W = T in Int16 ? doubled(T) : T
  where D in (vpto ? [T] : [W, T])
  unlisted if T in Int8 || D != W
  evidence tested "PTO-Gym vcgadd"
  if T in Int16: rely widened_group_sum
  let sums = [reduce_sum(T, W, x, mask, block_lanes(T, j)) for j in 0..8]
  y = sums + filled(lanes(W) - 8, const(0, bits(W)))

# Lane j is the extreme of the active lanes of block j.
op vcgmax | vcgmin(x: vreg<T>, mask: mask<any_grain(T)>) -> y: vreg<T>
  where T in Reducible
  unlisted if T in Int8
  evidence tested "PTO-Gym vcgmax, vcgmin"
  y = then_zeros(T, [reduce_extreme(op == "vcgmax", T, x, mask, block_lanes(T, j)) for j in 0..8])

# The sums of adjacent pairs.
op vcpadd(x: vreg<T>, mask: mask<any_grain(T)>) -> y: vreg<T>
  where T in [f16, f32]
  evidence tested "PTO-Gym vcpadd"
  y = then_zeros(T, [reduce_sum(T, T, x, mask, 2*i..2*i + 2) for i in 0..lanes(T) / 2])

# Adds to lane i how many active bytes equal (`dhistv2`), or are at most (`chistv2`), 128 * half + i.
op dhistv2 | chistv2(counts: vreg<T>, x: vreg<Int8>, mask: mask<1>, half: i32) -> y: vreg<T>
  where T in Int16
  require(half <= 1, "the half is neither 0 nor 1")
  let bins = histogram([when(mask[i], x[i]) for i in 0..256], 256)
  form op = "dhistv2"
    evidence tested "PTOAS vdhist-tail-mask-store"
  form op = "chistv2"
    evidence tested "pto-isa THistogram"
    for i in 1..256: bins[i] = bins[i - 1] + bins[i]
  for i in 0..128: y[i] = counts[i] + (half == 0 ? bins[i] : bins[128 + i])[0..16]
