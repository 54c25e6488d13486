#pragma once

#include <array>
#include <concepts>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "hestenes/core/types.hpp"

namespace hestenes::detail {

// g++ leaves a function's own namespace out of the types in its signature, so this one holds none.
namespace naming {

/// A library type's name without template arguments, such as "OptimisticAscent::Memory", or
/// "object" for anyone else's, whose spelling would depend on the compiler.
template <class T>
std::string_view state_name() {
  static constexpr std::string_view signature = __PRETTY_FUNCTION__;
  static constexpr std::size_t first = signature.find("T = ") + 4;
  static const std::string name = [] {
    constexpr std::string_view library = "hestenes::";
    if (!signature.substr(first).starts_with(library)) return std::string("object");
    std::string bare;
    int depth = 0;
    for (const char letter : signature.substr(first + library.size())) {
      if (depth == 0 && (letter == ';' || letter == ']' || letter == '>')) break;
      if (letter == '<') ++depth;
      if (depth == 0) bare += letter;
      if (letter == '>') --depth;
    }
    return bare;
  }();
  return name;
}

}  // namespace naming

template <class T>
concept RandomEngine = std::is_trivially_copyable_v<T> && requires(T& engine) {
  { engine() } -> std::unsigned_integral;
  engine.discard(1);
};

/// The archive that `serialize(archive)` members receive. It takes state apart, down to the calls
///
///   value(x)               one number, bool or enum
///   values(data, count)    contiguous numbers
///   open(name, count)      an object begins, or a list of `count` items
///   close()
///
/// of a visitor. Sizes always come from the object and never from a file.
template <class Visitor>
class Walk {
 public:
  explicit Walk(Visitor& visitor) : visitor_(visitor) {}

  template <class... Parts>
  void operator()(Parts&&... parts) {
    (visit(parts), ...);
  }

 private:
  template <class T>
  void visit(T& part) {
    static_assert(!std::is_const_v<T>, "state that a checkpoint holds must not be const");
    if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
      visitor_.value(part);
    } else if constexpr (requires { part.serialize(*this); }) {
      visitor_.open(naming::state_name<T>(), dynamic);
      part.serialize(*this);
      visitor_.close();
    } else if constexpr (Dense<T>) {
      visit_dense(part);
    } else if constexpr (RandomEngine<T>) {
      visitor_.values(reinterpret_cast<unsigned char*>(&part), sizeof(T));
    } else if constexpr (requires { std::data(part) + std::size(part); }) {
      visit_list(std::data(part), std::ssize(part));
    } else if constexpr (requires { std::tuple_size<T>::value; }) {
      std::apply(*this, part);
    } else {
      static_assert(
          sizeof(T) == 0,
          "a checkpoint holds numbers, enums, dense Eigen objects, contiguous containers, "
          "tuples, random engines, and types with a member `serialize(archive)`");
    }
  }

  template <class T>
  void visit_dense(T& part) {
    if (T::IsVectorAtCompileTime && part.innerStride() == 1) {
      return visitor_.values(part.data(), part.size());
    }
    visitor_.open(T::IsRowMajor ? "rows" : "columns", part.outerSize());
    for (Index outer = 0; outer < part.outerSize(); ++outer) {
      auto* first = part.data() + outer * part.outerStride();
      visit_list(first, part.innerSize(), part.innerStride());
    }
    visitor_.close();
  }

  template <class T>
  void visit_list(T* items, Index count, Index stride = 1) {
    if constexpr (std::is_arithmetic_v<T> && !std::is_same_v<T, bool>) {
      if (stride == 1) return visitor_.values(items, count);
    }
    visitor_.open("list", count);
    for (Index i = 0; i < count; ++i) visit(items[i * stride]);
    visitor_.close();
  }

  Visitor& visitor_;
};

}  // namespace hestenes::detail
