// Probes of scalar work in a loop. Call each with n = 3, as a value that the compiler cannot see.
// Give each function buffers of 64 KiB that start at a multiple of 512 bytes. Their contents do not matter.
constexpr uint16_t kTrips = 128;

#define COPY(NAME, ROW)                                                      \
  __aicore__ void NAME(__ubuf__ float* in, __ubuf__ float* out, uint32_t n) { \
    __VEC_SCOPE__ {                                                          \
      vector_bool all = pset_b32(PAT_ALL);                                   \
      for (uint16_t i = 0; i < kTrips; ++i) {                                \
        vector_f32 x;                                                        \
        vlds(x, in, (ROW) * 64, NORM);                                       \
        vsts(x, out, i * 64, NORM_B32, all);                                 \
      }                                                                      \
    }                                                                        \
  }

COPY(scalar_ops, (((i ^ n) >> 1) | n) & 127)
COPY(scalar_division, i / n)

__aicore__ void condition(__ubuf__ float* in, __ubuf__ float* out, uint32_t n) {
  __VEC_SCOPE__ {
    vector_bool all = pset_b32(PAT_ALL);
    for (uint16_t i = 0; i < kTrips; ++i) {
      vector_f32 x;
      vlds(x, in, i * 64, NORM);
      if (i != n) vsts(x, out, i * 64, NORM_B32, all);
    }
  }
}
