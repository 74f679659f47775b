# A logical mask has one bit for each lane, whatever its granularity.
dialect pto.vmi

def vmi_prefix(count, size, N) = [slt(const(i % size, bits(count)), count) for i in 0..N]

# With a NaN, "ne" holds and "one" does not.
def vmi_compare(T, mode, a, b) =
  mode == "one" ? compare(T, "lt", a, b) | compare(T, "gt", a, b)
  : compare(vmi_type(T), mode in OrderedComparisons ? Comparisons[position(OrderedComparisons, mode)] : mode, a, b)

def vmi_comparisons(T) = is_integer(T) ? Comparisons : Comparisons + OrderedComparisons

# The first `count` lanes. A negative count gives none.
op create_mask(count: index) -> y: pred<N>
  evidence tested "PTOAS vmi_new/dequant-f16-to-f32-tail"
  y = vmi_prefix(count, N, N)

# The first `count` lanes of each group.
op create_group_mask(count: index) -> y: pred<N>
  attr num_groups: int
  attr group_size: int
  where group_size > 0 && num_groups * group_size == N else "{num_groups} groups of {group_size} are not {N} lanes"
  evidence tested "PTOAS vmi_new/dynamic-create-group-mask-s32-reduce-store"
  y = vmi_prefix(count, group_size, N)

# Every lane, or for `PAT_VLn` the first n of each group.
op pset | pge() -> y: pred<N>
  where patterns = op == "pset" ? ["PAT_ALL"] : ["PAT_VL" + text(n) for n in 1..N + 1]
  attr pattern in patterns
  attr group: int default 1
  where group > 0 && N % group == 0 else "{group} groups do not divide {N} lanes"
  evidence documented "PTOAS VMIOps.td"
  y = vmi_prefix(const(op == "pset" ? N : position(patterns, pattern) + 1, 32), N / group, N)

# The first `count` lanes, and how many are left for the next vector.
op plt(count: i32) -> (y: pred<N>, left: i32)
  evidence documented "PTOAS VMIOps.td"
  y = vmi_prefix(count, N, N)
  left = slt(count, const(N, 32)) ? 0 : count - N

# A constant.
op constant_mask() -> y: pred<N>
  attr value: ints
  where len(value) == N else "the constant does not have {N} lanes"
  evidence tested "PTOAS vmi_new/vmull-pair-result"
  y = [const(value[i], 1) for i in 0..N]

# Logic on masks.
op vand | vor | vxor | mask_and | mask_or | mask_xor(a: pred<N>, b: pred<N>) -> y: pred<N>
  where op, f in [["vand", bit_and], ["vor", bit_or], ["vxor", bit_xor],
                  ["mask_and", bit_and], ["mask_or", bit_or], ["mask_xor", bit_xor]]
  evidence documented "PTOAS vmi-isa/08"
  y = [f(i1, a[i], b[i]) for i in 0..N]

# The complement of a mask.
op vnot | mask_not(a: pred<N>) -> y: pred<N>
  evidence documented "PTOAS vmi-isa/08"
  y = [~a[i] for i in 0..N]

# The same mask in another physical form.
op ensure_mask_layout | ensure_mask_granularity(a: pred<N>) -> y: pred<N>
  evidence documented "PTOAS VMIOps.td"
  y = a

# Compares the active lanes.
op vcmp(a: vec<N, T>, b: vec<N, T>, mask: pred<N>) -> y: pred<N>
  attr pmode in VmiModes default "zero"
  where T in VmiNumbers
  attr cmp in vmi_comparisons(T)
  evidence documented "PTOAS vmi-isa/03"
  y = [mask[i] & vmi_compare(T, cmp, a[i], b[i]) for i in 0..N]

# Compares the active lanes with a scalar.
op vcmps(a: vec<N, T>, scalar: scalars(T), mask: pred<N>) -> y: pred<N>
  attr pmode in VmiModes default "zero"
  where T in VmiNumbers
  attr cmp in vmi_comparisons(T)
  evidence documented "PTOAS vmi-isa/03"
  y = [mask[i] & vmi_compare(T, cmp, a[i], scalar) for i in 0..N]

# Compares floats.
op cmpf(a: vec<N, T>, b: vec<N, T>) -> y: pred<N>
  where T in Floats
  attr predicate in vmi_comparisons(T)
  evidence documented "PTOAS VMIToVPTO.cpp"
  y = [vmi_compare(T, predicate, a[i], b[i]) for i in 0..N]

# Compares integers. The predicate says whether they are signed.
op cmpi(a: vec<N, T>, b: vec<N, T>) -> y: pred<N>
  where T in Ints
  attr predicate in ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]
  where mode in Comparisons
  where predicate in [mode, "s" + mode, "u" + mode]
  evidence documented "PTOAS VMIToVPTO.cpp"
  y = [compare(predicate == "s" + mode ? vmi_signed(T) : vmi_unsigned(T), mode, a[i], b[i]) for i in 0..N]

# `a` in the active lanes and `b` in the others, under either `pmode`.
op vsel | select(choice: pred<N>, a: vec<N, T>, b: vec<N, T>) -> y: vec<N, T>
  attr pmode in ["zero", "merge"] default "zero"
  evidence tested "PTOAS vmi_new/mask-select-store"
  y = [choice[i] ? a[i] : b[i] for i in 0..N]
