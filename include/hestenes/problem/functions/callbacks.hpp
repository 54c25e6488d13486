#pragma once

#include "hestenes/core/sparse.hpp"
#include "hestenes/problem/functions/part.hpp"

// The user's derivative callbacks, each with the storage that it fills.

namespace hestenes::detail {

template <class Callback, class... Arguments>
void call_filling(const Callback& callback, Arguments&... arguments) {
  static_assert(std::is_invocable_v<const Callback&, Arguments&...>,
                "a derivative callback takes x, then multipliers if it needs them, and last its "
                "output as `auto&`");
  static_assert(std::is_void_v<std::invoke_result_t<const Callback&, Arguments&...>>,
                "a derivative callback writes to its last argument and returns nothing");
  callback(arguments...);
}

/// Calls callback(inputs..., matrix) on zeros, and then visit(row, column, value) for each entry.
template <class Callback, class Storage>
class Filled {
 public:
  explicit Filled(Callback callback) : callback_(std::move(callback)) {}

  void prepare(std::string_view /*field*/, Index rows, Index columns) const {
    scratch_.prepare(rows, columns);
  }

  template <class Visitor, class... Inputs>
  void fill(std::string_view field, Index rows, Index columns, Visitor visit,
            const Inputs&... inputs) const {
    scratch_.with(rows, columns, [&](Storage& matrix) {
      matrix.setZero();
      call_filling(callback_, inputs..., matrix);
      require(matrix.rows() == rows && matrix.cols() == columns, field, " is ", matrix.rows(),
              " by ", matrix.cols(), ", but ", rows, " by ", columns, " is expected");
      visit_rectangle(rows, columns, [&](Index i, Index j) { visit(i, j, matrix(i, j)); });
    });
  }

 private:
  Callback callback_;
  [[no_unique_address]] Scratch<Storage> scratch_;
};

/// The same on a declared pattern, which the callback must keep.
template <class Callback, Sparse Storage>
class Filled<Callback, Storage> {
 public:
  Filled(Callback callback, Storage shape)
      : callback_(std::move(callback)), shape_(std::move(shape)) {
    shape_.makeCompressed();
    pattern_ = Pattern(shape_);
  }

  void prepare(std::string_view field, Index rows, Index columns) const {
    require(shape_.rows() == rows && shape_.cols() == columns, "the pattern of ", field, " is ",
            shape_.rows(), " by ", shape_.cols(), ", but ", rows, " by ", columns, " is expected");
    pool_.borrow([](Storage&) {}, shape_);
  }

  template <class Visitor, class... Inputs>
  void fill(std::string_view field, Index /*rows*/, Index /*columns*/, Visitor visit,
            const Inputs&... inputs) const {
    const auto on = [&](Storage& matrix) {
      if (!pattern_.matches(matrix)) matrix = shape_;  // after a call that failed
      stored_values(matrix).setZero();
      call_filling(callback_, inputs..., matrix);
      matrix.makeCompressed();
      require(pattern_.matches(matrix), field,
              " no longer has its declared pattern: declare and keep every entry that can ever be "
              "nonzero");
      visit_entries(matrix, visit);
    };
    pool_.borrow(on, shape_);
  }

  template <class Visitor>
  void visit_pattern(Visitor visit) const {
    visit_entries(shape_, [&](Index i, Index j, auto) { visit(i, j); });
  }

  [[nodiscard]] Index entries() const { return shape_.nonZeros(); }

 private:
  template <class Visitor>
  static void visit_entries(const Storage& matrix, Visitor visit) {
    for (Index outer = 0; outer < matrix.outerSize(); ++outer) {
      for (typename Storage::InnerIterator entry(matrix, outer); entry; ++entry) {
        visit(entry.row(), entry.col(), entry.value());
      }
    }
  }

  Callback callback_;
  Storage shape_;
  Pattern pattern_;
  Pool<Storage> pool_;
};

/// A callback as the user gave it, before the problem's scalar and size are known.
template <class Callback>
struct DenseCallback {
  Callback callback;

  template <class DenseStorage, class SparseStorage>
  auto bind() && {
    return Filled<Callback, DenseStorage>(std::move(callback));
  }
};

template <class Callback, class Shape>
struct SparseCallback {
  Callback callback;
  Shape shape;

  template <class DenseStorage, class SparseStorage>
  auto bind() && {
    return Filled<Callback, SparseStorage>(std::move(callback),
                                           shape.template cast<typename SparseStorage::Scalar>());
  }
};

struct NoCallback {
  template <class DenseStorage, class SparseStorage>
  NoCallback bind() && {
    return {};
  }
};

template <class T>
concept OnPattern = requires(const T& filled) { filled.entries(); };

}  // namespace hestenes::detail
