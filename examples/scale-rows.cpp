// Doubles `rows` rows of `cols` floats. A row starts `stride` floats after the one before it.
void scale_rows(__ubuf__ float* in, __ubuf__ float* out, uint16_t rows, uint32_t cols, uint32_t stride) {
  const uint16_t trips = (cols + 63) / 64;
  __VEC_SCOPE__ {
    vector_f32 x;
    for (uint16_t r = 0; r < rows; ++r) {
      uint32_t left = cols;
      for (uint16_t i = 0; i < trips; ++i) {
        vector_bool live = plt_b32(left, POST_UPDATE);
        vlds(x, in, r * stride + i * 64, NORM);
        vmuls(x, x, 2.0f, live);
        vsts(x, out, r * stride + i * 64, NORM_B32, live);
      }
    }
  }
}
