#include <functional>
#include <vector>

#include "hestenes/problem/gradient.hpp"
#include "problem/helpers.hpp"
#include "support/catch.hpp"

namespace problem_tests::numbers {

using Jet = hs::autodiff::Jet<double, 2, 2>;
using Taped = hs::autodiff::Taped<double>;

/// The value, two first derivatives, and the second derivatives aa, ab and bb.
using Expansion = Eigen::Matrix<double, 6, 1>;

struct Case {
  const char* text;
  double (*plain)(const double&, const double&);
  Jet (*forward)(const Jet&, const Jet&);
  Taped (*taped)(const Taped&, const Taped&);

  template <class Generic>
  Case(const char* name, Generic generic)
      : text(name), plain(generic), forward(generic), taped(generic) {}

  [[nodiscard]] Expansion by_jet(double a, double b) const {
    const Jet jet = forward(Jet::variable(a, 0), Jet::variable(b, 1));
    return Expansion{{jet.value(), jet.gradient(0), jet.gradient(1), jet.hessian(0, 0),
                      jet.hessian(1, 0), jet.hessian(1, 1)}};
  }

  [[nodiscard]] Expansion by_tape(double a, double b) const {
    hs::autodiff::Recorder<Eigen::Vector2d> recorder(2);
    const auto& x = recorder.start({a, b}, true);
    const Taped result = taped(x[0], x[1]);
    Expansion all = Expansion::Zero();
    all[0] = result.value();
    recorder.tape().seed(result.link(), 1);
    recorder.tape().add_gradient(all.data() + 1);
    recorder.tape().seed(result.link(), 1);
    recorder.tape().add_hessian([&](int i, int j, double value) { all[3 + i + j] += value; });
    return all;
  }

  [[nodiscard]] Expansion by_differences(double a, double b) const {
    constexpr double h = 1e-4;
    const auto f = [&](double i, double j) { return plain(a + i * h, b + j * h); };
    return Expansion{{f(0, 0), (f(1, 0) - f(-1, 0)) / (2 * h), (f(0, 1) - f(0, -1)) / (2 * h),
                      (f(1, 0) - 2 * f(0, 0) + f(-1, 0)) / (h * h),
                      (f(1, 1) - f(1, -1) - f(-1, 1) + f(-1, -1)) / (4 * h * h),
                      (f(0, 1) - 2 * f(0, 0) + f(0, -1)) / (h * h)}};
  }
};

using std::abs, std::acos, std::acosh, std::asin, std::asinh, std::atan, std::atan2, std::atanh,
    std::cbrt, std::ceil, std::clamp, std::copysign, std::cos, std::cosh, std::erf, std::erfc,
    std::exp, std::exp2, std::expm1, std::fabs, std::fdim, std::floor, std::fma, std::fmax,
    std::fmin, std::fmod, std::hypot, std::log, std::log10, std::log1p, std::log2, std::max,
    std::min, std::pow, std::remainder, std::round, std::sin, std::sinh, std::sqrt, std::tan,
    std::tanh, std::trunc;

#define CASE(...)                                                                                 \
  Case(#__VA_ARGS__, []<class T>([[maybe_unused]] const T& a, [[maybe_unused]] const T& b) -> T { \
    return __VA_ARGS__;                                                                           \
  })

TEST_CASE("every operator and function has the derivatives of its plain twin") {
  // clang-format off
  const std::vector<Case> cases{
      CASE(a + b - 2 * a * b + +a), CASE(25.0 - a * a), CASE(-a / b), CASE(3 / (a * b) + a / 4.0f),
      CASE(a * a / a), CASE(sqrt(a * b)), CASE(cbrt(a - b)), CASE(hypot(a * a, b)),
      CASE(hypot(a, b, a * b)), CASE(fma(a, b, a)), CASE(pow(a * b, 2)), CASE(pow(a - b, 2.0)),
      CASE(pow(a - b, 5)), CASE(pow(a - b, -2)), CASE(pow(a * b, 1.5)), CASE(pow(a, 0) + pow(b, 1.0)),
      CASE(pow(2, a * b)), CASE(pow(a, b)), CASE(pow(a - b, T(3))), CASE(exp(a * b)),
      CASE(exp2(a * b)), CASE(expm1(a * b)), CASE(log(a * b)), CASE(log2(a + b)), CASE(log10(a + b)),
      CASE(log1p(a * b)), CASE(sin(a * b)), CASE(cos(a * b)), CASE(tan(a * b)), CASE(asin(a * b)),
      CASE(acos(a * b)), CASE(atan(a * b)), CASE(atan2(a, -b * b)), CASE(atan2(a, 2.0)),
      CASE(sinh(a * b)), CASE(cosh(a * b)), CASE(tanh(a * b)), CASE(asinh(a * b)),
      CASE(acosh(1 + a + b)), CASE(atanh(a * b)), CASE(erf(a * b)), CASE(erfc(a * b)),
      CASE(abs(a * a - b) + fabs(a * b)), CASE(copysign(a * b, -b)), CASE(max(a * a, b * b)),
      CASE(min(a * a, b * b)), CASE(max(a * b, 0.0) + min(0.1, a * b)),
      CASE(std::max(a * a, b * b) + 2 * std::min(a * a, b * b)), CASE(fmax(a * a, b) * fmin(a * a, b)),
      CASE(fdim(b * b, a)), CASE(clamp(a * b, 0.0, 1.0)), CASE(fmod(5 * b * b, a)),
      CASE(remainder(5 * b * b, a)), CASE(a * (floor(3 * b) + ceil(b) + round(b) + trunc(3 * b))),
      CASE(a < b && a <= 1 && 0 != a && !(a >= b) && b > 0.5 ? a * b : 0.0), CASE(T(7))};
  // clang-format on
  for (const Case& each : cases) {
    INFO(each.text);
    const Expansion expected = each.by_differences(0.3, 0.8);
    CHECK(distance(each.by_jet(0.3, 0.8), expected) < 1e-5 * (1 + hs::max_norm(expected)));
    CHECK(distance(each.by_tape(0.3, 0.8), each.by_jet(0.3, 0.8)) < 1e-12);
  }
}

TEST_CASE("derivatives stay finite at zero wherever a subgradient exists") {
  const auto check = [](const Case& each, std::initializer_list<double> expected) {
    INFO(each.text);
    CHECK(distance(each.by_jet(0, 0), expected) == 0);
    CHECK(distance(each.by_tape(0, 0), expected) == 0);
  };
  check(CASE(pow(a, 1.0)), {0, 1, 0, 0, 0, 0});
  check(CASE(pow(a, 2.0)), {0, 0, 0, 2, 0, 0});
  check(CASE(pow(a, 0.0)), {1, 0, 0, 0, 0, 0});
  check(CASE(pow(a, 1.5) + b), {0, 0, 1, 0, 0, 0});
  check(CASE(pow(a, b + 2)), {0, 0, 0, 2, 0, 0});
  check(CASE(sqrt(a * a + b * b) + a), {0, 1, 0, 0, 0, 0});
  check(CASE(hypot(a, b) + atan2(a, b) + abs(a)), {0, 0, 0, 0, 0, 0});
}

TEST_CASE("an infinite slope stays with its own variable") {
  const Case root = CASE(sqrt(a) + b);
  for (const Expansion& all : {root.by_jet(0, 1), root.by_tape(0, 1)}) {
    CHECK(all[1] == hs::infinity);
    CHECK(all[2] == 1);
  }
}

#undef CASE

TEMPLATE_TEST_CASE("ordinary lambdas get the right gradient", "", Eigen::Vector4d, VectorXd) {
  hs::Differentiator<TestType> differentiator(4);
  const auto gradient_of = [&](const auto& function, const TestType& x) {
    TestType gradient = x;
    CHECK(differentiator.value_and_gradient(function, x, gradient) == function(x));
    return gradient;
  };
  const TestType at = vector({1, 2, 3, 4});

  SECTION("a deduced result does not dangle") {
    const auto f = [](const auto& x) { return 0.5 * x.squaredNorm() + x[0]; };
    CHECK(distance(gradient_of(f, at), {2, 2, 3, 4}) == 0);
  }
  SECTION("constants of the active type keep the gradient") {
    const auto f = [](const auto& x) {
      const NumberOf<decltype(x)> c = 3;
      return (c * 2.0) * (x[0] + x[1]) + c * c;
    };
    CHECK(distance(gradient_of(f, at), {6, 6, 0, 0}) == 0);
  }
  SECTION("branches have one type and are followed at every point") {
    const auto f = [](const auto& x) {
      if (x[0] > 0) return x[0] * x[0];
      auto other = -x[0];
      other *= 2, other /= 2, other += x[1], other -= x[1], other *= other / other;
      return other;
    };
    CHECK(distance(gradient_of(f, at), {2, 0, 0, 0}) == 0);
    CHECK(distance(gradient_of(f, -3 * at), {-1, 0, 0, 0}) == 0);
  }
  SECTION("a constant function") {
    CHECK(distance(gradient_of([](const auto&) { return 5; }, at), {0, 0, 0, 0}) == 0);
  }
  SECTION("a norm at the origin") {
    CHECK(distance(gradient_of([](const auto& x) { return x.norm(); }, 0 * at), {0, 0, 0, 0}) == 0);
  }
}

}  // namespace problem_tests::numbers
