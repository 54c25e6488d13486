#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "hestenes/core/result.hpp"
#include "hestenes/core/sparse.hpp"
#include "hestenes/interop/ampl/library.hpp"

namespace hestenes::ampl {

/// An .nl file as the AMPL Solver Library reads it, and the .sol file that answers it.
class File {
 public:
  /// Throws std::invalid_argument for a file that is missing, incomplete, or no continuous model.
  File(const std::string& stub, Library library) : library_(std::move(library)) {
    ASL* asl = library_.get();
    return_nofile = 1;
    want_xpi0 = 3;
    want_derivs = 0;
    FILE* stream = nullptr;
    const bool has_header = read_header(stub, stream);
    require(has_header, filename, " is truncated, or no .nl file");
    require(stream != nullptr, "cannot open ", filename);
    std::unique_ptr<FILE, int (*)(FILE*)> open(stream, std::fclose);
    const int integers = nbv + niv + nlvbi + nlvci + nlvoi;
    require(integers == 0, filename, " has ", integers,
            " integer or binary variables, but only continuous models can be solved");
    require(n_cc == 0 && n_lcon == 0, filename,
            " has complementarity or logical constraints, which are not supported");
    require(nfunc == 0, filename, " calls imported functions, which are not supported");
    // The reader takes the end of the file between two segments for the end of the model.
    const auto unread = [&](int count) {
      auto* pairs = static_cast<double*>(M1alloc(2 * sizeof(double) * std::max(count, 1)));
      std::fill_n(pairs, 2 * count, std::numeric_limits<double>::quiet_NaN());
      return pairs;
    };
    LUv = unread(n_var);
    LUrhs = unread(n_con);
    const bool read = qp_read(open.release(), ASL_return_read_err) == 0;
    require(read && complete(), filename,
            " is truncated or corrupt, or has a blank line or no line break at its end");
  }

  [[nodiscard]] const ASL& library() const { return *library_; }
  [[nodiscard]] int variables() const { return info().n_var_; }
  [[nodiscard]] int rows() const { return info().n_con_; }
  [[nodiscard]] bool has_objective() const { return info().n_obj_ > 0; }

  /// −1 for a maximisation, else 1.
  [[nodiscard]] double sense() const { return has_objective() && info().objtype_[0] != 0 ? -1 : 1; }

  /// Lower bounds in the first row, upper bounds in the second.
  using Bounds = Eigen::Map<const Eigen::Matrix2Xd>;
  [[nodiscard]] Bounds variable_bounds() const { return {info().LUv_, 2, variables()}; }
  [[nodiscard]] Bounds row_bounds() const { return {info().LUrhs_, 2, rows()}; }

  /// From the .row file if there is one.
  [[nodiscard]] std::string_view row_name(Index row) const {
    return info().maxrownamelen_ > 0 ? con_name_ASL(library_.get(), static_cast<int>(row)) : "";
  }

  /// The rows' linear parts, with a stored zero for each variable of a nonlinear part.
  [[nodiscard]] SparseJacobian<double> linear_rows() const {
    SparseJacobian<double> matrix(rows(), variables());
    matrix.resizeNonZeros(info().nzc_);
    std::vector<std::pair<int, double>> entries;
    int next = 0;
    for (int i = 0; i < rows(); ++i) {
      entries.clear();
      for (cgrad* entry = info().Cgrad_[i]; entry != nullptr; entry = entry->next)
        entries.emplace_back(entry->varno, entry->coef);
      std::sort(entries.begin(), entries.end());
      for (const auto& [variable, coefficient] : entries) {
        matrix.innerIndexPtr()[next] = variable;
        matrix.valuePtr()[next++] = coefficient;
      }
      matrix.outerIndexPtr()[i + 1] = next;
    }
    return matrix;
  }

  [[nodiscard]] Eigen::VectorXd linear_objective() const {
    Eigen::VectorXd gradient = Eigen::VectorXd::Zero(variables());
    for (ograd* entry = has_objective() ? info().Ograd_[0] : nullptr; entry != nullptr;
         entry = entry->next)
      gradient[entry->varno] = entry->coef;
    return gradient;
  }

  /// With 0 where the file gives no value.
  [[nodiscard]] Eigen::VectorXd start() const {
    if (info().X0_ == nullptr) return Eigen::VectorXd::Zero(variables());
    return Eigen::Map<const Eigen::VectorXd>(info().X0_, variables());
  }

  /// The file's duals as multipliers, with 0 where it has none or one of an impossible sign.
  [[nodiscard]] Eigen::VectorXd start_multipliers() const {
    Eigen::VectorXd multipliers = Eigen::VectorXd::Zero(rows());
    for (Index i = 0; info().pi0_ != nullptr && i < rows(); ++i) {
      const double multiplier = -sense() * info().pi0_[i];
      if (std::isfinite(row_bounds()(multiplier > 0 ? 1 : 0, i))) multipliers[i] = multiplier;
    }
    return multipliers;
  }

  /// AMPL's dual is the derivative of the model's own objective in the row's bound.
  void write_solution(Result<double> result, const std::string& message, int code,
                      Option_Info* options) const {
    ASL* asl = library_.get();
    solve_result_num = code;
    result.multipliers *= -sense();
    write_sol(message.c_str(), result.x.data(), rows() > 0 ? result.multipliers.data() : nullptr,
              options);
  }

 private:
  [[nodiscard]] const Edaginfo& info() const { return library_->i; }

  /// On an error the library exits, unless it has a place to jump to.
  bool read_header(const std::string& stub, FILE*& stream) {
    ASL* asl = library_.get();
    Jmp_buf landing;
    err_jmp = &landing;
    if (setjmp(landing.jb) != 0) {
      library_->i.err_jmp_ = nullptr;
      return false;
    }
    stream = jac0dim(stub.c_str(), static_cast<ftnlen>(stub.size()));
    err_jmp = nullptr;
    return true;
  }

  /// Every bound and coefficient that the header announces has come.
  [[nodiscard]] bool complete() const {
    const auto count = [&](auto* const* lists, int size) {
      Index entries = 0;
      for (int i = 0; lists != nullptr && i < size; ++i) {
        for (auto* entry = lists[i]; entry != nullptr; entry = entry->next) {
          if (entry->varno < 0 || entry->varno >= variables()) return Index{-1};
          ++entries;
        }
      }
      return entries;
    };
    return count(info().Cgrad_, rows()) == info().nzc_ &&
           count(info().Ograd_, info().n_obj_) == info().nzo_ && !variable_bounds().hasNaN() &&
           !row_bounds().hasNaN();
  }

  Library library_;
};

}  // namespace hestenes::ampl
