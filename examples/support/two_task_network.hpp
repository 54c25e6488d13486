#pragma once

#include <Eigen/Core>
#include <array>
#include <utility>

#include "support/random.hpp"

namespace support {

/// One row per sample. With `exclusive` a task's targets are one-hot classes, otherwise 0/1 labels.
struct TwoTasks {
  Eigen::MatrixXd features;
  std::array<Eigen::MatrixXd, 2> targets;
  bool exclusive = false;
};

/// One hidden tanh layer and a linear head for each task, with cross-entropy losses. The forward
/// pass is kept until the weights change.
class TwoTaskNetwork {
 public:
  using Vector = Eigen::VectorXd;
  using Index = Eigen::Index;

  TwoTaskNetwork(TwoTasks data, Index width) : data_(std::move(data)), width_(width) {
    data_.features.conservativeResize(Eigen::NoChange, data_.features.cols() + 1);
    data_.features.rightCols(1).setOnes();
    hidden_.setOnes(samples(), width + 1);
  }

  [[nodiscard]] Index samples() const { return data_.features.rows(); }
  [[nodiscard]] Index size() const { return offset(2); }
  [[nodiscard]] Index forward_passes() const { return passes_; }

  [[nodiscard]] Vector initial_weights() const {
    Vector weights = Random(1).normal_vector(size()) / std::sqrt(static_cast<double>(width_));
    weights.head(offset(0)) *=
        std::sqrt(static_cast<double>(width_) / static_cast<double>(inputs()));
    return weights;
  }

  /// One loss per sample.
  const Vector& losses(const Vector& weights, std::size_t task) {
    if (weights.size() != weights_.size() || weights != weights_) forward(weights);
    return losses_[task];
  }

  /// The gradient of Σ emphasisᵢ·lossᵢ. Samples without emphasis cost nothing.
  void gradient(const Vector& weights, std::size_t task, const Vector& emphasis, Vector& out) {
    losses(weights, task);
    out.setZero();
    auto by_first = out.head(offset(0)).reshaped(inputs(), width_);
    auto by_head = out.segment(offset(task), offset(task + 1) - offset(task))
                       .reshaped(width_ + 1, data_.targets[task].cols());
    for (Index i = 0; i < samples(); ++i) {
      if (emphasis[i] == 0) continue;
      error_ = emphasis[i] * errors_[task].row(i);
      by_head.noalias() += hidden_.row(i).transpose().lazyProduct(error_);
      back_.noalias() = error_.lazyProduct(head(task).topRows(width_).transpose());
      back_.array() *= 1 - hidden_.row(i).head(width_).array().square();
      input_ = data_.features.row(i);
      for (Index j = 0; j < width_; ++j) by_first.col(j) += back_[j] * input_;
    }
  }

 private:
  [[nodiscard]] Index inputs() const { return data_.features.cols(); }

  /// Where a task's head begins in the weights.
  [[nodiscard]] Index offset(std::size_t task) const {
    return task == 0 ? inputs() * width_
                     : offset(task - 1) + (width_ + 1) * data_.targets[task - 1].cols();
  }

  [[nodiscard]] Eigen::Map<const Eigen::MatrixXd> head(std::size_t task) const {
    return {weights_.data() + offset(task), width_ + 1, data_.targets[task].cols()};
  }

  void forward(const Vector& weights) {
    ++passes_;
    weights_ = weights;
    auto units = hidden_.leftCols(width_);
    units.noalias() =
        data_.features * Eigen::Map<const Eigen::MatrixXd>(weights.data(), inputs(), width_);
    units = 1 - 2 / (1 + (2 * units.array()).min(100).exp());
    for (const std::size_t task : {0U, 1U}) {
      const auto targets = data_.targets[task].array();
      logits_.matrix().noalias() = hidden_ * head(task);
      Eigen::ArrayXXd& scores = errors_[task];
      if (data_.exclusive) {
        losses_[task] = logits_.rowwise().maxCoeff();
        logits_.colwise() -= losses_[task].array();
        scores = logits_.exp();
        losses_[task] = scores.rowwise().sum();
        scores = scores.colwise() / losses_[task].array() - targets;
        losses_[task] = losses_[task].array().log() - (targets * logits_).rowwise().sum();
      } else {
        scores = 1 / (1 + (-logits_).exp());
        logits_ = logits_.max(0) - scores.max(1 - scores).log() - targets * logits_;
        losses_[task] = logits_.rowwise().mean();
        scores = (scores - targets) / static_cast<double>(targets.cols());
      }
    }
  }

  TwoTasks data_;
  Index width_;
  Index passes_ = 0;
  Vector weights_;
  Eigen::MatrixXd hidden_;  ///< with a last column of ones
  Eigen::ArrayXXd logits_;
  std::array<Vector, 2> losses_;
  std::array<Eigen::ArrayXXd, 2> errors_;  ///< ∂loss/∂logits
  Eigen::RowVectorXd error_;
  Eigen::RowVectorXd back_;
  Vector input_;
};

}  // namespace support
