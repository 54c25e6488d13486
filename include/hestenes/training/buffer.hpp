#pragma once

#include <span>
#include <type_traits>

#include "hestenes/core/require.hpp"

namespace hestenes {

/// Contiguous entries: an Eigen matrix, array or map, a std::vector or a std::span.
template <class T, class Entry>
concept Tensor = requires(T& tensor) {
  { tensor.data() } -> std::convertible_to<Entry*>;
  { tensor.size() } -> std::convertible_to<Index>;
};

namespace detail {

/// Entries that belong to the user. An object that owns them is asked for them anew at each use,
/// since an assignment such as `gradient = backward()` moves them. A view is read once.
template <class Entry>
class Buffer {
 public:
  using Scalar = std::remove_const_t<Entry>;
  using Entries =
      Eigen::Map<std::conditional_t<std::is_const_v<Entry>, const Vector<Scalar>, Vector<Scalar>>>;

  template <Tensor<Entry> T>
  Buffer(std::string_view field, T&& tensor)
      : field_(field), data_(tensor.data()), size_(static_cast<Index>(tensor.size())) {
    using Plain = std::remove_cvref_t<T>;
    constexpr bool owns = std::is_base_of_v<Eigen::PlainObjectBase<Plain>, Plain> ||
                          requires(Plain& other) { other.swap(other), other.at(0); };
    if constexpr (owns) {
      static_assert(std::is_lvalue_reference_v<T>, "a temporary cannot hold a tensor's entries");
      owner_ = &tensor;
      ask_ = [](const void* owner) {
        const auto& now = *static_cast<const Plain*>(owner);
        return std::span<const Scalar>(now.data(), static_cast<std::size_t>(now.size()));
      };
    } else if constexpr (Dense<Plain>) {
      require((tensor.innerSize() <= 1 || tensor.innerStride() == 1) &&
                  (tensor.outerSize() <= 1 || tensor.outerStride() == tensor.innerSize()),
              field, " must be contiguous");
    }
  }

  [[nodiscard]] Entries entries() const {
    if (owner_ == nullptr) return {data_, size_};
    const std::span<const Scalar> now = ask_(owner_);
    require_size(field_, static_cast<Index>(now.size()), size_);
    // The constructor has seen that the owner gives an Entry*.
    return {const_cast<Entry*>(now.data()), size_};
  }

  [[nodiscard]] Index size() const { return size_; }

 private:
  std::string_view field_;
  Entry* data_;
  Index size_;
  const void* owner_ = nullptr;
  std::span<const Scalar> (*ask_)(const void*) = nullptr;
};

/// Entry k of the values must belong to entry k of the gradient.
template <class Values, class Gradient>
void require_same_layout(const Values& values, const Gradient& gradient) {
  require_size("a tensor's gradient", static_cast<Index>(gradient.size()),
               static_cast<Index>(values.size()));
  if constexpr (Dense<Values> && Dense<Gradient>) {
    const bool flat =
        std::min({values.rows(), values.cols(), gradient.rows(), gradient.cols()}) <= 1;
    require(flat || (values.rows() == gradient.rows() &&
                     bool{Values::IsRowMajor} == bool{Gradient::IsRowMajor}),
            "a tensor and its gradient must have the same shape and storage order");
  }
}

}  // namespace detail

}  // namespace hestenes
