#include <optional>
#include <proxsuite/proxqp/dense/dense.hpp>
#include <proxsuite/proxqp/sparse/sparse.hpp>

#include "contender.hpp"

namespace bench {
namespace {

namespace prox = proxsuite::proxqp;

/// ProxQP takes equalities and inequalities apart.
template <bool Dense>
class ProxQp : public Session {
 public:
  ProxQp(const Program& program, bool from_last) : from_last_(from_last) {
    for (int i = 0; i < program.lower.size(); ++i) {
      (program.lower[i] == program.upper[i] ? equal_ : unequal_).push_back(i);
    }
    quadratic_ = program.quadratic;
    equalities_ = rows(program.matrix, equal_);
    inequalities_ = rows(program.matrix, unequal_);
    read(program);
  }

  Answer cold(double tolerance) override {
    solver_.emplace(quadratic_.rows(), equalities_.rows(), inequalities_.rows());
    auto& settings = solver_->settings;
    settings.eps_abs = tolerance;
    settings.eps_rel = 0;
    settings.eps_primal_inf = settings.eps_dual_inf = 1e-14;
    settings.max_iter = 100;
    solver_->init(quadratic_, linear_, equalities_, right_side_, inequalities_, lower_, upper_);
    return solve();
  }

  Answer again(const Program& program) override {
    read(program);
    if (from_last_) {
      solver_->settings.initial_guess = prox::InitialGuessStatus::WARM_START_WITH_PREVIOUS_RESULT;
    }
    constexpr auto same = proxsuite::nullopt;
    solver_->update(same, linear_, same, right_side_, same, lower_, upper_, false);
    return solve();
  }

 private:
  using RowMajor = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  using Matrix = std::conditional_t<Dense, RowMajor, Sparse>;
  using Solver = std::conditional_t<Dense, prox::dense::QP<double>, prox::sparse::QP<double, int>>;

  static Sparse rows(const Sparse& matrix, const std::vector<int>& chosen) {
    Sparse selection(matrix.rows(), std::ssize(chosen));
    selection.reserve(Eigen::VectorXi::Ones(selection.cols()));
    for (int k = 0; k < selection.cols(); ++k) selection.insert(chosen[k], k) = 1;
    return Sparse(selection.transpose()) * matrix;
  }

  void read(const Program& program) {
    linear_ = program.linear;
    right_side_ = program.lower(equal_);
    lower_ = program.lower(unequal_).cwiseMax(-1e20);
    upper_ = program.upper(unequal_).cwiseMin(1e20);
  }

  Answer solve() {
    solver_->solve();
    Answer answer{solver_->results.x, Eigen::VectorXd(equal_.size() + unequal_.size())};
    answer.multipliers(equal_) = solver_->results.y;
    answer.multipliers(unequal_) = solver_->results.z;
    return answer;
  }

  bool from_last_;
  std::vector<int> equal_;
  std::vector<int> unequal_;
  Matrix quadratic_;
  Matrix equalities_;
  Matrix inequalities_;
  Eigen::VectorXd linear_;
  Eigen::VectorXd right_side_;
  Eigen::VectorXd lower_;
  Eigen::VectorXd upper_;
  std::optional<Solver> solver_;
};

template <bool Dense>
auto opener(bool from_last) {
  return [from_last](const Program& program) -> std::unique_ptr<Session> {
    // The dense back end's time grows with the cube of this size.
    if (Dense && program.linear.size() > 1100) return nullptr;
    return std::make_unique<ProxQp<Dense>>(program, from_last);
  };
}

}  // namespace

std::vector<Contender> proxqp_contenders() {
  return {{"ProxQP", "dense", 1, opener<true>(false)},
          {"ProxQP", "dense warm", 1, opener<true>(true)},
          {"ProxQP", "sparse", 1, opener<false>(false)},
          {"ProxQP", "sparse warm", 1, opener<false>(true)}};
}

}  // namespace bench
