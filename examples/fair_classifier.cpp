// Logistic regression whose mean score may differ between two groups by at most 0.05, trained with
// Adam and PI control. The problem gives only ∇f + Jᵀy, as one backward pass would.
//
//   fair_classifier             on data of its own
//   fair_classifier adult.csv   on the UCI Adult census data: a header, and the columns age,
//                               education_num, capital_gain, capital_loss, hours_per_week,
//                               marital_status, sex, and income_gt_50k as 0 or 1

#include <hestenes/hestenes.hpp>
#include <iostream>

#include "support/csv.hpp"
#include "support/random.hpp"

namespace hs = hestenes;
using Eigen::ArrayXd;
using Eigen::MatrixXd;
using Eigen::VectorXd;

struct Data {
  MatrixXd features;  ///< with a column of ones
  ArrayXd labels;     ///< 0 or 1
  ArrayXd group;      ///< 0 or 1
};

Data synthetic() {
  const hs::Index rows = 4000;
  support::Random random(1);
  Data data{
      random.normal_matrix(rows, 5), {}, (random.uniform_vector(rows).array() > 0).cast<double>()};
  data.features.col(0).array() += data.group;
  data.features.col(4).setOnes();
  const VectorXd merit = data.features.leftCols(3).rowwise().sum() + random.normal_vector(rows);
  data.labels = (merit.array() > 1).cast<double>();
  return data;
}

Data census(const std::string& path) {
  const auto table = support::read_csv(path);
  const MatrixXd raw =
      table.matrix({"age", "education_num", "capital_gain", "capital_loss", "hours_per_week"});
  Data data{MatrixXd::Ones(table.rows(), raw.cols() + 2), table.binary("income_gt_50k"),
            table.binary("sex", "Female", "Male")};
  for (hs::Index j = 0; j < raw.cols(); ++j) {
    const VectorXd centred = raw.col(j).array() - raw.col(j).mean();
    data.features.col(j) = centred.normalized() * std::sqrt(static_cast<double>(table.rows()));
  }
  data.features.col(raw.cols()) = table.indicator("marital_status", "Married-civ-spouse");
  hs::require(data.group.minCoeff() < data.group.maxCoeff(), path, " needs rows of both sexes");
  return data;
}

class FairRegression {
 public:
  using Scalar = double;

  FairRegression(const Data& data, double largest_gap)
      : data_(data),
        largest_gap_(largest_gap),
        contrast_(data.group / data.group.sum() - (1 - data.group) / (1 - data.group).sum()) {}

  [[nodiscard]] hs::Index variables() const { return data_.features.cols(); }
  static hs::Index rows() { return 1; }

  void row_bounds(VectorXd& lower, VectorXd& upper) const {
    lower[0] = -largest_gap_;
    upper[0] = largest_gap_;
  }

  /// The forward pass, whose scores the gradient reuses.
  double evaluate(const VectorXd& weights, VectorXd& gap) {
    logits_.matrix().noalias() = data_.features * weights;
    scores_ = 1 / (1 + (-logits_).exp());
    gap[0] = (contrast_ * scores_).sum();
    return (logits_.max(0) - scores_.max(1 - scores_).log() - data_.labels * logits_).mean();
  }

  void lagrangian_gradient(const VectorXd& /*weights*/, const VectorXd& multipliers,
                           VectorXd& gradient) {
    slopes_ = (scores_ - data_.labels) / static_cast<double>(scores_.size()) +
              multipliers[0] * contrast_ * scores_ * (1 - scores_);
    gradient.noalias() = data_.features.transpose() * slopes_;
  }

 private:
  const Data& data_;
  double largest_gap_;
  ArrayXd contrast_;  ///< its product with the scores is the gap between the groups' means
  ArrayXd logits_ = contrast_;
  ArrayXd scores_ = contrast_;
  VectorXd slopes_;
};

int main(int count, char** arguments) try {
  const Data data = count > 1 ? census(arguments[1]) : synthetic();
  const hs::PrimalDual method(hs::Adam({.step = 0.05, .amsgrad = true}),
                              hs::OptimisticAscent({.step = 0.5, .optimism = 5}));
  const VectorXd start = VectorXd::Zero(data.features.cols());
  bool solved = true;
  for (const double largest_gap : {hs::infinity, 0.05}) {
    const auto result =
        hs::solve(FairRegression(data, largest_gap), start, method, {.max_iterations = 10'000});
    std::cout << "Gap allowed " << largest_gap << ", reached " << result.constraints[0] << ": "
              << result << '\n';
    solved = solved && result.solved();
  }
  return solved ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
