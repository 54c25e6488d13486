#pragma once

#include "hestenes/methods/semi_infinite/run/model.hpp"
#include "hestenes/methods/semi_infinite/search/family_oracle.hpp"

namespace hestenes::semi_infinite {

/// The `Model` of one problem, which it owns or, if `Held` is a reference, borrows.
template <class Held>
class ProblemModel final : public Model<ScalarOf<Held>> {
  static_assert(SemiInfiniteProblem<Held>,
                "this method needs a problem with a for_all family or a max_over objective");

  using Scalar = ScalarOf<Held>;
  using Point = Vector<Scalar>;
  using Finite = std::remove_reference_t<decltype(std::declval<Held&>().finite())>;

 public:
  explicit ProblemModel(Held&& problem)
      : problem_(std::forward<Held>(problem)),
        evaluator_(problem_.finite()),
        x_(PointOf<Finite>::Zero(evaluator_.variables())),
        gradient_(x_),
        rows_(RowsOf<Finite>::Zero(evaluator_.rows())),
        weights_(rows_) {
    require(x_.size() * rows_.size() <= 100'000'000,
            "beside a family the finite rows are stored densely, and ", rows_.size(), " rows of ",
            x_.size(), " variables exceed the limit of 100,000,000 entries");
    if constexpr (HasJacobian<Finite>) jacobian_ = evaluator_.make_jacobian();
    this->on_box = BoxLike<SetOf<Finite>>;
    this->x_lower.setConstant(x_.size(), -infinite<Scalar>);
    this->x_upper.setConstant(x_.size(), infinite<Scalar>);
    std::apply([&](const auto&... family) { arrange(family...); }, problem_.families());
  }

  void begin(const Start<Scalar>& start, Point& x) override {
    evaluator_.begin(start.x, x_, weights_);
    x = x_;
    for (Index i = 0; i < rows_.size(); ++i) {
      this->lower_[this->row_of[i]] = evaluator_.lower()[i];
      this->upper_[this->row_of[i]] = evaluator_.upper()[i];
    }
    if (start.warm) {
      require_size("start multipliers", start.multipliers.size(), this->rows());
      require_finite("start multipliers", start.multipliers);
    }
    if constexpr (BoxLike<SetOf<Finite>>) {
      for (Index j = 0; j < x.size(); ++j) {
        this->x_lower[j] = static_cast<Scalar>(evaluator_.set().lower(j));
        this->x_upper[j] = static_cast<Scalar>(evaluator_.set().upper(j));
      }
    }
    for (const auto& oracle : this->oracles_) oracle->restart();
  }

  bool evaluate(const Point& x, Scalar& objective, Point& values) override {
    x_ = x;
    if (!evaluator_.evaluate(x_, objective, rows_)) return false;
    for (Index i = 0; i < rows_.size(); ++i) values[i] = rows_[i];
    return true;
  }

  bool derivatives(Point& gradient, Matrix<Scalar>& gradients) override {
    if constexpr (HasJacobian<Finite>) {
      if (!evaluator_.derivatives(x_, gradient_, jacobian_)) return false;
      gradient = gradient_;
      gradients.setZero();
      for (Index i = 0; i < rows_.size(); ++i) {
        for_each_in_row(jacobian_, i, [&](Index j, Scalar entry) { gradients(j, i) = entry; });
      }
      return true;
    } else {
      weights_.setZero();
      evaluator_.lagrangian_gradient(x_, weights_, gradient_);
      gradient = gradient_;
      for (Index i = 0; i < rows_.size(); ++i) {
        weights_[i] = 1;
        evaluator_.lagrangian_gradient(x_, weights_, gradient_);
        gradients.col(i) = gradient_ - gradient;
        weights_[i] = 0;
      }
      return (all_finite(gradient) && all_finite(gradients)) || evaluator_.fail("a gradient");
    }
  }

  void project(Point& x) override { evaluator_.set().project(x); }
  Budget& budget() override { return evaluator_.budget(); }
  [[nodiscard]] Held& problem() { return problem_; }

 private:
  template <class... Declared>
  void arrange(const Declared&... family) {
    constexpr Index constraints = (0 + ... + (Declared::is_objective ? 0 : 1));
    this->row_of.resize(rows_.size() + static_cast<Index>(sizeof...(Declared)));
    this->lower_.setConstant(rows_.size() + constraints, -infinite<Scalar>);
    this->upper_.setZero(rows_.size() + constraints);
    Index row = 0;
    Index finite = 0;
    const auto number_until = [&](Index end) {
      while (finite < std::min(end, rows_.size())) this->row_of[finite++] = row++;
    };
    const auto add = [&]<class One>(const One& one) {
      number_until(one.rows_before);
      this->row_of[rows_.size() + this->families()] = One::is_objective ? none : row++;
      this->oracles_.push_back(
          std::make_unique<FamilyOracle<Finite, One>>(problem_.finite(), one, budget()));
      this->oracles_.back()->restart();
    };
    (add(family), ...);
    number_until(rows_.size());
  }

  [[nodiscard]] std::string_view finite_name(Index row) const override {
    return evaluator_.row_name(row);
  }

  [[nodiscard]] NonFinite finite_failure() const override { return evaluator_.non_finite(); }

  Held problem_;
  Evaluator<Finite&> evaluator_;
  PointOf<Finite> x_;
  PointOf<Finite> gradient_;
  RowsOf<Finite> rows_;
  RowsOf<Finite> weights_;
  JacobianOf<Finite> jacobian_;
};

/// A stepper for one problem, from one that needs only a `Model`.
template <class Held, class Untyped>
class Typed : public Untyped {
 public:
  template <class... Settings>
  explicit Typed(Held&& problem, const Settings&... settings)
      : Untyped(std::make_unique<ProblemModel<Held>>(std::forward<Held>(problem)), settings...) {}

  [[nodiscard]] Held& problem() {
    return static_cast<ProblemModel<Held>&>(*this->model_).problem();
  }
};

}  // namespace hestenes::semi_infinite
