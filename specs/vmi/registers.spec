# Where logical vectors meet registers. `optimize` puts these around what it lowers by rote, such as a reduction.
# They are in no file that it writes.
dialect lanesmith

# The registers that hold a logical vector, in order. Lanes past its end are arbitrary.
op split(x: vec<N, T>) -> regs*: vreg<T>
  evidence documented "PTOAS vmi-isa/00"
  regs = [[r * lanes(T) + i < N ? x[r * lanes(T) + i] : unspecified for i in 0..lanes(T)] for r in 0..len(regs)]

# The logical vector made of the first `slots` lanes of each register.
op join(regs*: vreg<T>) -> y: vec<N, T>
  attr slots: int
  where slots > 0 && slots <= lanes(T) else "a register has no {slots} lanes"
  evidence documented "PTOAS vmi-isa/00"
  y = [i / slots < len(regs) ? regs[i / slots][i % slots] : unspecified for i in 0..N]
