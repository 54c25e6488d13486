#pragma once

#include <atomic>
#include <memory>
#include <mutex>

// What lets several threads use one const problem. A copy of either class starts empty.

namespace hestenes::detail {

/// A value that is computed at its first use.
template <class T>
class Lazy {
 public:
  Lazy() = default;
  Lazy(const Lazy& /*other*/) {}

  Lazy& operator=(const Lazy& /*other*/) {
    ready_ = false;
    return *this;
  }

  template <class Make>
  const T& get(Make make) const {
    if (!ready_.load(std::memory_order_acquire)) [[unlikely]] {
      fill(make);
    }
    return value_;
  }

 private:
  template <class Make>
  [[gnu::noinline]] void fill(Make& make) const {
    const std::lock_guard lock(mutex_);
    if (ready_) return;
    value_ = make();
    ready_ = true;
  }

  mutable std::atomic<bool> ready_ = false;
  mutable std::mutex mutex_;
  mutable T value_{};
};

/// Scratch memory for one caller at a time. A caller that finds it taken moves on to a second one.
template <class T>
class Pool {
 public:
  Pool() = default;
  Pool(const Pool& /*other*/) {}

  Pool& operator=(const Pool& /*other*/) {
    item_.reset();
    next_ = {};
    return *this;
  }

  /// Returns use(item), where item is a T(arguments...) that nobody else holds.
  template <class Use, class... Arguments>
  auto borrow(Use use, const Arguments&... arguments) const {
    const Pool* pool = this;
    while (pool->taken_.exchange(true, std::memory_order_acquire)) {
      pool = pool->next_.get([] { return std::make_unique<Pool>(); }).get();
    }
    const Release release{pool->taken_};
    if (!pool->item_) pool->item_ = std::make_shared<T>(arguments...);
    return use(*pool->item_);
  }

 private:
  struct Release {
    std::atomic<bool>& taken;
    ~Release() { taken.store(false, std::memory_order_release); }
  };

  mutable std::atomic<bool> taken_ = false;
  mutable std::shared_ptr<T> item_;  ///< erases the deleter, so T is compiled only if borrowed
  Lazy<std::unique_ptr<Pool>> next_;
};

}  // namespace hestenes::detail
