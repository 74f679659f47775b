dialect pto

let Numbers = [f32, i16]
fact spare assumed "A spare lane is zero." "none"
unsupported "it is a cube op": "mad*"

def twice(f, x) = f(f(x))
def flip(x) = ~x
def total(list) = len(list) == 1 ? list[0] : list[0] + total(list[1..len(list)])

# Moves lanes about.
op turn | spin(x: vreg<T>, mask?: mask) -> y: vreg<T>
  where T in Numbers else "{T} is not a number"
  attr by in [1, 2] default 1
  evidence tested "none"
  for i in 0..lanes(T)
    y[i] = mask == none ? x[(i + by) % lanes(T)] : mask[i * bytes(T)] ? twice(flip, x[i]) : given(spare, const(0, bits(T)))

# Stores the low byte of each lane.
op put(value: vreg<T>, base: ub<T>, offset: index) -> next?: ub<T>
  let at = base + offset * bytes(T)
  form dist = "LOW"
    evidence documented "none"
    aligned(at, 32)
    store(at, [when(value[0] != 0, value.b8[i * bytes(T)]) for i in 0..4])
    next = at
  form dist = "SUM"
    unlisted
    evidence open "none"
    if offset == 0: store(at, [total([zext(load(at, 4)[i], 16) for i in 0..4])])
    next = base
