dialect pto

# The block that is running, and how many there are.
op get_block_idx | get_block_num() -> y: i64
  evidence tested "PTO-Gym online-softmax-update"
  y = special(op == "get_block_idx" ? "block_idx" : "block_num")

# A block runs on one vector core.
op get_subblock_idx | get_subblock_num() -> y: i64
  evidence assumed "a kernel with no cube part has one sub-block"
  y = op == "get_subblock_idx" ? 0 : 1

# Reads CTRL. Bits 48, 50, 53, 59 and 60 steer saturation.
op get_ctrl() -> y: i64
  evidence tested "pto-isa TCvt"
  y = special("ctrl")

# Writes CTRL.
op set_ctrl(value: i64)
  evidence tested "pto-isa TCvt"
  set_special("ctrl", value)

# Clears or sets one bit of a scalar.
op sbitset0 | sbitset1(value: i64, bit: i64) -> y: i64
  evidence tested "pto-isa TCvt"
  require(bit < 64, "the bit number is not from 0 to 63")
  y = op == "sbitset1" ? value | 1 << bit : value & ~(1 << bit)
