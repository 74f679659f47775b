// y = half(relu(x * scale)). The first loop scales x in place, and the second writes y.
#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t kLanes = GetVecLen() / sizeof(float);
constexpr Reg::CastTrait kToHalf{Reg::RegLayout::ZERO, Reg::SatMode::NO_SAT, Reg::MaskMergeMode::ZEROING,
                                 RoundMode::CAST_RINT};

__simd_vf__ inline void Activate(__ubuf__ float* x, __ubuf__ half* y, float scale, uint16_t count) {
  const uint16_t trips = (count + kLanes - 1) / kLanes;
  Reg::RegTensor<float> value;
  Reg::RegTensor<half> narrow;
  uint32_t toScale = count;
  for (uint16_t i = 0; i < trips; ++i) {
    Reg::MaskReg mask = Reg::UpdateMask<float>(toScale);
    Reg::LoadAlign(value, x + i * kLanes);
    Reg::Muls(value, value, scale, mask);
    Reg::StoreAlign(x + i * kLanes, value, mask);
  }
  Reg::LocalMemBar<Reg::MemType::VEC_STORE, Reg::MemType::VEC_LOAD>();
  uint32_t toWrite = count;
  for (uint16_t i = 0; i < trips; ++i) {
    Reg::MaskReg mask = Reg::UpdateMask<float>(toWrite);
    Reg::LoadAlign(value, x + i * kLanes);
    Reg::Relu(value, value, mask);
    Reg::Cast<half, float, kToHalf>(narrow, value, mask);
    Reg::StoreAlign<half, Reg::StoreDist::DIST_PACK_B32>(y + i * kLanes, narrow, mask);
  }
}
