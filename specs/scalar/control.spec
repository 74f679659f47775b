dialect pto

# The block that is running, and how many there are.
op get_block_idx | get_block_num() -> y: i64
  evidence tested "PTO-Gym online-softmax-update"
  y = special(op == "get_block_idx" ? "block_idx" : "block_num")

# A block runs on one vector core.
op get_subblock_idx | get_subblock_num() -> y: i64
  evidence assumed "a kernel with no cube part has one sub-block"
  y = op == "get_subblock_idx" ? 0 : 1

fact other_ctrl_bits assumed "Of CTRL, only bits 6 to 10, 48, 50, 53, 59 and 60 change what a vector op or a DMA does."
  "the other bits are not modelled"

let ModelledCtrlBits = [6, 7, 8, 9, 10, 48, 50, 53, 59, 60]

# Reads CTRL. Bits 48, 50, 53, 59 and 60 steer saturation, and bits 6 to 10 atomic transfers.
op get_ctrl() -> y: i64
  evidence tested "pto-isa TCvt"
  y = special("ctrl") | special("atomic_op") << 9

# Writes CTRL.
op set_ctrl(value: i64)
  evidence tested "pto-isa TCvt"
  if (value ^ special("ctrl")) & ~join([const(bit in ModelledCtrlBits, 1) for bit in 0..64]) != 0: rely other_ctrl_bits
  set_special("ctrl", value & ~(const(3, 64) << 9))
  set_special("atomic_op", value >> 9 & 3)

# Clears or sets one bit of a scalar.
op sbitset0 | sbitset1(value: i64, bit: i64) -> y: i64
  evidence tested "pto-isa TCvt"
  require(bit < 64, "the bit number is not from 0 to 63")
  y = op == "sbitset1" ? value | 1 << bit : value & ~(1 << bit)

fact vector_mask_on_entry open "What the mask of the A2 and A3 vector unit holds before the kernel has set it."
  "the vendor's MoveMask wants it set first"

# Register code does not use this mask, and code that does sets it first.
scratch "the vector mask of older chips": "masked_off_high", "masked_off_low", "vector_mask_is_set"

# Sets the 128 bits of the mask that the A2 and A3 vector unit uses. Of the register instructions, only `movp` reads it.
op set_vector_mask(high: i64, low: i64)
  unlisted if vpto
  evidence documented "the vendor's SetVectorMask"
  # Each register holds the lanes that are off, so that it starts with all of them on.
  set_special("masked_off_high", ~high)
  set_special("masked_off_low", ~low)
  set_special("vector_mask_is_set", 1)
