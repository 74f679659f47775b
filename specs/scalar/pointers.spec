dialect pto

let UnifiedBuffer = -1

# Changes a pointer's element type, or turns a byte address in UB into a pointer and back.
op castptr(a: ub<S>) -> y: ub<D>
  evidence tested "PTO-Gym issue-173-vsts-signed-signless"
  y = a
op castptr(a: gm<S>) -> y: gm<D>
  evidence tested "PTO-Gym online-softmax-update"
  y = a
op castptr | inttoptr(a: S) -> y: ub<D>
  where S in ScalarInts
  evidence tested "nearly every upstream test kernel"
  y = address(UnifiedBuffer, zext(a, 64))
op castptr | inttoptr(a: S) -> y: gm<D>
  unsupported "a GM pointer must come from an argument, not from an integer"
op castptr | ptrtoint(a: ptr<S>) -> y: D
  where D in ScalarInts
  evidence documented "PTOAS vpto-spec.md"
  if buffer(a) != UnifiedBuffer: refuse("the address of a pointer argument is not known")
  y = zext(offset_of(a), bits(D))

# Moves a pointer by a number of its elements.
op addptr(base: ub<T>, offset: index) -> y: ub<T>
  evidence tested "PTO-Gym vmrgsort4"
  y = base + offset * bytes(T)
op addptr(base: gm<T>, offset: index) -> y: gm<T>
  evidence tested "PTO-Gym online-softmax-update"
  y = base + offset * bytes(T)

# One element, through the scalar pipe.
op load_scalar | load | ld_dev(base: ptr<T>, offset: index) -> y: scalars(T)
  pipe "PIPE_S"
  evidence tested "PTO-Gym load-store-scalar-ub"
  let at = base + offset * bytes(T)
  aligned(at, bytes(T))
  y = zext(join(load(at, bytes(T))), bits(T))

def store_element(T, at, value)
  aligned(at, bytes(T))
  store(at, [zext(value, 8 * bytes(T))])

# One element, through the scalar pipe.
op store_scalar | store(base: ptr<T>, offset: index, value: scalars(T))
  pipe "PIPE_S"
  evidence tested "PTO-Gym load-store-scalar-ub"
  store_element(T, base + offset * bytes(T), value)

# As `store_scalar`, past the data cache.
op st_dev(value: scalars(T), base: gm<T>, offset: index)
  pipe "PIPE_S"
  evidence documented "PTOAS micro-ISA 18"
  store_element(T, base + offset * bytes(T), value)
