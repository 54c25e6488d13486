#pragma once

#include <atomic>
#include <exception>
#include <thread>
#include <utility>
#include <vector>

#include "hestenes/core/types.hpp"

namespace hestenes::detail {

/// Threads that wait for numbered tasks. The caller is one of them.
class Team {
 public:
  Team(int threads, Index tasks) {
    failures_.resize(tasks);
    try {
      while (std::ssize(helpers_) + 1 < std::min(Index(threads), tasks)) {
        helpers_.emplace_back([this] { serve(); });
      }
    } catch (...) {
      dismiss();
      throw;
    }
  }

  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team() { dismiss(); }

  /// Calls task(k) for every k, then rethrows the exception of the lowest k that threw.
  template <class Task>
  void run(Task task) {
    task_ = &task;
    call_ = [](void* erased, Index k) { (*static_cast<Task*>(erased))(k); };
    next_ = 0;
    busy_ = static_cast<int>(helpers_.size());
    ++round_;
    round_.notify_all();
    work();
    for (int busy = busy_; busy > 0; busy = busy_) busy_.wait(busy);
    std::exception_ptr first;
    for (std::exception_ptr& failure : failures_) {
      if (!first) first = failure;
      failure = nullptr;
    }
    if (first) std::rethrow_exception(first);
  }

 private:
  void work() {
    for (Index k = next_++; k < std::ssize(failures_); k = next_++) {
      try {
        call_(task_, k);
      } catch (...) {
        failures_[k] = std::current_exception();
      }
    }
  }

  void serve() {
    for (unsigned seen = 0;; ++seen) {
      round_.wait(seen);
      if (dismissed_) return;
      work();
      --busy_;
      busy_.notify_one();
    }
  }

  void dismiss() {
    dismissed_ = true;
    ++round_;
    round_.notify_all();
    for (std::thread& helper : helpers_) helper.join();
  }

  std::vector<std::thread> helpers_;
  std::vector<std::exception_ptr> failures_;
  void* task_ = nullptr;
  void (*call_)(void*, Index) = nullptr;
  std::atomic<Index> next_ = 0;
  std::atomic<unsigned> round_ = 0;
  std::atomic<int> busy_ = 0;
  std::atomic<bool> dismissed_ = false;
};

}  // namespace hestenes::detail
