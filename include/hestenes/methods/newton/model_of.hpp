#pragma once

#include "hestenes/linalg/kkt_system.hpp"
#include "hestenes/methods/newton/model.hpp"
#include "hestenes/problem/evaluator.hpp"

namespace hestenes::newton {

/// The model of one problem. It works in double at least: the regularised system needs the digits.
template <Problem Held>
class ModelOf final : public Model<std::common_type_t<ScalarOf<Held>, double>> {
  using User = Evaluator<Held>;
  using UserScalar = typename User::Scalar;

 public:
  using Work = std::common_type_t<UserScalar, double>;
  /// n + m, if both are fixed.
  static constexpr int size = fixed_variables<Held> == dynamic || fixed_rows<Held> == dynamic
                                  ? dynamic
                                  : fixed_variables<Held> + fixed_rows<Held>;

  explicit ModelOf(Held&& problem) : evaluator_(std::forward<Held>(problem)) {
    const Index variables = evaluator_.variables();
    this->resize(variables, evaluator_.rows());
    this->precision_ = epsilon<UserScalar>;
    if constexpr (!shared_points) {
      x_.resize(variables);
      gradient_.resize(variables);
    }
    if constexpr (!shared_rows) rows_.resize(evaluator_.rows());
  }

  void begin(const Start<UserScalar>& start, Vector<Work>& x, Vector<Work>& multipliers) {
    evaluator_.begin(start, output(x, x_), output(multipliers, rows_));
    copy_back(x_, x);
    copy_back(rows_, multipliers);
    const auto& box = evaluator_.set();
    for (Index j = 0; j < x.size(); ++j) {
      this->bounds_.lowest[j] = static_cast<UserScalar>(box.lower(j));
      this->bounds_.highest[j] = static_cast<UserScalar>(box.upper(j));
    }
    this->lower_ = evaluator_.lower().template cast<Work>();
    this->upper_ = evaluator_.upper().template cast<Work>();
    this->in_units_ = false;
    this->structure_ = structure_of(evaluator_.problem());
  }

  void make_patterns(SparseJacobian<Work>& jacobian, SparseMatrix<Work>& hessian) {
    make(evaluator_.make_jacobian(), jacobian_, jacobian, false);
    make(evaluator_.make_hessian(), hessian_, hessian, true);
  }

  /// An analysed system that may have the pattern of this problem's, or null.
  const KktSystem<Work>* similar_system() {
    if constexpr (std::same_as<UserScalar, Work> &&
                  requires { evaluator_.problem().similar_system; }) {
      return std::exchange(evaluator_.problem().similar_system, nullptr);
    } else {
      return nullptr;
    }
  }

  bool call_evaluate(const Vector<Work>& x, Work& objective, Vector<Work>& constraints) override {
    UserScalar value = infinite<UserScalar>;
    const bool finite = evaluator_.evaluate(input(x, x_), value, output(constraints, rows_));
    objective = value;
    copy_back(rows_, constraints);
    return finite;
  }

  bool call_derivatives(const Vector<Work>& x, Vector<Work>& gradient,
                        SparseJacobian<Work>& jacobian) override {
    const bool finite = evaluator_.derivatives(input(x, x_), output(gradient, gradient_),
                                               output(jacobian, jacobian_));
    copy_back(gradient_, gradient);
    copy_entries(jacobian_, jacobian);
    return finite;
  }

  bool call_hessian(const Vector<Work>& x, Work weight, const Vector<Work>& multipliers,
                    SparseMatrix<Work>& hessian) override {
    const bool finite = evaluator_.hessian(input(x, x_), static_cast<UserScalar>(weight),
                                           input(multipliers, rows_), output(hessian, hessian_));
    copy_entries(hessian_, hessian);
    return finite;
  }

  Budget& budget() override { return evaluator_.budget(); }
  [[nodiscard]] User& evaluator() { return evaluator_; }

 private:
  static constexpr bool shared_points = std::is_same_v<typename User::Point, Vector<Work>>;
  static constexpr bool shared_rows = std::is_same_v<typename User::Rows, Vector<Work>>;

  // Where the user's type is the method's own, the buffer stays empty and nothing is copied.

  template <class Ours, class Buffer>
  static Buffer& output(Ours& ours, Buffer& buffer) {
    if constexpr (std::is_same_v<Ours, Buffer>) {
      return ours;
    } else {
      return buffer;
    }
  }

  template <class Buffer>
  static const Buffer& input(const Vector<Work>& ours, Buffer& buffer) {
    if constexpr (std::is_same_v<Vector<Work>, Buffer>) {
      return ours;
    } else {
      for (Index i = 0; i < buffer.size(); ++i) buffer[i] = static_cast<UserScalar>(ours[i]);
      return buffer;
    }
  }

  template <class Buffer>
  static void copy_back(const Buffer& buffer, Vector<Work>& ours) {
    if constexpr (!std::is_same_v<Vector<Work>, Buffer>) {
      std::copy_n(buffer.data(), buffer.size(), ours.data());
    }
  }

  template <class Buffer, class Ours>
  static void copy_entries(const Buffer& buffer, Ours& ours) {
    if constexpr (std::is_same_v<Ours, Buffer>) {
      return;
    } else if constexpr (Sparse<Buffer>) {
      std::copy_n(buffer.valuePtr(), buffer.nonZeros(), ours.valuePtr());
    } else if constexpr (Ours::IsRowMajor) {
      std::copy_n(buffer.data(), buffer.size(), ours.valuePtr());
    } else {
      Work* next = ours.valuePtr();
      for (Index j = 0; j < buffer.cols(); ++j) {
        for (Index i = j; i < buffer.rows(); ++i) *next++ = buffer(i, j);
      }
    }
  }

  /// Our sparse matrix for the user's: a dense one gets every entry, or its lower triangle.
  template <class Ours, class Buffer>
  static void make(Buffer&& theirs, Buffer& buffer, Ours& ours, [[maybe_unused]] bool triangle) {
    if constexpr (std::is_same_v<Ours, Buffer>) {
      ours.swap(theirs);
    } else if constexpr (Sparse<Buffer>) {
      buffer.swap(theirs);
      ours = buffer.template cast<Work>();
    } else {
      buffer = std::forward<Buffer>(theirs);
      ours.resize(buffer.rows(), buffer.cols());
      const Index width = buffer.cols();
      const Index entries = triangle ? width * (width + 1) / 2 : buffer.size();
      require(entries < std::numeric_limits<int>::max(),
              "a dense derivative has over 2^31 entries");
      ours.resizeNonZeros(entries);
      int next = 0;
      for (int outer = 0; outer < ours.outerSize(); ++outer) {
        for (int inner = triangle ? outer : 0; inner < width; ++inner) {
          ours.innerIndexPtr()[next] = inner;
          ours.valuePtr()[next++] = 0;
        }
        ours.outerIndexPtr()[outer + 1] = next;
      }
    }
  }

  User evaluator_;
  typename User::Point x_;
  typename User::Point gradient_;
  typename User::Rows rows_;
  typename User::Jacobian jacobian_;
  typename User::Hessian hessian_;
};

}  // namespace hestenes::newton
