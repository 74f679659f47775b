# What the vector unit does to one lane, under the CTRL register. VPTO and VMI share these.

fact float_rounding documented "Float arithmetic rounds ties to even and underflows gradually."
  "the vendor's precision table: 0 ulp, with subnormals"
fact float_extremes documented "A NaN operand of a minimum or maximum gives NaN, and -0 is below +0."
  "the vendor's boundary table for NaN; the vendor's Max and Min for the zeros"
fact flushed_subnormals documented "vdiv, vexp, vln and vsqrt take a subnormal operand or result as zero."
  "the vendor's precision table"
fact saturating_integers documented "With CTRL bit 53 set, integer arithmetic saturates."
  "the vendor's SetCtrlSpr"
fact ctrl_saturation documented "With CTRL bit 60 set, bit 48 decides whether floats saturate, and the instruction does not."
  "the vendor's SetCtrlSpr and boundary table; pto-isa TCvt sets bit 59 instead for f32 to f16 and bf16"
fact ctrl_integer_saturation board "With CTRL bit 60 set, bit 59, which can outlast a launch, decides whether integers saturate."
  "notes on pypto_pro; pypto-gym RFC 0007"
fact f16_overflow assumed "With CTRL bit 48 set, f16 arithmetic does not saturate, even while bit 60 is clear."
  "AscendNPU IR's InitEntryKernel sets the two bits so; the vendor covers only bit 60 set"
fact ctrl_keeps_nan documented "With CTRL bit 50 set, a saturating conversion to fp8 keeps NaN."
  "the vendor's SetCtrlSpr"
fact exact_ops_saturate open "With CTRL bit 48 clear, whether f16 to bf16 and a 16-bit vtrc saturate."
  "the vendor's boundary table says no; AscendNPU IR's InitEntryKernel says yes"
fact f16_to_s16_overflow open "Whether f16 to s16 clamps or keeps the low bits when it is not to saturate."
  "the vendor's boundary table clamps; the vendor's Cast keeps the low bits"
fact leaky_sign documented "A leaky ReLU multiplies every lane whose sign bit is set, -0 too."
  "the vendor's boundary table and asc_prelu"
fact relu_specials documented "The ReLU of a NaN is NaN, and that of -0 is +0."
  "the vendor's boundary table"
fact negative_shift open "What a shift by a negative count gives."
  "the vendor's ShiftLeft and ShiftRight leave it undefined"
fact f16_sum_precision open "The precision of the partial sums in an f16 reduction."
  "no source says"

def ctrl(bit) = special("ctrl")[bit]

def integer_op(name, T, operands, wrapped) =
  ctrl(53) ? given(saturating_integers, arithmetic(name, T, operands, "SAT")) : wrapped

# Only f16 can saturate: an infinity becomes 65504, and a NaN 0. What it does with both bits clear is open.
def float_op(name, T, operands)
  if T != f16: return arithmetic(name, T, operands)
  if ctrl(60): rely ctrl_saturation
  if ctrl(48) && !ctrl(60): rely f16_overflow
  return ctrl(48) ? arithmetic(name, T, operands) : arithmetic_under(name, T, operands, ctrl(60))
def arithmetic_under(name, T, operands, saturating) =
  saturating ? arithmetic(name, T, operands, "SAT") : arithmetic(name, T, operands, "OPEN")

def rounded_op(name, T, operands) = given(float_rounding, float_op(name, T, operands))

# A float that an arithmetic op passes on, as that op leaves it.
def passed(T, a) = T != f16 ? a : ctrl(48) ? a : float_op("max", T, [a, a])
# The same, for the ops of which the sources disagree.
def perhaps_passed(T, a) =
  T == f32 ? a : ctrl(48) ? a : choose(exact_ops_saturate, a, arithmetic("max", T, [a, a], "SAT"))

def add(T, a, b) = is_integer(T) ? integer_op("add", T, [a, b], a + b) : rounded_op("add", T, [a, b])
def sub(T, a, b) = is_integer(T) ? integer_op("sub", T, [a, b], a - b) : rounded_op("sub", T, [a, b])
def mul(T, a, b) = is_integer(T) ? integer_op("mul", T, [a, b], a * b) : rounded_op("mul", T, [a, b])
# a*b + c, rounded once.
def fma(T, a, b, c) = is_integer(T) ? integer_op("fma", T, [a, b, c], a*b + c) : rounded_op("fma", T, [a, b, c])
def neg(T, a) = is_integer(T) ? integer_op("neg", T, [a], -a) : float_op("neg", T, [a])
def abs(T, a) = is_integer(T) ? integer_op("abs", T, [a], arithmetic("abs", T, [a])) : float_op("abs", T, [a])

def extreme(name, T, a, b) = is_integer(T) ? arithmetic(name, T, [a, b]) : given(float_extremes, float_op(name, T, [a, b]))
def min(T, a, b) = extreme("min", T, a, b)
def max(T, a, b) = extreme("max", T, a, b)

# These are not correctly rounded, so a proof knows nothing about them but that they are functions.
def approximate_op(name, T, operands) = given(flushed_subnormals, float_op(name, T, operands))
def div(T, a, b) = approximate_op("div", T, [a, b])
def exp(T, a) = approximate_op("exp", T, [a])
def ln(T, a) = approximate_op("ln", T, [a])
def sqrt(T, a) = approximate_op("sqrt", T, [a])

def less(T, a, b) = !is_integer(T) ? arithmetic("lt", T, [a, b]) : is_unsigned(T) ? a < b : slt(a, b)
def equal(T, a, b) = is_integer(T) ? a == b : arithmetic("eq", T, [a, b])
def at_most(T, a, b) = is_integer(T) ? !less(T, b, a) : arithmetic("le", T, [a, b])

def with_carry(subtracts, a, b, carry) = zext(a, 33) + zext(subtracts ? ~b : b, 33) + zext(carry, 33)

let Comparisons = ["eq", "ne", "lt", "le", "gt", "ge"]
let OrderedComparisons = ["o" + mode for mode in Comparisons]
let UnorderedComparisons = ["u" + mode for mode in Comparisons]

# A NaN makes "ne" true and the others false.
def compare(T, how, a, b) =
  how == "eq" ? equal(T, a, b) : how == "ne" ? !equal(T, a, b)
  : how == "lt" ? less(T, a, b) : how == "gt" ? less(T, b, a)
  : how == "le" ? at_most(T, a, b) : at_most(T, b, a)

def relu(T, a) = is_integer(T) ? arithmetic("max", T, [a, 0]) : given(relu_specials, float_op("relu", T, [a]))
def leaky_relu(T, a, slope) = given(leaky_sign, a[bits(T) - 1] || is_nan(T, a) ? mul(T, a, slope) : passed(T, a))

# The count is signed, and may be of another width. From the lane's width up, it leaves only the fill.
def shift_count(a, n) = bits(n) <= bits(a) ? zext(n, bits(a)) : n > bits(a) ? bits(a) : zext(n, bits(a))
# The three kinds of shift need not agree on a negative count.
def unless_negative(kind, n, a, shifted) = slt(n, 0) ? unknown(negative_shift, shifted, a, n, const(kind, 2)) : shifted
def shl(T, a, n) = unless_negative(0, n, a, a << shift_count(a, n))
def shr(T, a, n) = is_unsigned(T) ? unless_negative(1, n, a, a >> shift_count(a, n))
  : unless_negative(2, n, a, ashr(a, shift_count(a, n)))

def extend(T, a, width) = is_unsigned(T) ? zext(a, width) : sext(a, width)

fact ramp_rounding assumed "A float ramp rounds base + i as an addition does."
  "no source says; one row of the vendor's boundary table would fit ties that round up"

def iota(T, base, i) =
  is_integer(T) ? base + zext(const(i, 64), bits(T)) : given(ramp_rounding, add(T, base, number(T, i)))

def wrapping_add(T, a, b) = a + b
# The sum that a reduction takes.
def sum_lanes(T, items)
  if is_integer(T): return tree(wrapping_add, T, items)
  let total = tree(add, T, items)
  return T == f16 && len(items) > 2 ? unknown(f16_sum_precision, total) : total

# Whether a conversion whose `sat` is "SAT", "NOSAT" or none saturates.
def saturates(S, D, sat)
  if sat == none: return false
  let steered = is_integer(D) ? ctrl(59) : ctrl(48)
  return ctrl(60) ? given(is_integer(D) ? ctrl_integer_saturation : ctrl_saturation, !steered) : const(sat == "SAT", 1)

def convert_unsaturated(S, D, x, rnd)
  # As plain bits, so that a proof sees through it.
  if is_integer(S) && is_integer(D) && bits(D) > bits(S) && is_unsigned(S) == is_unsigned(D): return extend(S, x, bits(D))
  let y = convert(S, D, x, rnd, "NOSAT")
  if S == f16 && D in [i16, s16]: return choose(f16_to_s16_overflow, convert(S, D, x, rnd, "SAT"), y)
  return S == f16 && D == bf16 ? perhaps_passed(D, y) : y

def convert_lane(S, D, x, rnd, saturating) =
  !saturating ? convert_unsaturated(S, D, x, rnd)
  : D in Fp8 && ctrl(50) ? given(ctrl_keeps_nan, convert(S, D, x, rnd, "SAT_KEEP_NAN"))
  : convert(S, D, x, rnd, "SAT")

def cast(S, D, x, rnd, sat) = convert_lane(S, D, x, rnd, saturates(S, D, sat))
