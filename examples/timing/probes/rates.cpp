// Probes of rates: each loop repeats independent work, so its cycles grow with the interval of one instruction.
// Give each function buffers of 64 KiB that start at a multiple of 512 bytes. Their contents do not matter.
constexpr uint16_t kTrips = 128;

__aicore__ void baseline(__ubuf__ float* in, __ubuf__ float* out) {
  __VEC_SCOPE__ {
    vector_bool all = pset_b32(PAT_ALL);
    for (uint16_t i = 0; i < kTrips; ++i) {
      vector_f32 x;
      vlds(x, in, i * 64, NORM);
      vsts(x, out, i * 64, NORM_B32, all);
    }
  }
}

__aicore__ void pack4_word_mask(__ubuf__ uint8_t* in, __ubuf__ uint8_t* out) {
  __VEC_SCOPE__ {
    vector_bool all = pset_b32(PAT_ALL);
    vector_u8 x;
    vlds(x, in, 0, NORM);
    for (uint16_t i = 0; i < kTrips; ++i) vsts(x, out, i * 64, PK4_B32, all);
  }
}

__aicore__ void pack4_byte_mask(__ubuf__ uint8_t* in, __ubuf__ uint8_t* out) {
  __VEC_SCOPE__ {
    vector_bool all = pset_b8(PAT_ALL);
    vector_u8 x;
    vlds(x, in, 0, NORM);
    for (uint16_t i = 0; i < kTrips; ++i) vsts(x, out, i * 64, PK4_B32, all);
  }
}

__aicore__ void pair_store(__ubuf__ uint32_t* in, __ubuf__ uint32_t* out) {
  __VEC_SCOPE__ {
    vector_bool all = pset_b32(PAT_ALL);
    vector_u32 x;
    vlds(x, in, 0, NORM);
    for (uint16_t i = 0; i < kTrips; ++i) vsts(x, x, out, i * 128, INTLV_B32, all);
  }
}

__aicore__ void downsampling_load(__ubuf__ uint16_t* in, __ubuf__ uint16_t* out) {
  __VEC_SCOPE__ {
    vector_bool all = pset_b16(PAT_ALL);
    for (uint16_t i = 0; i < kTrips; ++i) {
      vector_u16 x;
      vlds(x, in, i * 256, DS_B16);
      vsts(x, out, i * 128, NORM_B16, all);
    }
  }
}

// A conversion to fp8 holds its queue for two cycles. Do the other instructions wait in that queue?
__aicore__ void convert_beside_arithmetic(__ubuf__ float* in, __ubuf__ float8_e4m3_t* out) {
  __VEC_SCOPE__ {
    vector_bool words = pset_b32(PAT_ALL);
    vector_bool bytes = pset_b8(PAT_ALL);
    for (uint16_t i = 0; i < kTrips; ++i) {
      vector_f32 x;
      vector_f8e4m3 a, b, c, d;
      vlds(x, in, i * 64, NORM);
      vcvt(a, x, words, ROUND_R, RS_DISABLE, PART_P0);
      vcvt(b, x, words, ROUND_R, RS_DISABLE, PART_P1);
      vcvt(c, x, words, ROUND_R, RS_DISABLE, PART_P2);
      vcvt(d, x, words, ROUND_R, RS_DISABLE, PART_P3);
      vor((vector_u8&)a, (vector_u8&)a, (vector_u8&)b, bytes);
      vor((vector_u8&)c, (vector_u8&)c, (vector_u8&)d, bytes);
      vor((vector_u8&)a, (vector_u8&)a, (vector_u8&)c, bytes);
      vsts(a, out, i * 256, NORM_B8, bytes);
    }
  }
}

__aicore__ void mask_shuffle(__ubuf__ uint32_t* in, __ubuf__ uint32_t* out) {
  __VEC_SCOPE__ {
    for (uint16_t i = 0; i < kTrips; ++i) {
      vector_bool mask;
      plds(mask, in, i * 32, NORM);
      punpack(mask, mask, LOWER);
      psts(mask, out, i * 32, NORM);
    }
  }
}

__aicore__ void group_reduction(__ubuf__ float* in, __ubuf__ float* out) {
  __VEC_SCOPE__ {
    vector_bool all = pset_b32(PAT_ALL);
    for (uint16_t i = 0; i < kTrips; ++i) {
      vector_f32 x;
      vlds(x, in, i * 64, NORM);
      vcgadd(x, x, all);
      vsts(x, out, i * 64, NORM_B32, all);
    }
  }
}

__aicore__ void int4_conversion(__ubuf__ half* in, __ubuf__ uint8_t* out) {
  __VEC_SCOPE__ {
    vector_bool all = pset_b8(PAT_ALL);
    for (uint16_t i = 0; i < kTrips; ++i) {
      vector_f16 x;
      vector_s4x2 y;
      vlds(x, in, i * 128, NORM);
      for (uint16_t round = 0; round < 8; ++round) {
        vcvt_f162s4(y, x, all, ROUND_R, RS_ENABLE, PART_P0, MODE_ZEROING);
        vcvt_s42f16(x, y, all, PART_P0, MODE_ZEROING);
      }
      vsts((vector_u8&)x, out, i * 256, NORM_B8, all);
    }
  }
}

__aicore__ void modulus(__ubuf__ uint32_t* in, __ubuf__ uint32_t* out) {
  __VEC_SCOPE__ {
    vector_bool all = pset_b32(PAT_ALL);
    vector_u32 divisor;
    vbr(divisor, 7);
    for (uint16_t i = 0; i < kTrips; ++i) {
      vector_u32 x;
      vlds(x, in, i * 64, NORM);
      vmod(x, x, divisor, all, MODE_ZEROING);
      vsts(x, out, i * 64, NORM_B32, all);
    }
  }
}
