#pragma once

#include <cstring>
#include <type_traits>
#include <vector>

#include "hestenes/core/types.hpp"

namespace hestenes::testing {

/// The least archive that `serialize` members accept: the raw bytes of a state, in memory.
class Snapshot {
 public:
  template <class State>
  explicit Snapshot(State& state) {
    (*this)(state);
  }

  template <class State>
  void restore(State& state) {
    restoring_ = true;
    position_ = 0;
    (*this)(state);
  }

  [[nodiscard]] bool operator==(const Snapshot& other) const { return bytes_ == other.bytes_; }

  template <class... Parts>
  void operator()(Parts&... parts) {
    (visit(parts), ...);
  }

 private:
  template <class Part>
  void visit(Part& part) {
    if constexpr (requires { part.serialize(*this); }) {
      part.serialize(*this);
    } else if constexpr (requires { part.data(); }) {
      for (Index i = 0; i < static_cast<Index>(part.size()); ++i) visit(part.data()[i]);
    } else {
      static_assert(std::is_scalar_v<Part>);
      if (!restoring_) bytes_.resize(position_ + sizeof part);
      if (restoring_) {
        std::memcpy(&part, &bytes_.at(position_), sizeof part);
      } else {
        std::memcpy(&bytes_.at(position_), &part, sizeof part);
      }
      position_ += sizeof part;
    }
  }

  std::vector<char> bytes_;
  std::size_t position_ = 0;
  bool restoring_ = false;
};

}  // namespace hestenes::testing
