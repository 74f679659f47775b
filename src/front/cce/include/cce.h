// What the vendor's compiler declares before any source: the types and qualifiers of CCE. The registers, the
// options and the intrinsics follow, generated from their tables.

#define __CCE__ 1
#define __CCE_AICORE__ 310
#define __CCE_IS_AICORE__ 1
#define __DAV_C310__ 1
#define __DAV_VEC__ 1
#define __NPU_ARCH__ 3510

#define __gm__ __attribute__((address_space(1)))
#define __cbuf__ __attribute__((address_space(2)))
#define __ca__ __attribute__((address_space(3)))
#define __cb__ __attribute__((address_space(4)))
#define __cc__ __attribute__((address_space(5)))
#define __ubuf__ __attribute__((address_space(6)))
#define __fbuf__ __attribute__((address_space(7)))
#define __ssbuf__ __attribute__((address_space(8)))
#define __biasbuf__ __attribute__((address_space(9)))
#define __local_mem__ __ubuf__

#define __aicore__
#define __global__ __attribute__((annotate("global")))
#define __host__
#define __host_aicore__
#define __vector__
#define __cube__
#define __mix__(cubes, vectors)
#define __launch_bounds__(threads)
#define __no_simd_vf_fusion__
#define __forceinline__ inline
#define __simd_callee__
#define __simd_vf__ __attribute__((annotate("vector function")))
#define __simt_vf__ __attribute__((annotate("simt")))
#define __simt_callee__ __simt_vf__
#define LAUNCH_BOUND(threads)
#define __tf__
#define __in__
#define __out__
#define __cce_get_tile_ptr(tile) (tile)

// Takes the arguments of a launch: `kernel<<<...>>>(arguments)` is read as `kernel, _Go(arguments)`.
extern void (*_Go)(...);

bool __cce_outside_vector_scope();
#define __VEC_SCOPE__                 \
  if (__cce_outside_vector_scope()) { \
  } else

typedef __INT8_TYPE__ int8_t;
typedef __INT16_TYPE__ int16_t;
typedef __INT32_TYPE__ int32_t;
typedef __INT64_TYPE__ int64_t;
typedef __UINT8_TYPE__ uint8_t;
typedef __UINT16_TYPE__ uint16_t;
typedef __UINT32_TYPE__ uint32_t;
typedef __UINT64_TYPE__ uint64_t;
typedef __INTPTR_TYPE__ intptr_t;
typedef __UINTPTR_TYPE__ uintptr_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;
typedef __SIZE_TYPE__ size_t;
typedef _Float16 half;
typedef __bf16 bfloat16_t;

// The annotation tells the front end what a type stands for. Its bytes only give it a size.
#define __CCE_OPAQUE(name, meaning, size)         \
  class __attribute__((annotate(meaning))) name { \
    unsigned char __bytes[size];                  \
  };

__CCE_OPAQUE(float8_e4m3_t, "float f8E4M3FN", 1)
__CCE_OPAQUE(float8_e5m2_t, "float f8E5M2", 1)
__CCE_OPAQUE(float8_e8m0_t, "float !pto.f8E8M0", 1)
__CCE_OPAQUE(hifloat8_t, "float !pto.hif8", 1)
__CCE_OPAQUE(float4_e1m2x2_t, "float !pto.f4E1M2x2", 1)
__CCE_OPAQUE(float4_e2m1x2_t, "float !pto.f4E2M1x2", 1)

// What a template of pto-isa is tried on, where no code gives it a tile.
#define __CCE_TILE(element)                                                       \
  struct __tile_of_##element {                                                    \
    using DType = element;                                                        \
    using TileDType = __ubuf__ element*;                                          \
    static constexpr int Rows = 16, Cols = 256, ValidRow = Rows, ValidCol = Cols; \
    static constexpr int RowStride = Cols, ColStride = 1, Numel = Rows * Cols;    \
    static constexpr bool isRowMajor = true;                                      \
  };
__CCE_TILE(float)
__CCE_TILE(half)
__CCE_TILE(bfloat16_t)
__CCE_TILE(int32_t)
__CCE_TILE(uint32_t)
__CCE_TILE(int16_t)
__CCE_TILE(int8_t)
__CCE_TILE(uint8_t)

__CCE_OPAQUE(vector_bool, "mask", 32)
__CCE_OPAQUE(vector_align, "align", 32)

// Not constexpr, so that Clang never folds a call away together with its condition.
void __cce_assume(bool);
#define __builtin_assume(holds) (__builtin_is_constant_evaluated() ? void() : __cce_assume((bool)(holds)))

namespace __cce_simd {

template <typename T, T v>
struct Constant {
  using value_type = T;
  static constexpr T value = v;
  constexpr operator T() const { return v; }
};

// The position of the highest bit that is set, in a number of twice `half` bits.
template <int half, typename T>
constexpr int highestBit(T bits) {
  const int skipped = bits >> half != 0 ? half : 0;
  if constexpr (half == 1) {
    return skipped;
  } else {
    return skipped + highestBit<half / 2>(bits >> skipped);
  }
}

template <typename T>
constexpr int leadingZeros(T bits) {
  __builtin_assume(bits != 0);
  return 8 * sizeof(T) - 1 - highestBit<4 * sizeof(T)>(bits);
}

template <typename T>
constexpr int trailingZeros(T bits) {
  __builtin_assume(bits != 0);
  return highestBit<4 * sizeof(T)>(bits & -bits);
}

constexpr long expect(long value, long, double = 0) { return value; }

template <typename T>
struct RegisterOf {
  using type = T;
};

}  // namespace __cce_simd

#define __builtin_expect(...) ::__cce_simd::expect(__VA_ARGS__)
#define __builtin_expect_with_probability(...) ::__cce_simd::expect(__VA_ARGS__)
#define __builtin_clz(x) ::__cce_simd::leadingZeros<unsigned>(x)
#define __builtin_clzl(x) ::__cce_simd::leadingZeros<unsigned long>(x)
#define __builtin_clzll(x) ::__cce_simd::leadingZeros<unsigned long long>(x)
#define __builtin_ctz(x) ::__cce_simd::trailingZeros<unsigned>(x)
#define __builtin_ctzl(x) ::__cce_simd::trailingZeros<unsigned long>(x)
#define __builtin_ctzll(x) ::__cce_simd::trailingZeros<unsigned long long>(x)

// A cast by value from one register of integers to another keeps the bits.
#define __CCE_REGISTER(name, lane, element)                              \
  class __attribute__((annotate("register " element))) name {            \
    unsigned char __bytes[256];                                          \
                                                                         \
   public:                                                               \
    using __lane = lane;                                                 \
    name() = default;                                                    \
    template <typename V>                                                \
      requires(__is_integral(lane) && __is_integral(typename V::__lane)) \
    explicit name(const V& other) {                                      \
      *this = (const name&)other;                                        \
    }                                                                    \
  };                                                                     \
  template <>                                                            \
  struct __cce_simd::RegisterOf<lane> {                                  \
    using type = name;                                                   \
  };

namespace pto {}

// Code for the cube unit names these, and a header that holds some must still parse.
enum class QuantMode_t {
  NoQuant,
  F322F16,
  F322BF16,
  DEQF16,
  VDEQF16,
  REQ8,
  VREQ8,
  QF322B8_PRE,
  VQF322B8_PRE,
  QF322HIF8_PRE,
  VQF322HIF8_PRE,
  QF322FP8_PRE,
  VQF322FP8_PRE,
  QF322F16_PRE,
  VQF322F16_PRE,
  QF322BF16_PRE,
  VQF322BF16_PRE,
  QS322BF16_PRE,
  VQS322BF16_PRE,
  QF322F32_PRE,
  VQF322F32_PRE,
  DEQS16,
  VDEQS16,
  QF162B8_PRE,
  VQF162B8_PRE,
  QF162S16_PRE,
  VQF162S16_PRE,
  SHIFTS322S16,
  VSHIFTS322S16,
};
