dialect pto

unsupported "it belongs to the cube unit, and only the vector unit is modelled"
  "mad*", "mte_l*", "mte_gm_l1*", "mte_ub_l1", "copy_cbuf*", "copy_gm_to_cbuf*", "copy_ubuf_to_cbuf", "copy_matrix*"
  "load_cbuf*", "create_cbuf_matrix", "raw_fill_l1", "set_loop1_stride_outtol1", "set_loop2_stride_outtol1"
  "set_loop_size_outtol1", "set_loop3_para", "set_channel_para", "set_mte2_nz_para", "set_pad_val_outtol1"
  "set_quant_pre", "set_relu_alpha", "set_fix_clip_relu", "set_fpc"

unsupported "it is a SIMT op, and only the vector unit is modelled"
  "simt*", "store_vfsimt_info", "get_tid*", "get_lane*", "get_block_dim*", "get_grid_dim*", "get_block_idx_*"
  "get_veccoreid", "get_clock*", "atomic_*", "shuffle_*", "vote_*", "redux_*", "syncthreads", "threadfence*"
  "ldg", "stg", "prmt", "mulhi", "mul_i32toi64", "sqrt", "absf", "exp", "log", "sin", "cos", "ceil", "floor", "rint"
  "round", "fmin", "fmax", "pow", "fma", "convert", "keep", "resume"

unsupported "no public source says what it computes"
  "vselrv2", "vaddreluconv", "vmulconv", "set_store_atomic_cfg"
