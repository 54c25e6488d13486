#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "hestenes/interop/checkpoint/walk.hpp"

namespace hestenes::detail {

/// The type that stands for T in a file.
template <class T>
using Stored = std::conditional_t<std::is_same_v<T, bool>, std::uint8_t,
                                  std::conditional_t<std::is_enum_v<T>, std::int32_t, T>>;

/// Describes state in words, such as "DualState{ f64[3] f64[3] i64 } ". A file fits an object
/// exactly when their descriptions are equal. A list's item is left out where it repeats the one
/// before it, so that the text stays short.
class Layout {
 public:
  template <class T>
  void value(const T& /*value*/) {
    add<Stored<T>>(1);
    text_ += ' ';
    end_item();
  }

  template <class T>
  void values(const T* /*data*/, Index count) {
    add<T>(count);
    add_count(count);
    text_ += ' ';
    end_item();
  }

  void open(std::string_view name, Index count) {
    text_ += name;
    if (count != dynamic) add_count(count);
    text_ += "{ ";
    open_.push_back({.is_list = count != dynamic, .previous = text_.size(), .item = text_.size()});
  }

  void close() {
    open_.pop_back();
    text_ += "} ";
    end_item();
  }

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  struct Level {
    bool is_list;
    std::size_t previous;  ///< where the text of the item before this one begins
    std::size_t item;
    std::size_t repeats = 0;
  };

  template <class T>
  void add(Index count) {
    text_ += std::is_floating_point_v<T> ? 'f' : 'i';
    text_ += std::to_string(8 * sizeof(T));
    bytes_ += sizeof(T) * static_cast<std::size_t>(count);
  }

  void add_count(Index count) { text_.append("[").append(std::to_string(count)).append("]"); }

  void end_item() {
    if (open_.empty() || !open_.back().is_list) return;
    Level& list = open_.back();
    const std::string_view text = text_;
    if (text.substr(list.previous, list.item - list.previous) == text.substr(list.item)) {
      text_.resize(list.item);
      ++list.repeats;
      return;
    }
    if (list.repeats > 0) {
      const std::string mark = "+" + std::to_string(std::exchange(list.repeats, 0)) + " ";
      text_.insert(list.item, mark);
      list.item += mark.size();
    }
    list.previous = std::exchange(list.item, text_.size());
  }

  std::string text_;
  std::vector<Level> open_;
  std::size_t bytes_ = 0;
};

/// Says where two descriptions part: "it has f64[3] where this run has f64[4], in Solver".
inline std::string first_difference(std::string_view file, std::string_view run) {
  const auto take_word = [](std::string_view& text) {
    const std::string_view word = text.substr(0, text.find(' '));
    text.remove_prefix(std::min(text.size(), word.size() + 1));
    return word;
  };
  const auto shown = [](std::string_view word) {
    if (word.empty() || word == "}") return std::string("nothing more");
    std::string text(word.substr(0, std::min<std::size_t>(word.find('{'), 80)));
    std::replace_if(text.begin(), text.end(), [](char c) { return c < ' ' || c > '~'; }, '?');
    return text;
  };
  std::vector<std::string_view> within;
  while (!file.empty() || !run.empty()) {
    const std::string_view found = take_word(file);
    const std::string_view expected = take_word(run);
    if (found != expected) {
      return "it has " + shown(found) + " where this run has " + shown(expected) +
             (within.empty() ? "" : ", in " + shown(within.back()));
    }
    if (expected.ends_with('{')) within.push_back(expected);
    if (expected == "}") within.pop_back();
  }
  return "its description differs";
}

}  // namespace hestenes::detail
