# Constants, broadcasts and permutations.
dialect pto.vmi

fact vmi_select_range open "What vselr gives for an index past its last lane." "PTOAS vmi-isa/03 calls it unspecified"

# A constant.
op constant() -> y: vec<N, T>
  attr value: ints
  where len(value) == N else "the constant does not have {N} lanes"
  evidence documented "PTOAS VMIOps.td"
  y = [const(value[i], bits(T)) for i in 0..N]

# A scalar, in every lane.
op vbrc | broadcast(x: scalars(T)) -> y: vec<N, T>
  evidence tested "PTOAS vmi_new/kernels/tquant-int8-sym-8x128"
  y = x

# Each lane, repeated across its group.
op vbrc | broadcast | group_broadcast(x: vec<G, T>) -> y: vec<N, T>
  attr group in (op == "vbrc" ? [G] : []) default none
  attr num_groups in (op == "group_broadcast" ? [G] : [])
  where G == 1 || group != none || op == "group_broadcast" else "without groups, the source has one lane"
  where N % G == 0 else "{G} groups do not divide {N} lanes"
  evidence tested "PTOAS vmi_new/group-broadcast-multi-consumer"
  y = vmi_repeat(x, N)

# Counts up or down from `base`, and starts again in each group.
op vci | iota | group_iota(base: scalars(T)) -> y: vec<N, T>
  where T in Ints + [f16, f32]
  attr order in ["ASC", "DESC"] default "ASC"
  attr group: int default 1
  where group > 0 && N % group == 0 else "{group} groups do not divide {N} lanes"
  evidence documented "PTOAS vmi-isa/02"
  y = [iota(T, base, (order == "ASC" ? 1 : -1) * (i % (N / group))) for i in 0..N]

# The lane of `x` that each index names.
op vselr(x: vec<N, T>, indices: vec<N, I>) -> y: vec<N, T>
  where I in Ints && bits(I) == bits(T) else "the indices are integers as wide as the values"
  evidence documented "PTOAS vmi-isa/03"
  for i in 0..N
    let lane = x[indices[i]]
    y[i] = zext(indices[i], 32) < N ? lane : unknown(vmi_select_range, lane, indices[i])

# The lanes that `indices` names.
op shuffle(x: vec<M, T>) -> y: vec<N, T>
  attr indices: ints
  where len(indices) == N && !(false in [i >= 0 && i < M for i in indices]) else "it takes {N} indices below {M}"
  evidence documented "PTOAS VMIOps.td"
  y = [x[i] for i in indices]

# `vintlv` forms a0 b0 a1 b1 ... and cuts that in half. `vdintlv` is its inverse. The mask has no effect.
op vintlv | vdintlv(a: vec<N, T>, b: vec<N, T>, ignored: pred<N>) -> (low: vec<N, T>, high: vec<N, T>)
  attr pmode in VmiModes default "zero"
  evidence documented "PTOAS vmi-isa/09 and VMIToVPTO.cpp"
  let both = [i < N ? a[i] : b[i - N] for i in 0..2 * N]
  let moved = op == "vintlv" ? interleave(a, b) : every(2, 0, both) + every(2, 1, both)
  low = moved[0..N]
  high = moved[N..2 * N]

# Deals the lanes in turn to two, three or four channels.
op channel_split(x: vec<M, T>) -> (a: vec<N, T>, b: vec<N, T>, c?: vec<N, T>, d?: vec<N, T>)
  where k in 2..5
  where M == k * N else "{M} lanes do not make two, three or four channels of {N}"
  evidence documented "PTOAS VMIOps.td"
  if k != (c == none ? 2 : d == none ? 3 : 4): refuse("the channels and the source differ in size")
  a = every(k, 0, x)
  b = every(k, 1, x)
  if k > 2: c = every(k, 2, x)
  if k > 3: d = every(k, 3, x)

# Takes a lane from each channel in turn.
op channel_merge(channels*: vec<M, T>) -> y: vec<N, T>
  evidence documented "PTOAS VMIOps.td"
  if N != len(channels) * M
    refuse("the channels and the result differ in size")
    y = 0
  else
    y = [channels[i % len(channels)][i / len(channels)] for i in 0..N]

# The active lanes, moved to the front.
op compress(x: vec<N, T>, mask: pred<N>) -> y: vec<N, T>
  evidence documented "PTOAS VMIOps.td"
  y = compress([when(mask[i], x[i]) for i in 0..N])

# How many active lanes come before each lane.
op active_prefix_index(mask: pred<N>) -> y: vec<N, T>
  where T in [i8, i16, i32]
  evidence documented "PTOAS VMIOps.td"
  let count = const(0, bits(T))
  for i in 0..N
    y[i] = count
    count = count + zext(mask[i], bits(T))
