#pragma once

#include <cstdint>

namespace hestenes::detail {

/// A number in [0, 1) that depends on the key alone, and on no pattern in it.
inline double scrambled(std::uint64_t key) {
  for (int round = 0; round < 3; ++round) key = (key ^ (key >> 29) ^ 0x5bd1) * 0x9e3779b97f4a7c15U;
  return static_cast<double>(key >> 11) * 0x1p-53;
}

}  // namespace hestenes::detail
