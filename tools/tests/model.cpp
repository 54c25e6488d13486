#include "files.hpp"
#include "hestenes/problem/evaluator.hpp"
#include "support/catch.hpp"
#include "support/checks.hpp"
#include "support/random.hpp"

#include "hestenes/interop/ampl.hpp"

namespace hs = hestenes;
using namespace hs::testing;

TEST_CASE("values and derivatives of every operation match the library's own evaluation") {
  const std::string stub = HESTENES_MODELS "operations";
  hs::AmplModel model(stub);
  const hs::ampl::Library reference(ASL_alloc(ASL_read_pfgh));
  ASL* asl = reference.get();
  pfgh_read(jac0dim(stub.c_str(), static_cast<ftnlen>(stub.size())), 0);

  auto jacobian = model.jacobian_pattern();
  auto hessian = model.hessian_pattern();
  support::Random random(1);
  for (int trial = 0; trial < 50; ++trial) {
    Eigen::VectorXd x = random.uniform_vector(3, 0.1, 0.9);
    Eigen::VectorXd multipliers = random.normal_vector(model.rows());
    Eigen::VectorXd values(model.rows()), gradient(3);
    const double objective = model.evaluate(x, values);
    model.derivatives(x, gradient, jacobian);
    double weight = 0.7;
    model.hessian(x, weight, multipliers, hessian);

    Eigen::VectorXd expected_values(model.rows()), expected_gradient(3);
    Eigen::MatrixXd expected_jacobian(model.rows(), 3), expected_hessian(3, 3);
    CHECK(std::abs(objective - objval(0, x.data(), nullptr)) < 1e-12);
    conval(x.data(), expected_values.data(), nullptr);
    objgrd(0, x.data(), expected_gradient.data(), nullptr);
    jacval(x.data(), expected_jacobian.data(), nullptr);
    fullhes(expected_hessian.data(), 3, -1, &weight, multipliers.data());
    const auto close = [](const auto& actual, const auto& expected) {
      return distance(actual, expected) < 1e-11 * (1 + hs::max_norm(expected));
    };
    CHECK(close(values, expected_values));
    CHECK(close(gradient, expected_gradient));
    CHECK(close(Eigen::MatrixXd(jacobian), expected_jacobian));
    CHECK(close(Eigen::MatrixXd(hessian),
                Eigen::MatrixXd(expected_hessian.triangularView<Eigen::Lower>())));
  }
}

TEST_CASE("a model knows when its rows are linear and its objective quadratic") {
  const hs::Structure linear = hs::AmplModel(HESTENES_MODELS "unbounded").structure();
  CHECK((linear.linear_rows && linear.quadratic_objective));
  const hs::Structure disc = hs::AmplModel(HESTENES_MODELS "infeasible").structure();
  CHECK((!disc.linear_rows && disc.quadratic_objective));
  CHECK_FALSE(hs::AmplModel(HESTENES_MODELS "maximise").structure().quadratic_objective);
}

TEST_CASE("a file cut off anywhere is refused") {
  const std::string whole = sample("maximise");
  Stderr = std::tmpfile();  // where the library complains
  for (std::size_t length = 0; length < whole.size(); ++length) {
    const Folder folder(whole.substr(0, length));
    INFO("bytes " << length);
    CHECK(rejects([&] { hs::AmplModel model(folder.stub()); }, "truncated"));
  }
}
