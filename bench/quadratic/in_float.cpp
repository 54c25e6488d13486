#include "ours.hpp"

namespace bench {

std::vector<Contender> float_contenders() {
  return {{ours, "QP, float", 1, open<Once<float>>}, {ours, "Split, float", 1, open_split<float>}};
}

}  // namespace bench
