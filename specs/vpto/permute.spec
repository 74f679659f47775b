dialect pto

fact lane_index_wraps documented "vselr takes an index modulo the number of lanes."
  "the vendor's Gather"
fact inactive_source_lane documented "vdup copies the lane at its position, even if that lane is inactive."
  "the vendor's asc_duplicate states no dependence on the mask"
fact unsqueeze_destination documented "vusqz ignores what its register held."
  "the vendor's Unsqueeze; the CCE intrinsics header wants it zeroed first"
fact slide_direction open "Which register vslide starts from, and which way it moves the lanes."
  "pto-isa's page on vslide can be read in three ways"
fact long_slide open "What vslide gives for more than a register's lanes."
  "no source says"
fact high_half documented "Part 1 of an unpack is the high half."
  "PTOAS micro-ISA 12"

# The sequence a0 b0 a1 b1 ...: `low` is its first half.
op vintlv(a: vreg<T>, b: vreg<T>) -> (low: vreg<T>, high: vreg<T>)
  unlisted if bytes(T) == 8
  evidence tested "pto-isa TCvt; PTO-Gym vintlv-vdintlv"
  let both = interleave(a, b)
  low = both[0..lanes(T)]
  high = both[lanes(T)..2 * lanes(T)]

# Of a followed by b, `low` is the even elements and `high` the odd ones.
op vdintlv(a: vreg<T>, b: vreg<T>) -> (low: vreg<T>, high: vreg<T>)
  unlisted if bytes(T) == 8
  evidence documented "PTOAS micro-ISA 12; PTO-Gym tests a round trip with vintlv"
  low = every(2, 0, a + b)
  high = every(2, 1, a + b)

# One result of `vintlv` or `vdintlv`.
op vintlvv2 | vdintlvv2(a: vreg<T>, b: vreg<T>) -> y: vreg<T>
  attr part in ["LOWER", "HIGHER"]
  unlisted
  evidence assumed "PTOAS micro-ISA 12 gives no map"
  let q = part == "HIGHER"
  y = op == "vintlvv2" ? interleave(a, b)[q * lanes(T)..(q + 1) * lanes(T)] : every(2, q, a + b)

# Each lane picks a lane of `x`.
op vselr(x: vreg<T>, indices: vreg<ints_like(T)>) -> y: vreg<T>
  unlisted if bytes(T) == 8
  evidence tested "PTO-Gym vselr"
  let width = log2(lanes(T))
  y = [x[index[0..width]] for index in indices]
  if any_of([index > lanes(T) - 1 for index in indices]): rely lane_index_wraps

# The low half of each element, packed into one half of the register. The other half is zero.
op vpack(x: vreg<S>) -> y: vreg<(bytes(S) == 4 ? u16 : u8)>
  where S in Int16 + Int32
  attr part in ["LOWER", "HIGHER"]
  evidence tested "PTO-Gym vpack-lower, vpack-higher"
  let halves = [lane[0..bits(S) / 2] for lane in x]
  let zeros = filled(lanes(S), 0)
  y = part == "LOWER" ? halves + zeros : zeros + halves

# Sign-extends or zero-extends the low (part 0) or the high (part 1) half of a register.
op vsunpack | vzunpack(x: vreg<S>, part: index) -> y: vreg<D>
  where S in Int8 + Int16 + Int32
  where D in ints_like(doubled(S))
  unlisted if S in Int32
  evidence tested "PTO-Gym vsunpack, vzunpack"
  require(part <= 1, "the part is neither 0 nor 1")
  let half = part == 0 ? x[0..lanes(D)] : given(high_half, x[lanes(D)..lanes(S)])
  y = [op == "vsunpack" ? sext(lane, bits(D)) : zext(lane, bits(D)) for lane in half]

# A scalar in every lane.
op vbr(value: scalars(T)) -> y: vreg<T>
  unlisted if !(T in Ints + Floats)
  evidence tested "PTO-Gym vbr-f32, vbr-i32"
  y = value

# A scalar, or the lowest or highest element of a register, in the active lanes.
op vdup(value: scalars(T), mask: mask<grain(T)>) -> y: vreg<T>
  where !vpto || T in Ints + Floats else "it does not take {T}"
  evidence tested "PTO-Gym vdup-scalar"
  y = duplicated(T, value, mask)
op vdup(x: vreg<T>, mask: mask<grain(T)>) -> y: vreg<T>
  where !vpto || T in Ints + Floats else "it does not take {T}"
  attr position in ["LOWEST", "HIGHEST"] default "LOWEST"
  evidence tested "PTO-Gym vdup-lane"
  let from = position == "LOWEST" ? 0 : lanes(T) - 1
  if !active(mask, T, from): rely inactive_source_lane
  y = duplicated(T, x[from], mask)

fact inactive_copies board "An inactive lane of vdup is zero."
  "pypto-gym, on registers"

def duplicated(T, value, mask) =
  [active(mask, T, i) ? value : given(inactive_copies, const(0, bits(value))) for i in 0..lanes(T)]

# A window of one register's length into two registers that are joined. Only CCE has it.
op vslide(a: vreg<T>, b: vreg<T>, amount: i16) -> y: vreg<T>
  where T in Ints + Floats
  unlisted if vpto
  evidence documented "pto-isa's page on vslide"
  let n = concrete(amount)
  let forward = a + b
  let backward = b + a
  for i in 0..lanes(T)
    let lane = choose(slide_direction, forward[n + i], backward[n + i], backward[lanes(T) - n + i])
    y[i] = n > lanes(T) ? given(long_slide, unspecified) : lane

# Counts up from `base`. DESC reverses that, so that `base` is in the last lane.
op vci(base: scalars(T)) -> y: vreg<T>
  where T in Ints + [f16, f32]
  attr order in ["ASC", "DESC"] default "ASC"
  evidence tested "PTO-Gym vci; pto-isa Tci"
  for i in 0..lanes(T): y[i] = iota(T, base, order == "ASC" ? i : lanes(T) - 1 - i)

def active_count(mask, T) = tree(wrapping_add, i64, [zext(active(mask, T, i), 16) for i in 0..lanes(T)])

# The active lanes at the front, then zeros. It leaves their size in bytes for `vstur`.
op vsqz(x: vreg<T>, mask: mask<any_grain(T)>) -> y: vreg<T>
  where !vpto || T in WholeTypes else "it does not take {T}; cast to an integer"
  evidence tested "PTO-Gym vsqz-nontrivial-mask"
  y = compress([when(active(mask, T, i), x[i]) for i in 0..lanes(T)])
  set_special("sqzn", zext(active_count(mask, T), 64) * bytes(T))

# How many lanes below each one are active. It ignores the register.
op vusqz(x: vreg<T>, mask: mask<any_grain(T)>) -> y: vreg<T>
  where T in (vpto ? Signed : Ints)
  evidence tested "PTO-Gym vusqz-nontrivial-mask"
  rely unsqueeze_destination
  y[0] = 0
  for i in 1..lanes(T): y[i] = y[i - 1] + zext(active(mask, T, i - 1), bits(T))
