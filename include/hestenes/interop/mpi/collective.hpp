#pragma once

#include <memory>
#include <optional>

#include "hestenes/driver/concepts.hpp"
#include "hestenes/driver/explain.hpp"
#include "hestenes/interop/mpi/averaged.hpp"

namespace hestenes::mpi::detail {

/// Runs a stepper whose problem is spread over ranks, and ends its run on all of them together.
template <class Steps, bool Sharded>
class Collective {
 public:
  using Scalar = typename Steps::Scalar;
  static constexpr Count default_iterations = Steps::default_iterations;

  /// `make(channel)` returns the stepper.
  template <class Make>
  Collective(MPI_Comm communicator, Make make)
      : channel_(std::make_unique<Channel>(communicator)),
        steps_(guarded([&] { return make(*channel_); })) {
    remark_.reserve(Farewell().text.size() + 100);
    if constexpr (Sharded) {
      channel_->connect(steps_.message_size(), static_cast<double>(steps_.problem().size()));
    } else {
      channel_->connect(spread().message_size(), spread().signature());
    }
  }

  Status start(const Start<Scalar>& from, Scalar tolerance) {
    leave({Reason::restart, Status::stopped, "it began another run"});
    return run([&] { return steps_.start(from, tolerance); });
  }

  Status step() {
    // The end of the run may have become known during a stopping test.
    if (std::exchange(interrupted_, false)) return follow();
    return run([&] { return steps_.step(); });
  }

  Residuals<Scalar> check() {
    channel_->testing = true;
    try {
      return guarded([&] { return steps_.check(); });
    } catch (const Interrupted&) {
      interrupted_ = !channel_->is_open() && !ended_;
      if (interrupted_) raise_failure();
      return {};
    }
  }

  void finish(const Result<Scalar>& result) {
    if (result.status != Status::running) leave({Reason::status, result.status, ""});
    interrupted_ = false;
  }

  /// An observer has thrown.
  void abandon(std::string_view what) {
    channel_->leave({Reason::exception, Status::stopped, what});
  }

  [[nodiscard]] bool check_due(Count iteration)
    requires requires(Steps& steps) { steps.check_due(Count()); }
  {
    return steps_.check_due(iteration);
  }

  [[nodiscard]] bool settled()
    requires requires(Steps& steps) { steps.settled(); }
  {
    return steps_.settled();
  }

  [[nodiscard]] auto metrics()
    requires requires(Steps& steps) { steps.metrics(); }
  {
    return steps_.metrics();
  }

  [[nodiscard]] auto& evaluator()
    requires(!Sharded)
  {
    return steps_.evaluator();
  }

  /// This rank's own problem.
  [[nodiscard]] auto& problem() {
    if constexpr (Sharded) {
      return steps_.problem();
    } else {
      return spread().local();
    }
  }

  [[nodiscard]] std::string_view remark() const { return remark_; }
  [[nodiscard]] Iterate<Scalar> iterate() { return steps_.iterate(); }
  [[nodiscard]] Budget& budget() { return steps_.budget(); }
  /// The all-reduce calls so far that carried a whole message.
  [[nodiscard]] Count collectives() const { return channel_->collectives(); }

 private:
  auto& spread() { return steps_.evaluator().problem(); }

  /// Tells the other ranks of an exception before it goes on to the caller.
  template <class Call>
  auto guarded(Call call) {
    try {
      return call();
    } catch (const Interrupted&) {
      throw;
    } catch (const std::exception& error) {
      abandon(error.what());
      throw;
    } catch (...) {
      abandon("unknown exception");
      throw;
    }
  }

  template <class Call>
  Status run(Call call) {
    channel_->open();
    channel_->testing = interrupted_ = ended_ = false;
    remark_.clear();
    Status status = Status::running;
    try {
      status = guarded(call);
    } catch (const Interrupted&) {
      return follow();
    }
    if (status == Status::running) return status;
    describe();
    // An end that all ranks reached alike leaves the channel open for the last stopping test.
    if (!Sharded && status != Status::evaluation_error && !budget().exhausted()) return status;
    if (budget().exhausted()) status = budget().status();
    leave({remark_.empty() ? Reason::status : Reason::fault, status, remark_});
    return follow();
  }

  /// Writes what this rank knows of the end of the run.
  void describe() {
    if constexpr (!Sharded) {
      if (const auto& [what, row] = spread().fault(); !what.empty()) {
        remark_.append("Not finite there: ").append(what);
        if (row) hestenes::detail::append_row(remark_.append(" of constraint "), *row, {});
        remark_ += '.';
      }
    } else {
      remark_ = steps_.remark();
    }
  }

  void leave(const Farewell& farewell) {
    if (channel_->leave(farewell) && channel_->last().reason == Reason::exception) raise_failure();
  }

  void raise_failure() const {
    const Farewell& last = channel_->last();
    if (last.reason == Reason::status || last.reason == Reason::fault) return;
    throw RankFailure(last.rank, last.text.data());
  }

  /// Takes over the reason for which the run ended.
  Status follow() {
    raise_failure();
    ended_ = true;
    const Farewell& last = channel_->last();
    remark_.clear();
    if (last.reason == Reason::fault || last.status != Status::infeasible) {
      hestenes::detail::append_number(remark_.append("Rank "), last.rank);
      remark_.append(" ended the run.")
          .append(last.text[0] != 0 ? " " : "")
          .append(last.text.data());
    }
    return last.status == Status::solved ? Status::stopped : last.status;
  }

  std::unique_ptr<Channel> channel_;
  Steps steps_;
  std::string remark_;
  bool interrupted_ = false;
  bool ended_ = false;  ///< the driver knows that the run is over
};

}  // namespace hestenes::mpi::detail
