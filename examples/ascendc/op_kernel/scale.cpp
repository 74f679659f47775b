#include "arch35/scale.h"

extern "C" __global__ __aicore__ void scale(GM_ADDR x, GM_ADDR y, GM_ADDR tiling) {
  GET_TILING_DATA_WITH_STRUCT(ScaleTilingData, data, tiling);
  Scale<DTYPE_X> op;
  op.Init(x, y, &data);
  op.Process();
}
