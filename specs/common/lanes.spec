# Masks, permutations and reductions over lists of lanes.

fact inactive_lanes documented "An inactive lane of a result is zero."
  "PTOAS vpto-spec.md; the vendor's Add; the CCE intrinsics header"

def inactive_lane(T) = given(inactive_lanes, const(0, 8 * bytes(T)))

# Lane i of a w-byte op obeys bit w*i alone.
def active(mask, T, i) = mask[bytes(T) * i]

# The mask in which lane i of w bytes has bit i of `flags`. The other bits are 0.
def spread(flags, w) = w == 1 ? flags : [zext(flag, w) for flag in flags]

def interleave(a, b) = flatten([[a[i], b[i]] for i in 0..len(a)])
def every(step, first, items) = [items[step*i + first] for i in 0..len(items) / step]
def filled(count, value) = [value for i in 0..count]

# Combines adjacent pairs, then adjacent pairs of those, and so on.
def tree(f, T, items)
  if len(items) == 1: return items[0]
  let pairs = [f(T, items[2*i], items[2*i + 1]) for i in 0..len(items) / 2]
  return tree(f, T, len(items) % 2 == 0 ? pairs : pairs + [items[len(items) - 1]])

def either(T, a, b) = a || b
def any_of(flags) = tree(either, i1, flags)

def log2(n) = n <= 1 ? 0 : 1 + log2(n / 2)
