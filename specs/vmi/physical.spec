# Between a logical value and the physical registers that its layout fills.
dialect pto.vmi

# Where each lane of `logical` lies among `count` registers. A type with no layout is refused.
def vmi_places(logical, count)
  if places(logical) == none
    refuse("the logical type has no layout")
    return []
  if !(count - 1 in [place[0] for place in places(logical)]) || true in [place[0] >= count for place in places(logical)]
    refuse("the layout fills another number of registers")
    return []
  return places(logical)

# `count` registers of `size` lanes, with lane i of `logical` at `stride` times its place, and `gap` elsewhere.
def vmi_registers(logical, count, size, stride, gap)
  let all = filled(count * size, gap)
  let at = vmi_places(logical, count)
  for i in 0..len(at): all[at[i][0] * size + at[i][1] * stride] = logical[i]
  return [all[r * size..(r + 1) * size] for r in 0..count]

# The registers that hold a vector. The lanes that its layout leaves unused are unspecified.
op unpack(x: vec<N, T>) -> parts*: vreg<T>
  evidence documented "PTOAS VMIOps.td"
  parts = vmi_registers(x, len(parts), lanes(T), 1, unspecified)

# The same for a mask. Its other bits are 0.
op unpack(x: pred<N>) -> parts*: mask
  evidence documented "PTOAS VMIOps.td"
  parts = vmi_registers(x, len(parts), 256, bytes(element_of(x)), 0)

# The vector that these registers hold.
op pack(parts*: vreg<T>) -> y: vec<N, T>
  evidence documented "PTOAS VMIOps.td"
  y = [parts[place[0]][place[1]] for place in vmi_places(y, len(parts))]

# The same for a mask.
op pack(parts*: mask) -> y: pred<N>
  evidence documented "PTOAS VMIOps.td"
  y = [parts[place[0]][place[1] * bytes(element_of(y))] for place in vmi_places(y, len(parts))]
