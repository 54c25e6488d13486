#pragma once

#include <mpi.h>

#include <array>
#include <stdexcept>
#include <string>

#include "hestenes/core/options.hpp"
#include "hestenes/core/status.hpp"
#include "hestenes/methods/admm/exchange.hpp"

namespace hestenes::mpi {

/// Thrown on every other rank when one rank meets an exception. It holds that one's message.
class RankFailure : public std::runtime_error {
 public:
  RankFailure(int rank, const std::string& cause)
      : std::runtime_error("hestenes: rank " + std::to_string(rank) + " failed: " + cause),
        rank_(rank) {}

  [[nodiscard]] int rank() const { return rank_; }

 private:
  int rank_;
};

namespace detail {

/// Why a rank leaves a run. The gravest reason reaches all ranks.
enum class Reason : int { none, restart, status, fault, exception, abandoned };

struct Farewell {
  Reason reason = Reason::none;
  Status status = Status::stopped;
  int rank = 0;
  std::array<char, 500> text{};

  Farewell() = default;
  Farewell(Reason why, Status outcome, std::string_view words) : reason(why), status(outcome) {
    words.copy(text.data(), text.size() - 1);
  }
};

/// Unwinds a step or a test that the other ranks do not take part in.
struct Interrupted {};

/// The collectives of one solver, on a communicator of their own.
///
/// Every message has the same size, so any two calls match. A rank that leaves a run, for whatever
/// reason, sends one last message with a flag. The others meet it in their next call, learn the
/// reason, and leave too, so nobody waits for a rank that will not come.
class Channel : public Exchange {
 public:
  explicit Channel(MPI_Comm communicator) {
    int started = 0;
    MPI_Initialized(&started);
    require(started != 0, "MPI is not initialised: create an mpi::Session first");
    MPI_Comm_dup(communicator, &communicator_);
    MPI_Comm_set_errhandler(communicator_, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_rank(communicator_, &rank_);
    MPI_Comm_size(communicator_, &ranks_);
  }

  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;

  ~Channel() override {
    int ended = 0;
    MPI_Finalized(&ended);
    if (ended != 0) return;
    open_ = connected_ && !gone_;
    leave({Reason::abandoned, Status::stopped, "it destroyed its solver"});
    MPI_Comm_free(&communicator_);
  }

  /// Ends the set-up. Throws unless every rank got this far with the same size and signature.
  void connect(Index size, double signature) {
    if (agree({}); last_.reason != Reason::none) throw RankFailure(last_.rank, last_.text.data());
    const auto length = static_cast<double>(size);
    std::array<double, 4> extremes{length, -length, signature, -signature};
    MPI_Allreduce(MPI_IN_PLACE, extremes.data(), 4, MPI_DOUBLE, MPI_MAX, communicator_);
    require(extremes[0] == -extremes[1] && extremes[2] == -extremes[3],
            "the ranks differ in their problems' sizes or patterns, or in their methods' options");
    require(size < std::numeric_limits<int>::max() - marks,
            "a message may have 2^31 entries at most");
    sent_.setZero(size + marks);
    received_.setZero(size + marks);
    connected_ = open_ = true;
  }

  /// `kind` tells apart messages that mean different things.
  void sum(View<double> message, int kind) {
    if (!open_) throw Interrupted();
    const double tag = 2 * kind + (testing ? 1 : 0);
    sent_.head(message.size()) = message;
    sent_.tail<marks>() << 0, testing ? 1 : 0, tag, tag * tag;
    for (;;) {
      reduce();
      const auto sums = received_.tail<marks>();
      if (sums[0] > 0) {
        agree({});
        throw Interrupted();
      }
      if (sums[2] == ranks_ * tag && sums[3] == ranks_ * tag * tag) break;
      // A rank that has met a limit of its own tests its last point. It gives way, and then leaves.
      if (testing) throw Interrupted();
      require(sums[1] > 0, "the ranks are not running the same method");
    }
    message = received_.head(message.size());
  }

  void sum(View<double> message) override { sum(message, 0); }

  /// Does nothing if the run has ended already. Returns whether it was open.
  bool leave(const Farewell& farewell) {
    if (connected_ && !open_) return false;
    if (connected_) {
      sent_.tail<marks>() << 1, 0, 0, 0;
      reduce();
    } else if (farewell.reason != Reason::exception) {
      return false;
    }
    agree(farewell);
    return true;
  }

  void open() {
    if (gone_) throw RankFailure(last_.rank, last_.text.data());
    open_ = true;
  }

  [[nodiscard]] bool is_open() const { return open_; }
  /// The gravest reason for which the last run ended.
  [[nodiscard]] const Farewell& last() const { return last_; }
  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] Count collectives() const { return collectives_; }

  bool testing = false;  ///< the calls belong to a stopping test

 private:
  static constexpr int marks = 4;  ///< ranks that leave, ranks that test, Σtag, Σtag²

  void reduce() {
    MPI_Allreduce(sent_.data(), received_.data(), static_cast<int>(sent_.size()), MPI_DOUBLE,
                  MPI_SUM, communicator_);
    ++collectives_;
  }

  void agree(const Farewell& own) {
    std::array<int, 2> gravest{static_cast<int>(own.reason), rank_};
    MPI_Allreduce(MPI_IN_PLACE, gravest.data(), 1, MPI_2INT, MPI_MAXLOC, communicator_);
    last_ = own;
    last_.rank = rank_;
    MPI_Bcast(&last_, sizeof(last_), MPI_BYTE, gravest[1], communicator_);
    open_ = false;
    gone_ = last_.reason == Reason::abandoned;
  }

  MPI_Comm communicator_ = MPI_COMM_NULL;
  int rank_ = 0;
  int ranks_ = 1;
  Vector<double> sent_;
  Vector<double> received_;
  Farewell last_;
  Count collectives_ = 0;
  bool connected_ = false;
  bool open_ = false;
  bool gone_ = false;  ///< a rank has destroyed its channel
};

}  // namespace detail

}  // namespace hestenes::mpi
