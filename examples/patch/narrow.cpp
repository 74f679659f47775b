// y = T(factor * x), as an author would first write it.
#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t VL = 64;
constexpr Reg::CastTrait toNearest = {Reg::RegLayout::ZERO, Reg::SatMode::NO_SAT, Reg::MaskMergeMode::ZEROING,
                                      RoundMode::CAST_RINT};

template <typename T>
class Narrow {
public:
    __aicore__ inline void Compute(const LocalTensor<float>& x, const LocalTensor<T>& y, uint32_t count)
    {
        __ubuf__ float* xAddr = (__ubuf__ float*)x.GetPhyAddr();
        __ubuf__ T* yAddr = (__ubuf__ T*)y.GetPhyAddr();
        uint16_t loops = (count + VL - 1) / VL;
        __VEC_SCOPE__
        {
            Reg::RegTensor<float> xReg;
            Reg::RegTensor<T> yReg;
            for (uint16_t i = 0; i < loops; i++) {
                Reg::MaskReg mask = Reg::UpdateMask<float>(count);
                Reg::LoadAlign(xReg, xAddr + i * VL);
                // Scale before rounding, so that there is one rounding to T.
                Reg::Muls(xReg, xReg, factor_, mask);
                Reg::Cast<T, float, toNearest>(yReg, xReg, mask);
                Reg::StoreAlign<T, Reg::StoreDist::DIST_PACK_B32>(yAddr + i * VL, yReg, mask);
            }
        }
    }

private:
    float factor_;
};

template class Narrow<half>;
template class Narrow<bfloat16_t>;
