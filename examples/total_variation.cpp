// Total-variation denoising:  minimise ½‖x − noisy‖² + λ‖Dx‖₁,  with D the differences of
// neighbouring pixels. Writes noisy.pgm and denoised.pgm to the working directory.

#include <fstream>
#include <hestenes/methods/admm/admm.hpp>
#include <iostream>

#include "support/random.hpp"

namespace hs = hestenes;
using Eigen::VectorXd;

constexpr int width = 96;
constexpr int pixels = width * width;

VectorXd shapes() {
  VectorXd image(pixels);
  for (int y = 0; y < width; ++y) {
    for (int x = 0; x < width; ++x) {
      const bool disc = (x - 62) * (x - 62) + (y - 58) * (y - 58) < 24 * 24;
      const bool box = x > 12 && x < 52 && y > 14 && y < 50;
      image[y * width + x] = disc ? 0.85 : box ? 0.55 : 0.2;
    }
  }
  return image;
}

Eigen::SparseMatrix<double> differences() {
  std::vector<Eigen::Triplet<double>> entries;
  int rows = 0;
  for (int pixel = 0; pixel < pixels; ++pixel) {
    for (const int neighbour : {(pixel + 1) % width == 0 ? pixels : pixel + 1, pixel + width}) {
      if (neighbour >= pixels) continue;
      entries.emplace_back(rows, pixel, -1);
      entries.emplace_back(rows++, neighbour, 1);
    }
  }
  Eigen::SparseMatrix<double> matrix(rows, pixels);
  matrix.setFromTriplets(entries.begin(), entries.end());
  return matrix;
}

bool write_image(const char* path, const VectorXd& image) {
  std::ofstream file(path, std::ios::binary);
  file << "P5 " << width << ' ' << width << " 255\n";
  for (const double grey : image) {
    file << static_cast<unsigned char>(std::lround(255 * std::clamp(grey, 0.0, 1.0)));
  }
  return file.flush().good();
}

int main() {
  constexpr double weight = 0.12;
  const VectorXd clean = shapes();
  const VectorXd noisy = clean + 0.1 * support::Random(1).normal_vector(pixels);
  const Eigen::SparseMatrix<double> edges = differences();

  const hs::Split problem(hs::LeastSquares(hs::Identity(pixels), noisy), hs::L1Norm(weight), edges);
  const auto result = hs::solve(problem, noisy);

  // Any y with |y| ≤ λ bounds the minimum from below, so the gap proves the answer by itself.
  const VectorXd pull = edges.transpose() * result.multipliers.cwiseMax(-weight).cwiseMin(weight);
  const double value =
      (result.x - noisy).squaredNorm() / 2 + weight * (edges * result.x).lpNorm<1>();
  const double gap = value - (pull.dot(noisy) - pull.squaredNorm() / 2);
  const double before = (noisy - clean).norm() / width;
  const double after = (result.x - clean).norm() / width;
  std::cout << result.status << " after " << result.iterations << " iterations, objective " << value
            << ", duality gap " << gap << "\nerror per pixel " << before << " before, " << after
            << " after\n";
  if (!write_image("noisy.pgm", noisy) || !write_image("denoised.pgm", result.x)) {
    std::cerr << "cannot write the images to the working directory\n";
    return 1;
  }
  return result.solved() && gap < 1e-5 * value && after < before / 3 ? 0 : 1;
}
