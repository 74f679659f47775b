# Ops that other languages need once they are read as MLIR.

dialect builtin

# Changes only the signedness of an integer.
op unrealized_conversion_cast(a: S) -> y: D
  where is_integer(S) && is_integer(D) && bits(S) == bits(D) else "it takes integers of one width, not {S} and {D}"
  evidence tested "MLIR's builtin dialect"
  y = a

dialect cf

# Faults unless the condition holds.
op assert(holds: i1)
  attr msg: text default "an assertion fails"
  evidence tested "MLIR's cf dialect"
  require(holds, msg)

dialect lanesmith

# The contents of a variable that C++ leaves uninitialised.
op undef() -> y: T
  evidence tested "the C++ standard"
  y = unspecified
op undef() -> y: vreg<T>
  evidence tested "the C++ standard"
  y.b8 = unspecified
op undef() -> y: mask
  evidence tested "the C++ standard"
  y = unspecified
op undef() -> y: align
  evidence assumed "pto-isa starts its store streams from a vector_align that it never sets"
  y = 0
