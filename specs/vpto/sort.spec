# Sorting works on records of 8 bytes: a score in the low 4, of which an f16 uses 2, and an index in the high 4.

dialect pto

fact sort_order assumed "Sorts put a NaN beyond the infinity of its sign, and zero an f16 record's spare bytes."
  "no source says"

# Unsigned keys in the order of the floats, with the zeros equal.
def sort_key(score)
  let sign = const(1, bits(score)) << bits(score) - 1
  return score > sign ? ~score : score | sign

# Sorts each group of 32 scores, with their indices, into records from the highest down. Ties keep their order.
op vbitsort(to: ub<D>, scores: ub<T>, indices: ub<I>, groups: index)
  where T in [f16, f32]
  evidence tested "PTO-Gym vbitsort"
  rely sort_order
  aligned(to, 32)
  repeat g in groups
    let score = view(load_aligned(scores + g * (32 * bytes(T)), 32 * bytes(T)), bits(T))
    let index = load_aligned(indices + g * 128, 128).b32
    let keys = [sort_key(s) for s in score]
    let sorted = filled(32, const(0, 64))
    for i in 0..32
      let rank = tree(wrapping_add, i8, [zext(j < i ? keys[j] >= keys[i] : keys[j] > keys[i], 8) for j in 0..32])
      let record = join([zext(score[i], 32), index[i]])
      sorted = [rank == k ? record : sorted[k] for k in 0..32]
    store(to + g * 256, sorted)

def list_field(packed, l) = zext(packed[16*l..16*l + 16], 64)

# Moves the highest of the lists' next records to `to`, and gives the new counts of records taken.
def merge_step(T, to, lists, lengths, config, taken)
  let left = [config[8 + l] && list_field(taken, l) < list_field(lengths, l) for l in 0..4]
  let stopped = config[12] && any_of([config[8 + l] && !left[l] for l in 0..4])
  let best = const(0, 64)
  let step = const(0, 64)
  for l in 0..4
    if left[l] && !stopped
      let head = join(load(lists[l] + list_field(taken, l) * 8, 8))
      if step == 0 || sort_key(head[0..bits(T)]) > sort_key(best[0..bits(T)])
        best = head
        step = 1 << 16*l
  if step != 0: store(to, [best])
  return taken + step

# Merges up to four sorted lists of records. `lengths` has 16 bits for each. In `config`, bits 0 to 7 repeat the merge
# on the lists that follow, bits 8 to 11 enable each list, and bit 12 stops when a list runs out.
op vmrgsort4(to: ub<T>, list0: ub<T>, list1: ub<T>, list2: ub<T>, list3: ub<T>, lengths: i64, config: i64)
  where T in [f16, f32]
  evidence tested "PTO-Gym vmrgsort4; pto-isa TMrgSort"
  rely sort_order
  aligned(to, 32)
  let total = tree(wrapping_add, i64, [config[8 + l] ? list_field(lengths, l) : 0 for l in 0..4])
  repeat r in config & 255
    let lists = [list + r * total * 8 for list in [list0, list1, list2, list3]]
    let taken = const(0, 64)
    repeat i in total with taken: taken = merge_step(T, to + (r * total + i) * 8, lists, lengths, config, taken)
    set_special("vms4", config[12] ? taken : 0)

state "the counts of the last merge sort": "vms4"

# How many records of each list the last merge took, if it was set to stop when a list ran out.
op get_vms4_sr() -> (list0: i16, list1: i16, list2: i16, list3: i16)
  evidence tested "PTO-Gym vmrgsort4"
  list0 = special("vms4")[0..16]
  list1 = special("vms4")[16..32]
  list2 = special("vms4")[32..48]
  list3 = special("vms4")[48..64]
