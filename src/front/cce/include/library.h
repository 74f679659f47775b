// Names that kernels take from their libraries. Each is declared only for a source that uses it without
// declaring it, so a source that has its own is never in conflict.

#ifdef __LANESMITH_NEEDS_std
#include <algorithm>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>
#endif

#ifdef __LANESMITH_NEEDS_AICORE
#define AICORE
#endif

#ifdef __LANESMITH_NEEDS_PTO_INTERNAL
#define PTO_INTERNAL inline
#endif

#ifdef __LANESMITH_NEEDS_GM_ADDR
#define GM_ADDR __gm__ uint8_t*
#endif

#ifdef __LANESMITH_NEEDS_RegTensor
namespace pto {
template <typename T>
struct RegTensor {
  using RegType = typename __cce_simd::RegisterOf<T>::type;
  RegType reg;
  operator RegType&() { return reg; }
  operator const RegType&() const { return reg; }
};
}  // namespace pto
using pto::RegTensor;
#endif

#ifdef __LANESMITH_NEEDS_MaskReg
namespace pto {
using MaskReg = vector_bool;
}
using pto::MaskReg;
#endif

#ifdef __LANESMITH_NEEDS_UnalignReg
namespace pto {
using UnalignReg = vector_align;
}
using pto::UnalignReg;
#endif

#ifdef __LANESMITH_NEEDS_CreatePredicate
namespace pto {
template <typename T>
vector_bool CreatePredicate(uint32_t& count) {
  static_assert(sizeof(T) <= 4, "a mask governs lanes of 1, 2 or 4 bytes");
  if (sizeof(T) == 1) return plt_b8(count, POST_UPDATE);
  return sizeof(T) == 2 ? plt_b16(count, POST_UPDATE) : plt_b32(count, POST_UPDATE);
}
}  // namespace pto
using pto::CreatePredicate;
#endif

#ifdef __LANESMITH_NEEDS_CeilDivision
namespace pto {
constexpr int32_t CeilDivision(int32_t total, int32_t unit) {
  return unit == 0 ? 0 : (total + unit - 1) / unit;
}
}  // namespace pto
using pto::CeilDivision;
#endif

#ifdef __LANESMITH_NEEDS_CCE_VL
constexpr uint32_t CCE_VL = 256;
#endif

#ifdef __LANESMITH_NEEDS_ELE_CNT_B8
constexpr uint32_t ELE_CNT_B8 = 256;
#endif

#ifdef __LANESMITH_NEEDS_ELE_CNT_B16
constexpr uint32_t ELE_CNT_B16 = 128;
#endif

#ifdef __LANESMITH_NEEDS_ELE_CNT_B32
constexpr uint32_t ELE_CNT_B32 = 64;
#endif

#ifdef __LANESMITH_NEEDS_float16_t
typedef half float16_t;
#endif

#ifdef __LANESMITH_NEEDS_float32_t
typedef float float32_t;
#endif

#ifdef __LANESMITH_NEEDS_min
template <typename A, typename B>
constexpr auto min(A a, B b) {
  return b < a ? b : a;
}
#endif

#ifdef __LANESMITH_NEEDS_max
template <typename A, typename B>
constexpr auto max(A a, B b) {
  return a < b ? b : a;
}
#endif

#ifdef __LANESMITH_NEEDS_get_imm
constexpr uint64_t get_imm(uint64_t address) { return address; }
#endif

#ifdef __LANESMITH_NEEDS_block_idx
constexpr struct {
  operator int64_t() const { return get_block_idx(); }
} block_idx;
#endif

#ifdef __LANESMITH_NEEDS_block_num
constexpr struct {
  operator int64_t() const { return get_block_num(); }
} block_num;
#endif
