#pragma once

#include <exception>

#include "hestenes/interop/mpi/collective.hpp"

// Solves over several processes, each of which holds only its own part of the data. Link MPI.

namespace hestenes::mpi {

/// Initialises MPI for its lifetime. If an exception destroys it, MPI is not finalised: that could
/// wait for ranks that still work, whereas `mpirun` ends them all once this process has exited.
class Session {
 public:
  Session() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks_);
  }

  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  ~Session() {
    if (std::uncaught_exceptions() == 0) MPI_Finalize();
  }

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int ranks() const { return ranks_; }

 private:
  int rank_ = 0;
  int ranks_ = 1;
};

struct DistributedOptions {
  MPI_Comm communicator = MPI_COMM_WORLD;
  /// This rank's weight in the means of a data-parallel problem, such as its number of samples.
  double weight = 1;
};

/// A method that all ranks run together. With `Admm`, a `Consensus` or `Sharing` holds the shards
/// of all ranks. With a first-order method such as `PrimalDual`, the objective and the rows are the
/// means of those that the ranks hold.
///
/// Every rank sets up, starts and destroys its solver in the same order.
template <class M>
class Distributed {
 public:
  explicit Distributed(M method, DistributedOptions options = {})
      : method_(std::move(method)), options_(options) {}

  template <class Held>
  [[nodiscard]] auto stepper(Held&& problem) const {
    const auto make = [&](detail::Channel& channel) {
      require_positive("weight", options_.weight);
      if constexpr (ShardedProblem<Held>) {
        return method_.stepper(std::forward<Held>(problem), &channel);
      } else {
        static_assert(Problem<Held>,
                      "Distributed needs a Consensus, a Sharing, or a problem with derivatives");
        return method_.stepper(
            detail::Averaged<Held>(std::forward<Held>(problem), channel, options_.weight));
      }
    };
    using Steps = std::invoke_result_t<decltype(make), detail::Channel&>;
    return detail::Collective<Steps, ShardedProblem<Held>>(options_.communicator, make);
  }

 private:
  M method_;
  DistributedOptions options_;
};

}  // namespace hestenes::mpi
