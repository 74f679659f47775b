// The same as scale-rows.cpp with its loops interchanged, so that each mask is made once.
void scale_columns(__ubuf__ float* in, __ubuf__ float* out, uint16_t rows, uint32_t cols, uint32_t stride) {
  const uint16_t trips = (cols + 63) / 64;
  __VEC_SCOPE__ {
    vector_f32 x;
    uint32_t left = cols;
    for (uint16_t i = 0; i < trips; ++i) {
      vector_bool live = plt_b32(left, POST_UPDATE);
      for (uint16_t r = 0; r < rows; ++r) {
        vlds(x, in, r * stride + i * 64, NORM);
        vmuls(x, x, 2.0f, live);
        vsts(x, out, r * stride + i * 64, NORM_B32, live);
      }
    }
  }
}
