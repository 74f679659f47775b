# What the vector unit does to one lane, under the CTRL register. VPTO and VMI share these.

fact float_rounding assumed "Float arithmetic rounds ties to even and underflows gradually."
  "no source says; no flushing is mentioned"
fact float_extremes assumed "A NaN operand of a minimum or maximum gives NaN, and -0 is below +0."
  "PTO-Gym vmin-f32-exceptional for vmin; the vendor's Max and Min for the zeros"
fact saturating_integers documented "With CTRL bit 53 set, integer arithmetic saturates."
  "the vendor's SetCtrlSpr"
fact ctrl_saturation documented "With CTRL bit 60 set, bits 48 and 59 decide saturation, and the instruction does not."
  "the vendor's SetCtrlSpr"
fact ctrl_keeps_nan documented "With CTRL bit 50 set, a saturating conversion to fp8 keeps NaN."
  "the vendor's SetCtrlSpr"
fact ctrl_bit_for_f16 open "With CTRL bit 60 set, bit 48 or bit 59 steers f32 to f16 and bf16."
  "the vendor's SetCtrlSpr says 48; pto-isa TCvt sets 59"
fact negative_shift open "What a shift by a negative count gives."
  "the vendor's ShiftLeft and ShiftRight leave it undefined"
fact relu_of_nan open "What the ReLU of a NaN is."
  "PTOAS gives both a comparison and a maximum"
fact f16_sum_precision open "The precision of the partial sums in an f16 reduction."
  "no source says"

def ctrl(bit) = special("ctrl")[bit]

def integer_op(name, T, operands, wrapped) =
  ctrl(53) ? given(saturating_integers, arithmetic(name, T, operands, "SAT")) : wrapped

# Only f16 can saturate. What it does with bit 60 clear is open.
def float_op(name, T, operands)
  rely float_rounding
  if T != f16: return arithmetic(name, T, operands)
  return !ctrl(60) ? arithmetic(name, T, operands, "OPEN")
    : given(ctrl_saturation, ctrl(48) ? arithmetic(name, T, operands) : arithmetic(name, T, operands, "SAT"))

def add(T, a, b) = is_integer(T) ? integer_op("add", T, [a, b], a + b) : float_op("add", T, [a, b])
def sub(T, a, b) = is_integer(T) ? integer_op("sub", T, [a, b], a - b) : float_op("sub", T, [a, b])
def mul(T, a, b) = is_integer(T) ? integer_op("mul", T, [a, b], a * b) : float_op("mul", T, [a, b])
# a*b + c, rounded once.
def fma(T, a, b, c) = is_integer(T) ? integer_op("fma", T, [a, b, c], a*b + c) : float_op("fma", T, [a, b, c])
def neg(T, a) = is_integer(T) ? integer_op("neg", T, [a], -a) : arithmetic("neg", T, [a])
def abs(T, a) = is_integer(T) ? integer_op("abs", T, [a], arithmetic("abs", T, [a])) : arithmetic("abs", T, [a])

def extreme(name, T, a, b)
  if !is_integer(T): rely float_extremes
  return arithmetic(name, T, [a, b])
def min(T, a, b) = extreme("min", T, a, b)
def max(T, a, b) = extreme("max", T, a, b)

# These are not correctly rounded, so a proof knows nothing about them but that they are functions.
def div(T, a, b) = arithmetic("div", T, [a, b])
def exp(T, a) = arithmetic("exp", T, [a])
def ln(T, a) = arithmetic("ln", T, [a])
def sqrt(T, a) = arithmetic("sqrt", T, [a])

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

def relu(T, a)
  let clamped = arithmetic("max", T, [a, 0])
  return is_nan(T, a) ? unknown(relu_of_nan, const(0, bits(T)), a) : clamped
def leaky_relu(T, a, slope) = at_most(T, const(0, bits(T)), a) ? a : mul(T, a, slope)

# The count is signed, and may be of another width. From the lane's width up, it leaves only the fill.
def shift_count(a, n) = bits(n) <= bits(a) ? zext(n, bits(a)) : n > bits(a) ? bits(a) : zext(n, bits(a))
# The three kinds of shift need not agree on a negative count.
def unless_negative(kind, n, a, shifted) = slt(n, 0) ? unknown(negative_shift, shifted, a, n, const(kind, 2)) : shifted
def shl(T, a, n) = unless_negative(0, n, a, a << shift_count(a, n))
def shr(T, a, n) = is_unsigned(T) ? unless_negative(1, n, a, a >> shift_count(a, n))
  : unless_negative(2, n, a, ashr(a, shift_count(a, n)))

def extend(T, a, width) = is_unsigned(T) ? zext(a, width) : sext(a, width)

def iota(T, base, i) = is_integer(T) ? base + zext(const(i, 64), bits(T)) : add(T, base, number(T, i))

def wrapping_add(T, a, b) = a + b
# The sum that a reduction takes.
def sum_lanes(T, items)
  if is_integer(T): return tree(wrapping_add, T, items)
  let total = tree(add, T, items)
  return T == f16 && len(items) > 2 ? unknown(f16_sum_precision, total) : total

# Whether a conversion whose `sat` is "SAT", "NOSAT" or none saturates.
def saturates(S, D, sat)
  if sat == none: return false
  let steered = is_integer(D) ? ctrl(59)
    : S == f32 && D in Floats ? (ctrl(48) == ctrl(59) ? ctrl(48) : choose(ctrl_bit_for_f16, ctrl(48), ctrl(59)))
    : ctrl(48)
  return ctrl(60) ? given(ctrl_saturation, !steered) : const(sat == "SAT", 1)

def convert_lane(S, D, x, rnd, saturating) =
  !saturating ? convert(S, D, x, rnd, "NOSAT")
  : D in Fp8 && ctrl(50) ? given(ctrl_keeps_nan, convert(S, D, x, rnd, "SAT_KEEP_NAN"))
  : convert(S, D, x, rnd, "SAT")

def cast(S, D, x, rnd, sat) = convert_lane(S, D, x, rnd, saturates(S, D, sat))
