# Unaligned streams. An align state holds up to 32 bytes, the address that they belong to, and their count.

dialect pto

fact stale_load_state open "What vldus gives when its state was primed for another block."
  "the vendor's LoadUnAlign covers only consecutive loads"
fact ar_on_entry open "What the register AR holds before the kernel has cleared it."
  "on a board it holds what earlier code left there (notes on pypto_pro)"

scratch "the register AR": "ar", "ar_is_set"
scratch "the count of the last vsqz": "sqzn"

# Until AR is cleared, what goes through it is unknown. Its address is left at 0, so that a proof can still follow it.
def through_ar(x) = special("ar_is_set") != 0 ? x : unknown(ar_on_entry, x)

def align_state(held, at, count) = flatten([held, [offset_of(at), zext(buffer(at), 64), count], filled(8, const(0, 8))])
def held_bytes(state) = state.b8[0..32]
def held_count(state) = state.b64[6]
def belongs_to(state, at) = state.b64[4] == offset_of(at) && state.b32[10] == buffer(at)

def past_boundary(at) = offset_of(at) & 31

# Starts a load stream: keeps the aligned block around an address.
op vldas(at: ub<P>) -> state: align
  evidence tested "PTO-Gym vldas-vldus-state-chain"
  let block = at - past_boundary(at)
  state = align_state(load(block, 32), block, const(32, 64))

# Loads 256 bytes from an element-aligned address. Those before the first 32-byte boundary come from the state. It reads
# on to the end of the last block and keeps that, so the new state suits the address 256 bytes on.
op vldus(at: ub<P>, state: align, increment?: index) -> (y: vreg<T>, next_state: align, next?: ub<P>)
  evidence tested "PTO-Gym vldas-vldus-state-chain"
  aligned(at, bytes(P))
  let skew = past_boundary(at)
  let fresh = load(at, 256)
  y = fresh
  for i in 0..31
    let held = held_bytes(state)[skew + i]
    y.b8[i] = skew == 0 || skew + i >= 32 ? fresh[i]
      : belongs_to(state, at - skew) ? held : unknown(stale_load_state, fresh[i], held, state.b64[4])
  let last = at - skew + 256
  # An aligned load reads no further block, so its state gets an address that no block has.
  next_state = align_state(skew == 0 ? held_bytes(state) : load(last, 32), skew == 0 ? at + 1 : last, const(32, 64))
  next = increment == none ? at : at + increment * bytes(vpto ? T : P)

# `vldas`, then `vldus`.
op uvld(base: ub<P>, offset: index) -> y: vreg<T>
  evidence documented "PTOAS expands it to vldas and vldus"
  let at = base + offset * bytes(T)
  aligned(at, bytes(T))
  y = load(at, 256)

# Starts a store stream, with nothing held.
op init_align() -> state: align
  evidence tested "PTO-Gym vstas-vstus-offset-update"
  state = 0

def goes_on(state, at)
  require(held_count(state) == 0 || belongs_to(state, at), "an unaligned store stream must go on where it ended")

def flush(state, at)
  let count = held_count(state)
  goes_on(state, at)
  if count != 0: store(at - count, [when(count > i, held_bytes(state)[i]) for i in 0..31])

# Adds the first `length` bytes of `data` to a stream at `at`. What lies past the last 32-byte boundary is held back.
def append(state, at, data, length)
  let count = held_count(state)
  let reach = past_boundary(at) + length & ~31
  let written = reach == 0 ? reach : reach - past_boundary(at)
  if reach != 0
    flush(state, at)
    store(at, [when(written > i, data[i]) for i in 0..len(data)])
  else
    goes_on(state, at)
  let kept = reach == 0 ? count : 0
  let held = [kept > i ? held_bytes(state)[i] : data[written + i - kept] for i in 0..32]
  return align_state(held, at + length, kept + length - written)

# Adds the first `count` elements of a register to a store stream. In CCE they are as wide as the pointer's.
op vstus(state: align, count: i32, x: vreg<T>, at: ub<P>) -> (next_state: align, next?: ub<P>)
  evidence tested "PTO-Gym vstas-vstus-offset-update"
  aligned(at, bytes(P))
  let length = zext(count, 64) * bytes(vpto ? T : P)
  require(length <= 256, "an unaligned store takes at most one register")
  next_state = append(state, at, x.b8, length)
  next = at + length

# Adds one bit for each lane of a mask to a store stream. The address must be aligned to those 16 or 8 bytes.
op pstu(state: align, p: mask<bytes(P)>, at: ub<P>) -> (next_state: align, next: ub<P>)
  where P in [i16, u16, i32, u32]
  evidence tested "PTO-Gym pstu-state-advance-boundary"
  let flags = every(bytes(P), 0, p)
  aligned(at, len(flags) / 8)
  next_state = append(state, at, packed_bits(flags), const(len(flags) / 8, 64))
  next = at + len(flags) / 8

# Ends a store stream: writes what is held. The offset, in elements, must lead to the stream's end.
op vstas(state: align, base: ub<P>, offset: i32) -> next?: ub<P>
  evidence tested "PTO-Gym vstas-vstus-offset-update"
  let step = sext(offset, 64) * bytes(P)
  flush(state, accessed(base, step, next))
  next = base + step

# Adds what the last `vsqz` kept to a store stream at `base` plus the register AR, which POST_UPDATE then advances.
op vstur(state: align, x: vreg<T>, base: ub<P>) -> next_state: align
  attr mode in ["POST_UPDATE", "NO_POST_UPDATE"]
  evidence tested "PTO-Gym vstur"
  next_state = append(state, base + special("ar"), [through_ar(byte) for byte in x.b8], special("sqzn"))
  if mode == "POST_UPDATE": set_special("ar", special("ar") + special("sqzn"))

# Ends a store stream at `base` plus AR.
op vstar(state: align, base: ub<P>)
  evidence tested "PTO-Gym vstar"
  flush(state, base + special("ar"))

# Clears AR.
op sprclr()
  attr spr in ["AR"]
  evidence tested "PTO-Gym vstur"
  set_special("ar", 0)
  set_special("ar_is_set", 1)

# Reads AR, which counts bytes. Only CCE has it.
op get_ar() -> y: i64
  unlisted if vpto
  evidence documented "the vendor's GetSpr"
  y = through_ar(special("ar"))

# Stores AR as 32 bits. The offset of `sprsti` counts words, and that of `sprsts` bytes.
op sprsti | sprsts(base: ub<P>, offset: i32) -> next?: ub<P>
  where P in [i32, u32]
  attr spr in ["AR"]
  evidence tested "PTOAS spr-store-post-update"
  let step = sext(offset, 64) * (op == "sprsti" ? 4 : 1)
  store_element(P, accessed(base, step, next), through_ar(special("ar")[0..32]))
  next = base + step
