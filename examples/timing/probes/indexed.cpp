// Probes of gathers and scatters. Give each function buffers of 64 KiB that start at a multiple of 512 bytes.
// Fill `indices` with a random permutation of 0 to 8191 for 32-bit lanes, and of 0 to 16383 for 16-bit lanes.
// For `block_gather`, fill it with random multiples of 32 below 65536.
constexpr uint16_t kTrips = 128;

__aicore__ void block_gather(__ubuf__ uint32_t* indices, __ubuf__ float* in, __ubuf__ float* out) {
  __VEC_SCOPE__ {
    vector_bool all = pset_b32(PAT_ALL);
    for (uint16_t i = 0; i < kTrips; ++i) {
      vector_u32 index;
      vector_f32 x;
      vlds(index, indices, i * 64, NORM);
      vgatherb(x, in, index, all);
      vsts(x, out, i * 64, NORM_B32, all);
    }
  }
}

__aicore__ void random_scatter(__ubuf__ uint32_t* indices, __ubuf__ uint32_t* out) {
  __VEC_SCOPE__ {
    vector_bool all = pset_b32(PAT_ALL);
    for (uint16_t i = 0; i < kTrips; ++i) {
      vector_u32 index;
      vlds(index, indices, i * 64, NORM);
      vscatter(index, out, index, all);
    }
  }
}

__aicore__ void random_narrow_scatter(__ubuf__ uint16_t* indices, __ubuf__ uint16_t* out) {
  __VEC_SCOPE__ {
    vector_bool all = pset_b16(PAT_ALL);
    for (uint16_t i = 0; i < kTrips; ++i) {
      vector_u16 index;
      vlds(index, indices, i * 128, NORM);
      vscatter(index, out, index, all);
    }
  }
}

// Every lane writes another row of one bank.
__aicore__ void strided_scatter(__ubuf__ uint32_t* out) {
  __VEC_SCOPE__ {
    vector_bool all = pset_b32(PAT_ALL);
    vector_s32 index;
    vci(index, 0);
    vmuls(index, index, 128, all, MODE_ZEROING);
    for (uint16_t i = 0; i < 16; ++i) vscatter((vector_u32&)index, out + i * 8, (vector_u32&)index, all);
  }
}
