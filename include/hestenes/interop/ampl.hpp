#pragma once

// Needs the AMPL Solver Library. Its headers define many short macros, so include this one last.

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "hestenes/core/result.hpp"
#include "hestenes/problem/concepts.hpp"
#include "hestenes/sets/box.hpp"

#define NO_STDIO1
#include <asl_pfgh.h>
#include <getstub.h>
#undef exit
#undef getenv
#undef list
#undef range
#undef real
#undef strtod

namespace hestenes {

/// A model in an AMPL .nl file, as a minimisation with sparse derivatives.
class AmplModel {
 public:
  using Scalar = double;

  struct Free {
    void operator()(ASL* library) const { ASL_free(&library); }
  };
  using Library = std::unique_ptr<ASL, Free>;

  static Library make_library() { return Library(ASL_alloc(ASL_read_pfgh)); }

  /// `stub` is the file's path, with or without ".nl". Throws std::invalid_argument for a file
  /// that is missing, incomplete, or not a continuous model.
  explicit AmplModel(const std::string& stub, Library library = make_library())
      : library_(std::move(library)), box_(read(stub)) {
    number_jacobian_by_rows();
    weights_.assign(static_cast<std::size_t>(std::max(1, info().n_obj_)), 0.0);
  }

  [[nodiscard]] Index variables() const { return info().n_var_; }
  [[nodiscard]] Index rows() const { return info().n_con_; }
  [[nodiscard]] const auto& set() const { return box_; }

  void row_bounds(Eigen::VectorXd& lower, Eigen::VectorXd& upper) const {
    lower = alternate(info().LUrhs_, rows(), 0);
    upper = alternate(info().LUrhs_, rows(), 1);
  }

  /// From the .row file if there is one.
  [[nodiscard]] std::string_view row_name(Index row) const {
    return con_name_ASL(library_.get(), static_cast<int>(row));
  }

  [[nodiscard]] Structure structure() const {
    const auto* full = reinterpret_cast<const ASL_pfgh*>(library_.get());
    return {info().nlc_ == 0, info().n_obj_ == 0 || info().nlo_ == 0 || full->I.o_class_max <= 2};
  }

  double evaluate(const Eigen::VectorXd& x, Eigen::VectorXd& constraints) {
    ASL* asl = library_.get();
    fint error = 0;
    if (rows() > 0) conval(writable(x), constraints.data(), &error);
    for (int i = 0; error != 0 && i < rows(); ++i) {
      fint failed = 0;
      constraints[i] = conival(i, writable(x), &failed);
      if (failed != 0) constraints[i] = not_a_number;
    }
    if (n_obj == 0) return 0;
    error = 0;
    const double objective = objval(0, writable(x), &error);
    return error == 0 ? sense() * objective : not_a_number;
  }

  [[nodiscard]] const SparseJacobian<double>& jacobian_pattern() const { return jacobian_; }

  void derivatives(const Eigen::VectorXd& x, Eigen::VectorXd& gradient,
                   SparseJacobian<double>& jacobian) {
    ASL* asl = library_.get();
    fint error = 0;
    gradient.setZero();
    if (n_obj > 0) objgrd(0, writable(x), gradient.data(), &error);
    gradient *= sense();
    if (rows() > 0 && error == 0) jacval(writable(x), jacobian.valuePtr(), &error);
    if (error != 0) gradient[0] = not_a_number;
  }

  SparseMatrix<double> hessian_pattern() {
    ASL* asl = library_.get();
    constexpr int lower_triangle = 2;
    const fint entries = sphsetup(-1, n_obj > 0, rows() > 0, lower_triangle);
    SparseMatrix<double> pattern(variables(), variables());
    pattern.resizeNonZeros(entries);
    std::copy_n(sputinfo->hcolstarts, variables() + 1, pattern.outerIndexPtr());
    std::copy_n(sputinfo->hrownos, entries, pattern.innerIndexPtr());
    return pattern;
  }

  void hessian(const Eigen::VectorXd& /*x*/, double weight, const Eigen::VectorXd& multipliers,
               SparseMatrix<double>& hessian) {
    ASL* asl = library_.get();
    weights_[0] = sense() * weight;
    sphes(hessian.valuePtr(), -1, n_obj > 0 ? weights_.data() : nullptr,
          rows() > 0 ? writable(multipliers) : nullptr);
  }

  /// −1 for a maximisation: the model's own objective is sense() times ours.
  [[nodiscard]] double sense() const {
    return info().n_obj_ > 0 && info().objtype_[0] != 0 ? -1 : 1;
  }

  /// The file's starting point, with 0 where it has none.
  [[nodiscard]] Eigen::VectorXd start() const {
    if (info().X0_ == nullptr) return Eigen::VectorXd::Zero(variables());
    return Eigen::Map<const Eigen::VectorXd>(info().X0_, variables());
  }

  /// The file's duals as multipliers, with 0 where it has none or one of an impossible sign.
  [[nodiscard]] Eigen::VectorXd start_multipliers() const {
    Eigen::VectorXd multipliers = Eigen::VectorXd::Zero(rows());
    for (Index i = 0; info().pi0_ != nullptr && i < rows(); ++i) {
      const double multiplier = -sense() * info().pi0_[i];
      if (std::isfinite(info().LUrhs_[2 * i + (multiplier > 0 ? 1 : 0)]))
        multipliers[i] = multiplier;
    }
    return multipliers;
  }

  /// Writes the .sol file. AMPL's dual is the objective's derivative in the row's bound.
  void write_solution(const Result<double>& result, const std::string& message, int code,
                      Option_Info* options) {
    ASL* asl = library_.get();
    solve_result_num = code;
    Eigen::VectorXd duals = -sense() * result.multipliers;
    write_sol(message.c_str(), writable(result.x), rows() > 0 ? duals.data() : nullptr, options);
  }

 private:
  static constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

  [[nodiscard]] const Edaginfo& info() const { return library_->i; }

  /// The library's inputs are not declared const, but it only reads them.
  static double* writable(const Eigen::VectorXd& vector) {
    return const_cast<double*>(vector.data());
  }

  static Eigen::VectorXd alternate(const double* pairs, Index count, Index offset) {
    return Eigen::Map<const Eigen::Matrix2Xd>(pairs, 2, count).row(offset).transpose();
  }

  Box<Eigen::VectorXd> read(const std::string& stub) {
    ASL* asl = library_.get();
    return_nofile = 1;
    want_xpi0 = 3;
    FILE* file = jac0dim(stub.c_str(), static_cast<ftnlen>(stub.size()));
    require(file != nullptr, "cannot open ", filename);
    const int integers = nbv + niv + nlvbi + nlvci + nlvoi;
    require(integers == 0, filename, " has ", integers,
            " integer variables; only continuous models can be solved");
    require(n_cc == 0 && n_lcon == 0, filename, " has complementarity or logical constraints");
    const int error = pfgh_read(file, ASL_return_read_err | ASL_findgroups | ASL_find_o_class);
    require(error == 0, filename, " is truncated or corrupt");
    return {alternate(LUv, variables(), 0), alternate(LUv, variables(), 1)};
  }

  void number_jacobian_by_rows() {
    jacobian_.resize(rows(), variables());
    jacobian_.resizeNonZeros(info().nzc_);
    std::vector<cgrad*> entries;
    int next = 0;
    for (Index i = 0; i < rows(); ++i) {
      entries.clear();
      for (cgrad* entry = info().Cgrad_[i]; entry != nullptr; entry = entry->next)
        entries.push_back(entry);
      std::sort(entries.begin(), entries.end(),
                [](cgrad* a, cgrad* b) { return a->varno < b->varno; });
      for (cgrad* entry : entries) {
        jacobian_.innerIndexPtr()[next] = entry->varno;
        jacobian_.valuePtr()[next] = entry->coef;
        entry->goff = next++;
      }
      jacobian_.outerIndexPtr()[i + 1] = next;
    }
  }

  Library library_;
  Box<Eigen::VectorXd> box_;
  SparseJacobian<double> jacobian_;
  std::vector<double> weights_;
};

}  // namespace hestenes
