// Softmax of each row of a 32 x 128 tile, in three passes over the row.
__aicore__ void softmax(__ubuf__ float* x, __ubuf__ float* y) {
  __VEC_SCOPE__ {
    vector_bool all = pset_b32(PAT_ALL);
    vector_f32 v, top, sum;
    for (uint16_t row = 0; row < 32; ++row) {
      vbr(top, -__builtin_inff());
      for (uint16_t k = 0; k < 2; ++k) {
        vlds(v, x, row * 128 + k * 64, NORM);
        vmax(top, top, v, all);
      }
      vcmax(top, top, all);
      vdup(top, top, all, POS_LOWEST, MODE_ZEROING);
      vbr(sum, 0.0f);
      for (uint16_t k = 0; k < 2; ++k) {
        vlds(v, x, row * 128 + k * 64, NORM);
        vexpdif(v, v, top, all, PART_EVEN);
        vadd(sum, sum, v, all);
        vsts(v, y, row * 128 + k * 64, NORM_B32, all);
      }
      vcadd(sum, sum, all);
      vdup(sum, sum, all, POS_LOWEST, MODE_ZEROING);
      mem_bar(VST_VLD);
      for (uint16_t k = 0; k < 2; ++k) {
        vlds(v, y, row * 128 + k * 64, NORM);
        vdiv(v, v, sum, all);
        vsts(v, y, row * 128 + k * 64, NORM_B32, all);
      }
    }
  }
}
