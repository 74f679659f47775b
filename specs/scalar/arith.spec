dialect arith

let ScalarInts = [i1, index] + Ints + Int64
let ScalarFloats = Floats + [f64]

fact poison open "What MLIR's poison value becomes: a shift by the width or more gives it."
  "MLIR's arith dialect"
fact float_out_of_range open "What a scalar conversion gives for a NaN, or a float that its integer type cannot hold."
  "MLIR's arith dialect makes it poison, and C++ leaves it undefined"
fact extreme_of_zeros open "Which of -0 and +0 minnumf and maxnumf give."
  "MLIR's arith dialect allows either"

# The value of a float is its bits.
op constant() -> y: T
  attr value: int
  evidence tested "nearly every upstream test kernel"
  y = zext(const(value, 64), bits(T))

# Integers wrap at their width.
op addi | subi | muli | andi | ori | xori | minsi | maxsi | minui | maxui(a: T, b: T) -> y: T
  where T in ScalarInts
  evidence tested "MLIR's arith dialect"
  form op = "addi": y = a + b
  form op = "subi": y = a - b
  form op = "muli": y = a * b
  form op = "andi": y = a & b
  form op = "ori": y = a | b
  form op = "xori": y = a ^ b
  form op = "minsi": y = slt(a, b) ? a : b
  form op = "maxsi": y = slt(a, b) ? b : a
  form op = "minui": y = a < b ? a : b
  form op = "maxui": y = a < b ? b : a

op shli | shrui | shrsi(a: T, n: T) -> y: T
  where T in ScalarInts
  evidence tested "MLIR's arith dialect"
  form op = "shli": let shifted = a << n
  form op = "shrui": let shifted = a >> n
  form op = "shrsi": let shifted = ashr(a, n)
  y = n <= bits(T) - 1 ? shifted : unknown(poison, shifted, a, n)

# Division by zero is a fault.
op divui | remui | ceildivui(a: T, b: T) -> y: T
  where T in ScalarInts
  evidence tested "MLIR's arith dialect"
  require(b != 0, "division by zero")
  form op = "divui": y = a / b
  form op = "remui": y = a % b
  form op = "ceildivui": y = a / b + zext(a % b != 0, bits(T))

# Division by zero is a fault, and so is a quotient that overflows.
op divsi | remsi | ceildivsi | floordivsi(a: T, b: T) -> y: T
  where T in ScalarInts
  evidence tested "MLIR's arith dialect"
  require(b != 0, "division by zero")
  if op != "remsi": require(b != -1 || a != 1 << bits(T) - 1, "the quotient overflows")
  let rest = srem(a, b)
  form op = "divsi": y = sdiv(a, b)
  form op = "remsi": y = rest
  form op = "ceildivsi": y = sdiv(a, b) + zext(rest != 0 && slt(rest, 0) == slt(b, 0), bits(T))
  form op = "floordivsi": y = sdiv(a, b) - zext(rest != 0 && slt(rest, 0) != slt(b, 0), bits(T))

op cmpi(a: T, b: T) -> y: i1
  where T in ScalarInts
  evidence tested "MLIR's arith dialect"
  form predicate = "eq": y = a == b
  form predicate = "ne": y = a != b
  form predicate = "slt": y = slt(a, b)
  form predicate = "sle": y = !slt(b, a)
  form predicate = "sgt": y = slt(b, a)
  form predicate = "sge": y = !slt(a, b)
  form predicate = "ult": y = a < b
  form predicate = "ule": y = a <= b
  form predicate = "ugt": y = a > b
  form predicate = "uge": y = a >= b

op index_cast | index_castui | extsi | extui | trunci(a: S) -> y: D
  where S in ScalarInts
  where D in ScalarInts
  evidence tested "MLIR's arith dialect"
  form op in ["index_cast", "index_castui"]
    where (S == index) != (D == index) else "exactly one of the two types must be index"
  form op in ["extsi", "extui"]
    where bits(D) > bits(S) else "{D} must be wider than {S}"
  form op = "trunci"
    where bits(D) < bits(S) else "{D} must be narrower than {S}"
  y = op in ["index_cast", "extsi"] ? sext(a, bits(D)) : zext(a, bits(D))

op bitcast(a: S) -> y: D
  where bits(S) == bits(D) else "{S} and {D} must be equally wide"
  evidence tested "MLIR's arith dialect"
  y = a

# Picks one of two values of any type.
op select(c: i1, a: T, b: T) -> y: T
  evidence tested "MLIR's arith dialect"
  y = c ? a : b
op select(c: i1, a: ub<T>, b: ub<T>) -> y: ub<T>
  evidence tested "MLIR's arith dialect"
  y = c ? a : b
op select(c: i1, a: gm<T>, b: gm<T>) -> y: gm<T>
  evidence tested "MLIR's arith dialect"
  y = c ? a : b
op select(c: i1, a: vreg<T>, b: vreg<T>) -> y: vreg<T>
  evidence tested "MLIR's arith dialect"
  unlisted
  y = c ? a : b
op select(c: i1, a: mask<w>, b: mask<w>) -> y: mask<w>
  evidence tested "MLIR's arith dialect"
  unlisted
  y = c ? a : b
op select(c: i1, a: vec<N, T>, b: vec<N, T>) -> y: vec<N, T>
  evidence tested "MLIR's arith dialect"
  y = c ? a : b
op select(c: i1, a: pred<N>, b: pred<N>) -> y: pred<N>
  evidence tested "MLIR's arith dialect"
  y = c ? a : b

def as_f64(T, a) = T == f64 ? a : convert(T, f64, a, "R", "NOSAT")

# The scalar unit does not share the vector unit's approximations. Going through f64 keeps the two apart in a proof,
# and rounds a quotient or a root correctly.
def through_f64(name, T, operands)
  let exact = arithmetic(name, f64, [as_f64(T, a) for a in operands])
  return T == f64 ? exact : convert(f64, T, exact, "R", "NOSAT")

def number_extreme(name, T, a, b)
  let found = arithmetic(name, T, [a, b])
  let both_zeros = a != b && (a | b) << 1 == 0
  return is_nan(T, a) ? b : is_nan(T, b) ? a : both_zeros ? unknown(extreme_of_zeros, found, a) : found

# Scalar floats follow IEEE 754, whatever CTRL holds.
op addf | subf | mulf | divf | minimumf | maximumf | minnumf | maxnumf(a: T, b: T) -> y: T
  where T in ScalarFloats
  evidence documented "MLIR's arith dialect"
  form op = "addf": y = arithmetic("add", T, [a, b])
  form op = "subf": y = arithmetic("sub", T, [a, b])
  form op = "mulf": y = arithmetic("mul", T, [a, b])
  form op = "divf": y = through_f64("div", T, [a, b])
  form op = "minimumf": y = arithmetic("min", T, [a, b])
  form op = "maximumf": y = arithmetic("max", T, [a, b])
  form op = "minnumf": y = number_extreme("min", T, a, b)
  form op = "maxnumf": y = number_extreme("max", T, a, b)

op negf(a: T) -> y: T
  where T in ScalarFloats
  evidence documented "MLIR's arith dialect"
  y = a ^ 1 << bits(T) - 1

op cmpf(a: T, b: T) -> y: i1
  where T in ScalarFloats
  evidence documented "MLIR's arith dialect"
  let unordered = is_nan(T, a) || is_nan(T, b)
  form predicate in ["oeq", "one", "olt", "ole", "ogt", "oge"]
    y = !unordered && compare(T, Comparisons[position(OrderedComparisons, predicate)], a, b)
  form predicate in ["ueq", "une", "ult", "ule", "ugt", "uge"]
    y = unordered || compare(T, Comparisons[position(UnorderedComparisons, predicate)], a, b)
  form predicate = "ord": y = !unordered
  form predicate = "uno": y = unordered
  form predicate = "true": y = 1
  form predicate = "false": y = 0

def with_sign(T, signed) = T == i1 ? T : ints_like(T)[signed ? 1 : 2]

def f64_power(n) = const(1023 + n, 64) << 52

# Whether the integer type D holds the whole part of a float.
def holds_whole_part(S, D, a)
  let whole = round_integral(f64, as_f64(S, a), "Z")
  let limit = f64_power(is_unsigned(D) ? bits(D) : bits(D) - 1)
  let least = is_unsigned(D) ? const(0, 64) : limit | const(1, 64) << 63
  return at_most(f64, least, whole) && less(f64, whole, limit)

# Conversions to a float round to nearest even, and those to an integer truncate.
op extf | truncf | sitofp | uitofp | fptosi | fptoui(a: S) -> y: D
  evidence documented "MLIR's arith dialect"
  form op in ["extf", "truncf"]
    where S in ScalarFloats + Fp8
    where D in ScalarFloats + Fp8
    where op == "extf" ? bits(D) > bits(S) : bits(D) < bits(S) else "it cannot turn {S} into {D}"
    y = convert(S, D, a, "R", "NOSAT")
  form op in ["sitofp", "uitofp"]
    where S in [i1] + Ints + Int64
    where D in ScalarFloats
    y = S == i1 && op == "sitofp" ? convert(s8, D, sext(a, 8), "R", "NOSAT")
      : convert(with_sign(S, op == "sitofp"), D, a, "R", "NOSAT")
  form op in ["fptosi", "fptoui"]
    where S in ScalarFloats
    where D in Ints + Int64
    let I = with_sign(D, op == "fptosi")
    let whole = convert(S, I, a, "Z", "NOSAT")
    y = holds_whole_part(S, I, a) ? whole : unknown(float_out_of_range, whole, a)

unsupported "it has no exact circuit here": "remf"

dialect math

op absf | exp | log | sqrt(a: T) -> y: T
  where T in Floats
  evidence documented "MLIR's math dialect"
  form op = "absf": y = a & ~(const(1, bits(T)) << bits(T) - 1)
  form op = "exp": y = through_f64("exp", T, [a])
  form op = "log": y = through_f64("ln", T, [a])
  form op = "sqrt": y = through_f64("sqrt", T, [a])

op absi(a: T) -> y: T
  where T in ScalarInts
  evidence documented "MLIR's math dialect"
  y = slt(a, 0) ? -a : a

op fma(a: T, b: T, c: T) -> y: T
  where T in Floats
  evidence documented "MLIR's math dialect"
  y = arithmetic("fma", T, [a, b, c])
