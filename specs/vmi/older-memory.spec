# The spellings that `vload` and `vstore` replace, and those that have no unified op.
dialect pto.vmi

# Loads consecutive elements.
op load(base: ub<T>, offset: index) -> y: vec<N, T>
  evidence tested "PTOAS vmi_new/integer-cast-layout-runtime"
  y = vmi_read(base + offset * bytes(T), T, N)

# Stores the active lanes to consecutive elements.
op masked_store(value: vec<N, T>, base: ub<T>, offset: index, mask: pred<N>)
  evidence documented "PTOAS VMIOps.td"
  vmi_write(base + offset * bytes(T), T, [when(mask[i], value[i]) for i in 0..N])

# Stores every lane.
op store(value: vec<N, T>, base: ub<T>, offset: index)
  evidence tested "PTOAS vmi_new/integer-cast-layout-runtime"
  vmi_write(base + offset * bytes(T), T, value)

# Loads the element at each active lane's index, and takes the other lanes from `passthru`.
op gather(base: ub<T>, indices: vec<N, I>, mask: pred<N>, passthru: vec<N, T>) -> y: vec<N, T>
  where I in VmiIndices
  evidence documented "PTOAS VMIOps.td"
  for i in 0..N: y[i] = vmi_read_lane(base + zext(indices[i], 64) * bytes(T), T, mask[i], passthru[i])

# Loads rows that lie `stride` apart: a whole group from each, or one element for each group.
op group_load | group_slot_load | group_broadcast_load(base: ub<T>, offset: index, stride: index) -> y: vec<N, T>
  attr num_groups: int
  where num_groups > 0 && N % num_groups == 0 else "{num_groups} groups do not divide {N} lanes"
  where op != "group_slot_load" || N == num_groups else "the result has one lane for each group"
  evidence documented "PTOAS VMIOps.td"
  let length = op == "group_load" ? N / num_groups : 1
  y = vmi_repeat(vmi_read_rows(base + offset * bytes(T), T, stride, num_groups, length), N)

# Stores each group to its row.
op group_store(value: vec<N, T>, base: ub<P>, offset: index, stride: index)
  attr num_groups: int
  where num_groups > 0 && N % num_groups == 0 else "{num_groups} groups do not divide {N} lanes"
  where vmi_stores_as(T, P) else "{T} cannot be stored through a pointer to {P}"
  evidence documented "PTOAS VMIOps.td"
  vmi_write_rows(base + offset * bytes(P), P, stride, num_groups, value)

# As `pto.vsldb`: a block with an active lane is loaded whole, and the other blocks are 0.
op stride_load(base: ub<T>, offset: index, block_stride: i16, repeat_stride: i16, mask: pred<N>) -> y: vec<N, T>
  evidence documented "PTOAS VMIToVPTO.cpp"
  y = 0
  for j in vmi_blocks(T, N)
    let block = vmi_block(T, N, j)
    if any_of([mask[i] for i in block])
      let data = vmi_read(vmi_block_at(base + offset * bytes(T), block_stride, repeat_stride, j), T, len(block))
      for i in block: y[i] = data[i - block[0]]

# Loads the active lanes, and takes the others from `passthru`.
op masked_load(base: ub<T>, offset: index, mask: pred<N>, passthru: vec<N, T>) -> y: vec<N, T>
  evidence documented "PTOAS VMIOps.td"
  for i in 0..N: y[i] = vmi_read_lane(base + (offset + i) * bytes(T), T, mask[i], passthru[i])

# Deals consecutive elements to the active lanes, and takes the others from `passthru`.
op expand_load(base: ub<T>, offset: index, mask: pred<N>, passthru: vec<N, T>) -> y: vec<N, T>
  evidence documented "PTOAS VMIOps.td"
  let next = offset
  for i in 0..N
    y[i] = vmi_read_lane(base + next * bytes(T), T, mask[i], passthru[i])
    next = next + zext(mask[i], 64)

# Stores the active lanes with no gaps between them.
op compress_store(value: vec<N, T>, base: ub<T>, offset: index, mask: pred<N>)
  evidence documented "PTOAS VMIOps.td"
  let packed = compress([when(mask[i], value[i]) for i in 0..N])
  let filled = compress([when(mask[i], const(1, 1)) for i in 0..N])
  vmi_write(base + offset * bytes(T), T, [when(filled[i], packed[i]) for i in 0..N])
