#include "front/cce/options.h"

#include <algorithm>

namespace lanesmith::front::cce {
namespace {

/// Each word is `NAME` or `NAME=SPELLING`. Options are numbered in order, and `-` skips a number.
Family family(std::string type, std::string prefix, std::string_view words) {
  Family result{std::move(type), {}, std::move(prefix)};
  for (int64_t number = 0; !words.empty(); ++number) {
    const std::string_view word = words.substr(0, words.find(' '));
    words.remove_prefix(std::min(word.size() + 1, words.size()));
    if (word == "-") continue;
    const size_t equals = word.find('=');
    result.options.push_back(
        {std::string(word.substr(0, equals)), std::string(word.substr(equals + 1)), number});
  }
  return result;
}

template <typename Items, typename Key, typename Member>
auto* findBy(const Items& items, const Key& key, Member member) {
  const auto found = std::ranges::find_if(items, [&](const auto& item) { return item.*member == key; });
  return found == items.end() ? nullptr : &*found;
}

}  // namespace

const Option* Family::numbered(int64_t number) const { return findBy(options, number, &Option::number); }

const Option* Family::spelled(std::string_view spelling) const {
  return findBy(options, spelling, &Option::spelling);
}

const std::vector<Family>& families() {
  // Code casts numbers to Dist, DistVST, Spr and pipe_t, so those keep the hardware's encodings. The
  // encodings of US, DS and PK, for masks, are not public.
  static const std::vector<Family> kFamilies{
      family("Dist", "DIST_",
             "NORM BRC_B8 BRC_B16 BRC_B32 - - US_B8 US_B16 DS_B8 DS_B16 BDINTLV DINTLV_B8 DINTLV_B16 UNPK_B8 "
             "UNPK_B16 BLK=BRC_BLK E2B_B16 E2B_B32 UNPK_B32 DINTLV_B32 UNPK4_B8=UNPK4 SPLT4CHN_B8=SPLT4CHN "
             "SPLT2CHN_B8 SPLT2CHN_B16 US DS PK"),
      family("DistVST", "DIST_",
             "NORM_B8 NORM_B16 NORM_B32 ONEPT_B8=1PT_B8 ONEPT_B16=1PT_B16 ONEPT_B32=1PT_B32 PK_B16 PK_B32 "
             "INTLV_B8 INTLV_B16 PK_B64 INTLV_B32 PK4_B32 MRG4CHN_B8 MRG2CHN_B8 MRG2CHN_B16"),
      family("__Pattern", "_",
             "PAT_ALL PAT_VL1 PAT_VL2 PAT_VL3 PAT_VL4 PAT_VL8 PAT_VL16 PAT_VL32 PAT_VL64 PAT_VL128 "
             "PAT_M3 PAT_M4 PAT_H PAT_Q - PAT_ALLF"),
      family("__Round", "_", "ROUND_R=R ROUND_A=A ROUND_F=F ROUND_C=C ROUND_Z=Z ROUND_O=O ROUND_H=H"),
      family("__Saturation", "_", "RS_DISABLE=NOSAT RS_ENABLE=SAT"),
      family("__Part", "_", "PART_EVEN=EVEN PART_ODD=ODD PART_P0=P0 PART_P1=P1 PART_P2=P2 PART_P3=P3"),
      family("__Half", "_", "LOWER HIGHER"),
      family("__Position", "_", "POS_LOWEST=LOWEST POS_HIGHEST=HIGHEST"),
      family("__Order", "_", "INC_ORDER=ASC DEC_ORDER=DESC"),
      family("__Mode", "_", "MODE_UNKNOWN MODE_MERGING MODE_ZEROING"),
      family("__Stored", "_", "MODE_NO_STORED MODE_STORED"),
      family("__Update", "_", "NO_POST_UPDATE POST_UPDATE"),
      family("__Bin", "_", "Bin_N0 Bin_N1"),
      family("__Barrier", "_",
             "VV_ALL VST_VLD VLD_VST VST_VST VS_ALL VST_LD VLD_ST VST_ST SV_ALL ST_VLD LD_VST ST_VST"),
      {"Spr", {{"SPR_AR", "AR", 74}}, "_"},
      family("pipe_t", "", "PIPE_S PIPE_V PIPE_M PIPE_MTE1 PIPE_MTE2 PIPE_MTE3 PIPE_ALL - - - PIPE_FIX"),
      family("mem_dsb_t", "", "DSB_ALL=ALL DSB_DDR=DDR DSB_UB=UB DSB_SEQ=SEQ"),
      family("event_t", "",
             "EVENT_ID0 EVENT_ID1 EVENT_ID2 EVENT_ID3 EVENT_ID4 EVENT_ID5 EVENT_ID6 EVENT_ID7"),
  };
  return kFamilies;
}

const Family* findFamily(std::string_view type) { return findBy(families(), type, &Family::type); }

}  // namespace lanesmith::front::cce
