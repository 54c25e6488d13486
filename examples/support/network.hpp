#pragma once

#include <Eigen/Core>

#include "support/random.hpp"

namespace support {

/// A network with one hidden tanh layer and its backward pass by hand. Each column of an input or
/// an output is one sample.
class Network {
 public:
  struct Layer {
    Layer(Eigen::Index inputs, Eigen::Index outputs, Random& random)
        : weights((random.normal_matrix(outputs, inputs) / std::sqrt(inputs)).cast<float>()),
          biases(Eigen::VectorXf::Zero(outputs)) {}

    [[nodiscard]] Eigen::MatrixXf forward(const Eigen::MatrixXf& inputs) const {
      return (weights * inputs).colwise() + biases;
    }

    void backward(const Eigen::MatrixXf& inputs, const Eigen::MatrixXf& slopes) {
      weight_gradient.noalias() = slopes * inputs.transpose();
      bias_gradient = slopes.rowwise().sum();
    }

    Eigen::MatrixXf weights;
    Eigen::VectorXf biases;
    Eigen::MatrixXf weight_gradient = weights;
    Eigen::VectorXf bias_gradient = biases;
  };

  Network(Eigen::Index inputs, Eigen::Index units, Eigen::Index outputs, Random& random)
      : hidden(inputs, units, random), output(units, outputs, random) {}

  /// The logits.
  Eigen::MatrixXf forward(const Eigen::MatrixXf& inputs) {
    activations_ = hidden.forward(inputs).array().tanh();
    return output.forward(activations_);
  }

  /// Fills the gradients, from the loss's slopes in the logits of the last forward pass.
  void backward(const Eigen::MatrixXf& inputs, const Eigen::MatrixXf& slopes) {
    output.backward(activations_, slopes);
    const Eigen::MatrixXf passed = output.weights.transpose() * slopes;
    hidden.backward(inputs, passed.array() * (1 - activations_.array().square()));
  }

  Layer hidden;
  Layer output;

 private:
  Eigen::MatrixXf activations_;
};

/// The indices of a batch, drawn with replacement from `samples`.
inline Eigen::ArrayXi draw_batch(Random& random, Eigen::Index samples, Eigen::Index size) {
  Eigen::ArrayXi batch(size);
  for (int& index : batch) index = static_cast<int>(random.index(samples));
  return batch;
}

/// The columns with those indices.
inline Eigen::MatrixXf pick(const Eigen::MatrixXf& columns, const Eigen::ArrayXi& indices) {
  Eigen::MatrixXf picked(columns.rows(), indices.size());
  for (Eigen::Index j = 0; j < indices.size(); ++j) picked.col(j) = columns.col(indices[j]);
  return picked;
}

}  // namespace support
