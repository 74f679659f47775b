dialect pto

let Pipes = ["PIPE_S", "PIPE_V", "PIPE_M", "PIPE_MTE1", "PIPE_MTE2", "PIPE_MTE3", "PIPE_FIX"]
let Events = ["EVENT_ID" + text(i) for i in 0..8]

# What `dst_pipe` does after the wait follows what `src_pipe` did before the set.
op set_flag | wait_flag()
  attr src_pipe in Pipes
  attr dst_pipe in Pipes
  attr event_id in Events
  evidence tested "nearly every upstream test kernel"
  (op == "set_flag" ? set_flag : wait_flag)(src_pipe, dst_pipe, position(Events, event_id))

# The same, with the event as an operand.
op set_flag_dyn | wait_flag_dyn(event: index)
  attr src_pipe in Pipes
  attr dst_pipe in Pipes
  evidence documented "PTOAS micro-ISA 1"
  require(event < len(Events), "the event is not from 0 to 7")
  (op == "set_flag_dyn" ? set_flag : wait_flag)(src_pipe, dst_pipe, event)

# A pipe takes a buffer lock after the pipe that held it has released it.
op get_buf | rls_buf()
  attr op_type in Pipes
  attr buf_id in 0..32
  attr mode in [0] default 0
  evidence tested "PTO-Gym vadd"
  (op == "get_buf" ? acquire : release)(op_type, buf_id)

# The same, with the lock as an operand.
op get_buf_dyn | rls_buf_dyn(lock: index)
  attr op_type in Pipes
  attr mode in [0] default 0
  evidence documented "PTOAS micro-ISA 1"
  require(lock < 32, "the buffer lock is not from 0 to 31")
  (op == "get_buf_dyn" ? acquire : release)(op_type, lock)

# Waits for all that a pipe has been given.
op barrier()
  attr pipe in Pipes + ["PIPE_ALL"]
  evidence tested "nearly every upstream test kernel"
  barrier(pipe)

# Orders accesses inside a vector scope. V is the vector pipe, and a bare LD or ST is the scalar pipe's.
op mem_bar()
  attr kind in ["VV_ALL", "VST_VLD", "VLD_VST", "VST_VST", "VS_ALL", "VST_LD", "VLD_ST", "VST_ST",
                "SV_ALL", "ST_VLD", "LD_VST", "ST_VST", "SS_ALL", "ST_LD", "LD_ST", "ST_ST"]
  evidence tested "pto-isa TCvt"
  memory_barrier(kind)

# Waits for the scalar pipe's accesses.
op dsb()
  attr mem in ["ALL", "DDR", "UB", "SEQ"]
  evidence documented "PTOAS micro-ISA 1"
  barrier("PIPE_S")

# Cleans the scalar data cache. Caches are not modelled, so it changes nothing.
op dcci(at: ptr<T>)
  attr cache in ["SINGLE_CACHE_LINE", "ENTIRE_DATA_CACHE"]
  attr dst in ["CACHELINE_ALL", "CACHELINE_UB", "CACHELINE_OUT", "CACHELINE_ATOMIC"] default none
  evidence assumed "the scalar pipe's view of GM is taken to be coherent"
