// Converts 128 floats at a time into the two parts of one register. The merge has a bug.
__aicore__ inline void merge(vector_f16& into, vector_f16 other, vector_bool mask) {
  vor(into, into, other, mask);
}

__aicore__ void narrow(__ubuf__ float* in, __ubuf__ half* out, uint32_t count) {
  const uint16_t trips = (count + 127) / 128;
  __VEC_SCOPE__ {
    vector_bool all = pset_b32(PAT_ALL);
    for (uint16_t i = 0; i < trips; ++i) {
      vector_f32 even, odd;
      vector_f16 low, high;
      vlds(even, odd, in, i * 128, DINTLV_B32);
      vcvt(low, even, all, ROUND_R, RS_DISABLE, PART_EVEN);
      vcvt(high, odd, all, ROUND_R, RS_DISABLE, PART_ODD);
      merge(low, high, all);
      vsts(low, out, i * 128, NORM_B16, plt_b16(count, POST_UPDATE));
    }
  }
}
