#pragma once

#include "hestenes/observe/record.hpp"

namespace hestenes::detail::json {

/// A string that is also safe inside a page's script element.
inline std::string text(std::string_view words) {
  constexpr std::string_view hex = "0123456789abcdef";
  std::string out(1, '"');
  for (const char letter : words) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte < ' ' || std::string_view("\"\\<>&").find(letter) != std::string_view::npos) {
      out.append("\\u00").append(1, hex[byte / 16]).append(1, hex[byte % 16]);
    } else {
      out += letter;
    }
  }
  return out + '"';
}

/// NaN and infinity become null.
inline std::string number(double value, int digits = 10) {
  return std::isfinite(value) ? rounded(value, digits) : "null";
}

/// [item(0), …, item(count − 1)]
template <class Item>
std::string array(Index count, Item item) {
  std::string out(1, '[');
  for (Index i = 0; i < count; ++i) out.append(i > 0 ? "," : "").append(item(i));
  return out + ']';
}

inline std::string array(const std::vector<std::string>& items) {
  return array(std::ssize(items), [&](Index i) -> const std::string& { return items[i]; });
}

inline std::string object(std::initializer_list<std::pair<std::string_view, std::string>> members) {
  std::string out(1, '{');
  for (const auto& [name, value] : members) {
    out.append(out.size() > 1 ? "," : "").append(text(name)).append(":").append(value);
  }
  return out + '}';
}

}  // namespace hestenes::detail::json
