// Converts `count` floats to halves, 64 at a time, with a packed store.
template <typename Narrow>
__aicore__ inline void narrowRegister(__ubuf__ float*& in, __ubuf__ Narrow*& out, uint32_t& left) {
  RegTensor<float> wide;
  RegTensor<Narrow> sparse;
  MaskReg mask = CreatePredicate<float>(left);
  vlds(wide, in, 64, NORM, POST_UPDATE);
  vcvt(sparse, wide, mask, ROUND_R, RS_DISABLE, PART_EVEN);
  vsts(sparse, out, 64, PK_B32, mask, POST_UPDATE);
}

__aicore__ void narrow(__ubuf__ float* in, __ubuf__ half* out, uint32_t count) {
  const uint16_t trips = (count + 63) / 64;
  __VEC_SCOPE__ {
    for (uint16_t i = 0; i < trips; ++i) narrowRegister(in, out, count);
  }
}
