// y = (factor * x)^2, in two steps. The second step has a bug.
#include "kernel_operator.h"
#include "kernel_tiling/kernel_tiling.h"

using namespace AscendC;

template <typename T>
class Scale {
 public:
  __aicore__ inline void Init(GM_ADDR x, GM_ADDR y, const ScaleTilingData* tiling) {
    tiling_ = tiling;
    x_.SetGlobalBuffer((__gm__ T*)x);
    y_.SetGlobalBuffer((__gm__ T*)y);
    pipe_.InitBuffer(inQueue_, 1, tiling->length * sizeof(T));
    pipe_.InitBuffer(outQueue_, 1, tiling->length * sizeof(T));
  }

  __aicore__ inline void Process() {
    LocalTensor<T> in = inQueue_.AllocTensor<T>();
    DataCopy(in, x_, tiling_->length);
    inQueue_.EnQue(in);
    Multiply();
    LocalTensor<T> out = outQueue_.DeQue<T>();
    Square(out, tiling_->length);
    DataCopy(y_, out, tiling_->length);
    outQueue_.FreeTensor(out);
  }

 private:
  static constexpr uint32_t kLanes = GetVecLen() / sizeof(T);

  __aicore__ inline void Multiply() {
    LocalTensor<T> in = inQueue_.DeQue<T>();
    LocalTensor<T> out = outQueue_.AllocTensor<T>();
    auto* from = (__ubuf__ T*)in.GetPhyAddr();
    auto* to = (__ubuf__ T*)out.GetPhyAddr();
    uint32_t left = tiling_->length;
    const uint16_t trips = (left + kLanes - 1) / kLanes;
    __VEC_SCOPE__ {
      Reg::RegTensor<T> v;
      for (uint16_t i = 0; i < trips; ++i) {
        Reg::MaskReg mask = Reg::UpdateMask<T>(left);
        Reg::LoadAlign(v, from + i * kLanes);
        Reg::Muls(v, v, (T)tiling_->factor, mask);
        Reg::StoreAlign(to + i * kLanes, v, mask);
      }
    }
    inQueue_.FreeTensor(in);
    outQueue_.EnQue(out);
  }

  __aicore__ inline void Square(const LocalTensor<T>& data, uint32_t count) {
    auto* at = (__ubuf__ T*)data.GetPhyAddr();
    const uint16_t trips = (count + kLanes - 1) / kLanes;
    __VEC_SCOPE__ {
      Reg::RegTensor<T> v;
      for (uint16_t i = 0; i < trips; ++i) {
        Reg::MaskReg mask = Reg::UpdateMask<T>(count);
        Reg::LoadAlign(v, at + i * kLanes + 1);
        Reg::Mul(v, v, v, mask);
        Reg::StoreAlign(at + i * kLanes, v, mask);
      }
    }
  }

  const ScaleTilingData* tiling_;
  TPipe pipe_;
  TQue<QuePosition::VECIN, 1> inQueue_;
  TQue<QuePosition::VECOUT, 1> outQueue_;
  GlobalTensor<T> x_, y_;
};
