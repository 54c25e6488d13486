#include <Eigen/Cholesky>
#include <Eigen/Geometry>
#include <Eigen/LU>

#include "problem/helpers.hpp"
#include "support/catch.hpp"
#include "support/random.hpp"

namespace problem_tests::expressions {

/// Eigen expressions that mix variables with plain scalars, vectors and matrices.
struct Mixtures {
  support::Random random{1};
  MatrixXd tall = random.uniform_matrix(20, 3);
  MatrixXd square = random.uniform_matrix(20, 20);
  Eigen::Matrix3d small = random.uniform_matrix(3, 3);
  VectorXd target = random.uniform_vector(20);
  Eigen::Vector3d point = random.uniform_vector(3);
  Eigen::SparseMatrix<double> sparse = tall.sparseView();

  template <class X>
  auto operator()(const X& x) const {
    using T = typename X::Scalar;
    using std::sqrt;
    const auto fixed = hs::Vector<T, 3>(x);
    const hs::Matrix<T> wide = (tall * x) * target.transpose();
    hs::Vector<T, 3> filled;
    filled << x[1], 2.0, 1;
    hs::Vector<T, 3> assigned = point;
    assigned += x;
    assigned -= 2 * point;
    assigned *= 0.5;
    const hs::Matrix<T, 3, 3> definite = x * x.transpose() + Eigen::Matrix3d::Identity();
    std::vector<T> rows;
    const auto add = [&](const auto&... values) { (rows.emplace_back(T(0) + values), ...); };
    add((tall * x - target).squaredNorm(), (x - point).norm(), point.dot(x), x.dot(small * x));
    add(x.transpose() * small * x, 0.5 * x.transpose() * small * x + point.dot(x));
    add((point.transpose() * x).value(), (x.transpose() * tall.transpose()).sum());
    add((square * wide).sum(), (wide * square * target).sum(), (wide * wide).trace());
    add((sparse * x).sum(), (point.asDiagonal() * x).prod(), (x[0] * point + x / 2 + 3 * x).mean());
    add((x[0] * tall * x).sum(), (x / x[2]).sum(), x.normalized()[0], x.stableNorm());
    add(x.template lpNorm<1>(), x.maxCoeff(), x.cwiseAbs().minCoeff(), x.cwiseMax(0.5).sum());
    add(x.cwiseProduct(point).sum(), (x.array() * point.array() / (2 + x.array())).sum());
    add((x.array().exp() + x.array().square() + x.array().abs().log() + x.array().tanh()).sum());
    add((x.array().pow(3) + x.array().abs().pow(1.5) + x.array().abs().sqrt()).sum());
    add((1.0 / x.array() + x.array().sin() * x.array().cos() - 1).sum());
    add((x.array() > 0).select(x, 2 * x).sum(), (x.tail(2) - x.head(2)).squaredNorm());
    add(fixed.cross(point)[0], filled.dot(x), assigned.squaredNorm(), sqrt(x.transpose() * x));
    add(definite.inverse().trace(), definite.determinant(), definite.llt().solve(fixed)[1]);
    add((Eigen::AngleAxis<T>(x[0], hs::Vector<T, 3>::UnitZ()) * fixed)[0]);
    return rows;
  }
};

TEST_CASE("Eigen expressions mix variables with plain data") {
  const Mixtures mixtures;
  const VectorXd x = vector({1, -0.4, 0.7});  // a factor of exactly 1 tempts Eigen to skip it
  const auto nothing = [](const auto&) { return 0.0; };
  const auto plain = [&](const VectorXd& at) { return mixtures(at); };
  const auto taped = hs::minimize(3, nothing).subject_to(hs::equal(mixtures));
  const Derivatives expected =
      derivatives_of(hs::minimize(3, nothing).subject_to(hs::equal(plain)), x);
  const Derivatives actual = derivatives_of(taped, x);

  using Jet = hs::autodiff::Jet<double, 3>;
  const std::vector<Jet> forward = mixtures(hs::autodiff::jets<double, 3, 1>(x));
  for (Index i = 0; i < expected.values.size(); ++i) {
    INFO("row " << i);
    const Eigen::RowVector3d jet(forward[i].gradient(0), forward[i].gradient(1),
                                 forward[i].gradient(2));
    CHECK(distance(actual.jacobian.row(i), expected.jacobian.row(i)) < 1e-6);
    CHECK(distance(jet, actual.jacobian.row(i)) < 1e-11);
  }
}

}  // namespace problem_tests::expressions
