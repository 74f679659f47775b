// Probes of latencies: each trip waits for the last, so the cycles grow with the latency of one instruction.
// Give each function buffers of 64 KiB that start at a multiple of 512 bytes. Their contents do not matter.
constexpr uint16_t kTrips = 128;

#define CHAIN(NAME, T, VECTOR, STORE, STEP)               \
  __aicore__ void NAME(__ubuf__ T* in, __ubuf__ T* out) { \
    __VEC_SCOPE__ {                                       \
      vector_bool all = pset_b8(PAT_ALL);                 \
      VECTOR x, y;                                        \
      vlds(x, in, 0, NORM);                               \
      vlds(y, in, 256, NORM);                             \
      for (uint16_t i = 0; i < kTrips; ++i) {             \
        STEP;                                             \
      }                                                   \
      vsts(x, out, 0, STORE, all);                        \
    }                                                     \
  }

CHAIN(multiply_add, float, vector_f32, NORM_B32, vmadd(x, y, y, all, MODE_ZEROING))
CHAIN(scale_and_convert, float, vector_f32, NORM_B32, vmulscvt((vector_f16&)x, x, 1.0f, all, PART_EVEN))
CHAIN(distance, float, vector_f32, NORM_B32, vabsdif(x, x, y, all, MODE_ZEROING))
CHAIN(group_reduction, float, vector_f32, NORM_B32, vcgadd(x, x, all, MODE_ZEROING))
CHAIN(unsqueeze, uint32_t, vector_u32, NORM_B32, vusqz(x, all))
CHAIN(histogram, uint16_t, vector_u16, NORM_B16, dhistv2(x, (vector_u8&)y, all, Bin_N0))
CHAIN(slide, uint32_t, vector_u32, NORM_B32, vslide(x, x, y, 1))
CHAIN(modulus, uint32_t, vector_u32, NORM_B32, vmod(x, y, x, all, MODE_ZEROING))
CHAIN(mask_from_register, uint32_t, vector_u32, NORM_B32, vector_bool m; movvp(m, x, 0); vsel(x, x, y, m))
CHAIN(int4_conversion, half, vector_f16, NORM_B16, vcvt_s42f16(x, (vector_s4x2&)x, all, PART_P0, MODE_ZEROING))

// The barrier makes each load wait for the last store.
__aicore__ void full_barrier(__ubuf__ float* in, __ubuf__ float* out) {
  __VEC_SCOPE__ {
    vector_bool all = pset_b32(PAT_ALL);
    for (uint16_t i = 0; i < kTrips; ++i) {
      vector_f32 x;
      vlds(x, in, i * 64, NORM);
      vsts(x, out, i * 64, NORM_B32, all);
      mem_bar(VV_ALL);
    }
  }
}

// This instruction has no operand to chain, so the probe holds it once.
__aicore__ void mask_from_scalar(__ubuf__ float* in, __ubuf__ float* out) {
  __VEC_SCOPE__ {
    vector_bool mask = movp_b32();
    vector_f32 x;
    vdup(x, 1.0f, mask, MODE_ZEROING);
    vsts(x, out, 0, NORM_B32, mask);
  }
}
