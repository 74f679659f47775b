# Reductions give one lane for each group of consecutive lanes.
dialect pto.vmi

def vmi_sum(T, x, mask, range)
  let items = [mask[i] ? x[i] : 0 for i in range]
  let usual = sum_lanes(T, items)
  if is_integer(T): return usual
  # A sum that saturates keeps its order.
  return T != f16 ? any_order(T, usual, items) : ctrl(48) ? any_order(T, usual, items) : usual
def vmi_greatest(T, x, mask, range) = tree(max, T, [mask[i] ? x[i] : lowest(T) for i in range])
def vmi_least(T, x, mask, range) = tree(min, T, [mask[i] ? x[i] : highest(T) for i in range])

let VmiReductions = [
  ["vcadd", vmi_sum, VmiNumbers], ["reduce_addf", vmi_sum, Floats], ["reduce_addi", vmi_sum, Ints],
  ["vcmax", vmi_greatest, VmiNumbers], ["reduce_maxf", vmi_greatest, Floats], ["reduce_maxi", vmi_greatest, Ints],
  ["vcmin", vmi_least, VmiNumbers], ["reduce_minf", vmi_least, Floats], ["reduce_mini", vmi_least, Ints]]

def vmi_reduce(f, T, x, mask, groups)
  let size = len(x) / groups
  return [f(vmi_type(T), x, mask, g * size..(g + 1) * size) for g in 0..groups]

# The sum, maximum or minimum of each group's active lanes. `reassoc` lets a float sum take any order. It adds
# adjacent pairs, as the hardware does. In the source of a proof, it may take the target's order.
op vcadd | vcmax | vcmin(x: vec<N, T>, mask: pred<N>) -> y: vec<G, T>
  attr pmode in VmiModes default "zero"
  attr group: int default 1
  attr reassoc in (op == "vcadd" ? [1] : []) default none
  where op, f, Types in VmiReductions
  where T in Types
  where G == group && N % G == 0 else "the result needs one lane for each of {group} groups that divide {N} lanes"
  where op != "vcadd" || is_integer(T) || reassoc != none else "a float sum needs reassoc"
  evidence tested "PTOAS vmi_new/group-reduce-f16-addf-store"
  y = vmi_reduce(f, T, x, mask, G)

# The older spellings, over all lanes.
op reduce_addf | reduce_maxf | reduce_minf | reduce_addi | reduce_maxi | reduce_mini(
    x: vec<N, T>, mask: pred<N>) -> y: vec<1, T>
  where op, f, Types in VmiReductions
  where T in Types
  attr reassoc in [1] default none
  where op != "reduce_addf" || reassoc != none else "a float sum needs reassoc"
  evidence documented "PTOAS VMIOps.td"
  y = vmi_reduce(f, T, x, mask, 1)

# The older spellings, over groups.
op group_reduce_addf | group_reduce_maxf | group_reduce_minf | group_reduce_addi | group_reduce_maxi | group_reduce_mini(
    x: vec<N, T>, mask: pred<N>) -> y: vec<G, T>
  where op, f, Types in [["group_" + row[0], row[1], row[2]] for row in VmiReductions]
  where T in Types
  attr num_groups in [G]
  attr reassoc in [1] default none
  where op != "group_reduce_addf" || reassoc != none else "a float sum needs reassoc"
  where N % G == 0 else "{G} groups do not divide {N} lanes"
  evidence tested "PTOAS vmi_new/integer-cast-layout-runtime"
  y = vmi_reduce(f, T, x, mask, G)

# Adds to bin b the number of active lanes that equal b, or for `vchist` that are at most b.
op vdhist | vchist(bins: vec<B, C>, x: vec<N, T>, mask: pred<N>) -> y: vec<B, [u16, i16]>
  where B in [128, 256]
  where C in [u16, i16]
  where T in [u8, i8]
  evidence tested "PTOAS vmi_new/vdhist-tail-mask-store"
  y = bins
  # One register's worth at a time, so that a proof compares like sums.
  for chunk in 0..(N + 255) / 256
    let first = 256 * chunk
    let counts = histogram([when(mask[i], x[i]) for i in first..(first + 256 < N ? first + 256 : N)], 256)
    for b in 0..B
      if op == "vchist" && b > 0: counts[b] = counts[b - 1] + counts[b]
      y[b] = y[b] + counts[b][0..16]
