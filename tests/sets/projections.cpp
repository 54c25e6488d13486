#include <functional>
#include <vector>

#include "hestenes/sets/affine.hpp"
#include "hestenes/sets/ball.hpp"
#include "hestenes/sets/half_space.hpp"
#include "hestenes/sets/l1_ball.hpp"
#include "hestenes/sets/product.hpp"
#include "hestenes/sets/second_order_cone.hpp"
#include "hestenes/sets/simplex.hpp"
#include "support/allocations.hpp"
#include "support/catch.hpp"
#include "support/checks.hpp"
#include "support/random.hpp"

namespace projection_tests {

using namespace hestenes;
using Eigen::VectorXd;
using testing::distance;
using testing::rejects;
using testing::vector;

constexpr Index entries = 5;

/// A set, and how far a point is outside it by the set's definition.
template <class Scalar>
struct Model {
  template <WeightedSet<Scalar> S>
  Model(const char* title, const S& set, std::function<double(const VectorXd&)> definition)
      : name(title), excess(std::move(definition)) {
    project = [set](Vector<Scalar>& x, const Vector<Scalar>* weights) {
      weights ? set.project(x, *weights) : set.project(x);
    };
    if constexpr (HasExtent<S>) extent = [set](Index entry) { return set.extent(entry); };
  }

  const char* name;
  std::function<double(const VectorXd&)> excess;
  std::function<void(Vector<Scalar>&, const Vector<Scalar>*)> project;
  std::function<Interval(Index)> extent;
};

template <class Scalar>
std::vector<Model<Scalar>> models() {
  const VectorXd center = vector({1, -2, 0.5, 0, 3});
  Matrix<double, 3> rows(3, entries);
  rows << 1, 2, 0, -1, 3, 0, 1, 1, 1, 0, 2, 5, 1, -1, 6;  // the third depends on the others
  const Eigen::Vector3d values(1, 2, 4);
  const auto simplex = [](const VectorXd& z) {
    return std::max(-z.minCoeff(), std::abs(z.sum() - 2));
  };
  return {
      {"everywhere", Everywhere{}, [](const VectorXd&) { return 0.0; }},
      {"box", Box(-1.0, 2 * center.cwiseAbs()),
       [=](const VectorXd& z) {
         return std::max(-1 - z.minCoeff(), (z - 2 * center.cwiseAbs()).maxCoeff());
       }},
      {"ball", Ball(center, 2), [=](const VectorXd& z) { return (z - center).norm() - 2; }},
      {"l1 ball", L1Ball(center, 2),
       [=](const VectorXd& z) { return (z - center).cwiseAbs().sum() - 2; }},
      {"simplex", Simplex(2), simplex},
      {"half-space", HalfSpace(center, -1), [=](const VectorXd& z) { return center.dot(z) + 1; }},
      {"affine", Affine(rows, values),
       [=](const VectorXd& z) { return max_norm(rows.lazyProduct(z) - values) / 6; }},
      {"cone", SecondOrderCone{}, [](const VectorXd& z) { return z.tail(4).norm() - z[0]; }},
      {"product", Product(Block(3, Simplex(2)), Block(2, Ball(1))),
       [=](const VectorXd& z) { return std::max(simplex(z.head(3)), z.tail(2).norm() - 1); }},
  };
}

template <class Scalar, class S>
Vector<Scalar> projected(const S& set, std::initializer_list<double> point) {
  Vector<Scalar> x = vector(point).cast<Scalar>();
  set.project(x);
  return x;
}

// z is the projection of x exactly when z is in the set and (x − z)ᵀW(p − z) ≤ 0 for all p in it.
TEMPLATE_TEST_CASE("every set gives the nearest point, without allocating", "[sets]", float,
                   double) {
  const bool weighted = GENERATE(false, true);
  for (const Model<TestType>& model : models<TestType>()) {
    INFO(model.name << (weighted ? ", weighted" : ""));
    support::Random random(7);
    double outside = 0;
    double gain = 0;
    std::size_t allocations = 0;
    for (int trial = 0; trial < 100; ++trial) {
      const double scale = std::pow(10, random.uniform(-1, 2));
      const Vector<TestType> x = (scale * random.normal_vector(entries)).cast<TestType>();
      const Vector<TestType> weights =
          (random.uniform_vector(entries) * (weighted ? 4 : 0)).array().exp().cast<TestType>();
      Vector<TestType> z = x;
      allocations +=
          testing::allocations_in([&] { model.project(z, weighted ? &weights : nullptr); });
      REQUIRE(all_finite(z));
      const VectorXd nearest = z.template cast<double>();
      const VectorXd force = weights.cwiseProduct(x - z).template cast<double>();
      const double size = 5 + scale;
      outside = std::max(outside, model.excess(nearest) / size);
      for (Index i = 0; model.extent && i < entries; ++i) {
        const auto [lower, upper] = model.extent(i);
        outside = std::max({outside, lower - z[i], z[i] - upper});
      }
      // Along the force, a wrong point is most likely to meet a better one.
      for (const VectorXd& move : {VectorXd(force.normalized()), random.normal_vector(entries)}) {
        Vector<TestType> other = (nearest + move).cast<TestType>();
        model.project(other, nullptr);
        gain = std::max(gain, force.dot(other.template cast<double>() - nearest) /
                                  (weights.maxCoeff() * size * size));
      }
    }
    CHECK(outside / epsilon<TestType> < 16);
    CHECK(gain / epsilon<TestType> < 64);
    CHECK(allocations == 0);
  }
}

TEMPLATE_TEST_CASE("no set hides a NaN", "[sets]", float, double) {
  const Vector<TestType> weights = Vector<TestType>::Constant(entries, 2);
  for (const Model<TestType>& model : models<TestType>()) {
    for (Index entry = 0; entry < 2 * entries; ++entry) {
      INFO(model.name << ", entry " << entry);
      Vector<TestType> x = Vector<TestType>::Constant(entries, -3);
      x[entry / 2] = std::numeric_limits<TestType>::quiet_NaN();
      model.project(x, entry % 2 == 0 ? &weights : nullptr);
      CHECK(!all_finite(x));
    }
  }
}

TEMPLATE_TEST_CASE("projections survive ties, zeros and huge entries", "[sets]", float, double) {
  const double close = 2 * epsilon<TestType>;
  const double huge = std::numeric_limits<TestType>::max() / 1e8;
  CHECK(distance(projected<TestType>(Simplex(), {0.6, 0.6, -1}), {0.5, 0.5, 0}) < close);
  CHECK(distance(projected<TestType>(Simplex(), {1e8, 1e8, 0}), {0.5, 0.5, 0}) < close);
  CHECK(distance(projected<TestType>(Simplex(), {huge, huge, 0}), {0.5, 0.5, 0}) < close);
  CHECK(distance(projected<TestType>(Simplex(), {-huge}), {1}) < close);
  CHECK(distance(projected<TestType>(L1Ball(), {0.25, -0.375}), {0.25, -0.375}) == 0);
  CHECK(distance(projected<TestType>(L1Ball(), {2, -1.5, 0.1}), {0.75, -0.25, 0}) < close);
  CHECK(distance(projected<TestType>(L1Ball(), {-huge, huge}), {-0.5, 0.5}) < close);
  CHECK(distance(projected<TestType>(L1Ball(0), {2, -1}), {0, 0}) == 0);
  CHECK(distance(projected<TestType>(Ball(), {0, 0}), {0, 0}) == 0);
  CHECK(distance(projected<TestType>(Ball(), {3 * huge, 4 * huge}), {0.6, 0.8}) < close);
  CHECK(distance(projected<TestType>(Ball(2, 0), {3, 4}), {2, 2}) == 0);
  CHECK(distance(projected<TestType>(SecondOrderCone{}, {1, 3, 4}), {3, 1.8, 2.4}) < 4 * close);
  CHECK(distance(projected<TestType>(SecondOrderCone{}, {-5, 3, 4}), {0, 0, 0}) == 0);
  CHECK(distance(projected<TestType>(SecondOrderCone{}, {-1}), {0}) == 0);
}

TEST_CASE("a long projection on the simplex sums to its total", "[sets]") {
  VectorXd x = support::Random(3).uniform_vector(20'000, 1000, 1000.001);
  Simplex().project(x);
  CHECK(std::abs(x.sum() - 1) < 1e-12);
}

TEST_CASE("sets own the temporaries they are built from", "[sets]") {
  const Box box(2 * vector({0, 1}), 2 * vector({1, 2}));
  const Ball ball(2 * vector({0, 1}), 1);
  CHECK(distance(projected<double>(box, {3, 0}), {2, 2}) == 0);
  CHECK(distance(projected<double>(ball, {0, 0}), {0, 1}) == 0);
}

TEST_CASE("a product has the abilities that all its sets have", "[sets]") {
  struct Rounded {
    void project(View<double> x) const { x = x.array().round(); }
  };
  const Product boxes(Block(1, Box(0, 1)), Block(2, Box(vector({2, 3}), 4.0)));
  const Product mixed(Block(1, Rounded{}), Block(1, Ball()));
  static_assert(BoxLike<decltype(boxes)> && !BoxLike<decltype(mixed)>);
  static_assert(!WeightedSet<decltype(mixed), double> && !HasExtent<decltype(mixed)>);
  CHECK((boxes.upper(0) == 1 && boxes.lower(2) == 3));
  CHECK(distance(projected<double>(mixed, {2.4, -4}), {2, -1}) == 0);
}

TEST_CASE("empty or mismatched sets are refused by name", "[sets]") {
  const Eigen::MatrixXd twice = Eigen::MatrixXd::Ones(2, 2);
  CHECK(rejects([] { Box(1.0, 0.0); }, "Box entry 0"));
  CHECK(rejects([] { Ball(-1); }, "Ball radius"));
  CHECK(rejects([] { L1Ball(infinity, 1); }, "L1Ball center"));
  CHECK(rejects([] { Simplex(0); }, "Simplex total"));
  CHECK(rejects([] { HalfSpace(vector({0, 0}), 1); }, "must not be zero"));
  CHECK(rejects([&] { Affine(twice, vector({1, 1.001})); }, "row 1 contradicts"));
  CHECK(rejects([&] { projected<double>(Affine(twice, vector({1, 1})), {1}); }, "Affine has 2"));
  CHECK(rejects([] { Block(3, Ball(vector({0, 0}), 1)); }, "Block has 2 entries"));
}

}  // namespace projection_tests
