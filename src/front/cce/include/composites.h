// The intrinsics that are other intrinsics on other arguments.

// Pairs of 4-bit integers. The ops hold them as bytes.
__CCE_OPAQUE(vector_s4x2, "register ui8", 256)
struct int4x2_t {
  uint8_t __pair;
};
template <>
struct __cce_simd::RegisterOf<int4x2_t> {
  using type = vector_s4x2;
};

template <typename D, typename S, typename M>
void pmov(D&& dst, S&& src, M&& mask) {
  pand(dst, src, src, mask);
}

template <typename D, typename P, typename I>
void vgatherb(D&& dst, P&& pointer, I&& index) {
  vgatherb(dst, pointer, index, pset_b32(PAT_ALL));
}

// CTRL bit 56 says whether the mask of `set_vector_mask` is a count.
template <typename = void>
void set_mask_norm() {
  set_ctrl(sbitset0(get_ctrl(), 56));
}
template <typename = void>
void set_mask_count() {
  set_ctrl(sbitset1(get_ctrl(), 56));
}

// An address register: an offset, and what the innermost loop adds to it. Both count bytes.
struct vector_address {
  int64_t __offset;
  int64_t __step;
};

// How many trips are done of the loop that is `outward` levels beyond the innermost one.
int64_t __cce_trips_done(int outward);

namespace __cce_simd {

template <typename... Inner>
vector_address addressOf(int64_t size, uint32_t stride, Inner... inner) {
  static_assert(sizeof...(Inner) < 4, "an address register follows at most four loops");
  const int64_t offset = __cce_trips_done(sizeof...(Inner)) * stride * size;
  if constexpr (sizeof...(Inner) == 0) {
    return {offset, stride * size};
  } else {
    const vector_address rest = addressOf(size, inner...);
    return {offset + rest.__offset, rest.__step};
  }
}

template <typename T>
T* moved(T* pointer, const vector_address& by) {
  return (T*)((__ubuf__ uint8_t*)pointer + by.__offset);
}

}  // namespace __cce_simd

// The strides count elements, and belong to the innermost loops around the call. The last is the innermost.
template <typename... Strides>
vector_address vag_b8(Strides... strides) {
  return __cce_simd::addressOf(1, strides...);
}
template <typename... Strides>
vector_address vag_b16(Strides... strides) {
  return __cce_simd::addressOf(2, strides...);
}
template <typename... Strides>
vector_address vag_b32(Strides... strides) {
  return __cce_simd::addressOf(4, strides...);
}

template <typename V, typename T, typename Dist>
void vld(V&& dst, T* pointer, const vector_address& at, Dist dist) {
  vlds(dst, __cce_simd::moved(pointer, at), 0, dist);
}
template <typename V, typename W, typename T, typename Dist>
void vld(V&& low, W&& high, T* pointer, const vector_address& at, Dist dist) {
  vlds(low, high, __cce_simd::moved(pointer, at), 0, dist);
}
template <typename V, typename T, typename Dist, typename M>
void vst(V&& src, T* pointer, const vector_address& at, Dist dist, M&& mask) {
  vsts(src, __cce_simd::moved(pointer, at), 0, dist, mask);
}
template <typename V, typename W, typename T, typename Dist, typename M>
void vst(V&& low, W&& high, T* pointer, const vector_address& at, Dist dist, M&& mask) {
  vsts(low, high, __cce_simd::moved(pointer, at), 0, dist, mask);
}
template <typename M, typename T, typename Dist>
void pld(M&& dst, T* pointer, const vector_address& at, Dist dist) {
  plds(dst, __cce_simd::moved(pointer, at), 0, dist);
}
template <typename M, typename T, typename Dist>
void pst(M&& src, T* pointer, const vector_address& at, Dist dist) {
  psts(src, __cce_simd::moved(pointer, at), 0, dist);
}

template <typename T>
void vlda(vector_align& align, T* pointer, const vector_address& at) {
  vldas(align, __cce_simd::moved(pointer, at));
}
template <typename V, typename T>
void vldu(V&& dst, vector_align& align, vector_address& at, T* pointer, uint32_t increment) {
  vldus(dst, align, __cce_simd::moved(pointer, at));
  at.__offset += increment * int64_t{sizeof(T)};
}
// Stores as many bytes as the innermost loop moves the address by, and then moves it.
template <typename V, typename T, typename Update>
void vstu(vector_align& align, vector_address& at, V&& src, T* pointer, Update) {
  static_assert(int(Update::value) == int(POST_UPDATE.value), "vstu takes only POST_UPDATE");
  vstus(align, at.__step / int64_t{sizeof(T)}, src, __cce_simd::moved(pointer, at));
  at.__offset += at.__step;
}
template <typename T>
void vsta(const vector_align& align, T* pointer, const vector_address& at) {
  vstas(align, __cce_simd::moved(pointer, at), 0);
}
