#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <fstream>
#include <iterator>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace support {

/// A CSV file (RFC 4180) in UTF-8, whose first row names the columns and shows the separator: a
/// comma, a semicolon or a tab. Blank rows and the spaces around a field are dropped, and names and
/// categories match in any letter case. Every fault is a std::runtime_error that names its line.
class Table {
 public:
  using Texts = std::vector<std::string>;

  Table(std::string source, std::string_view content) : source_(std::move(source)) {
    if (content.find('\0') != std::string_view::npos) {
      fail("is not UTF-8 text; save it as CSV in UTF-8");
    }
    if (content.starts_with("\xEF\xBB\xBF")) content.remove_prefix(3);
    const std::size_t first_separator = content.find_first_of(",;\t");
    if (first_separator != std::string_view::npos) separator_ = content[first_separator];
    for (int line = 1; !content.empty();) {
      const int first_line = line;
      Texts fields = read_row(content, line);
      if (std::ranges::all_of(fields, &std::string::empty)) continue;
      names_.empty() ? set_names(std::move(fields)) : add_row(std::move(fields), first_line);
    }
    if (lines_.empty()) fail("has no rows of data");
  }

  [[nodiscard]] Eigen::Index rows() const { return std::ssize(lines_); }
  [[nodiscard]] const Texts& names() const { return names_; }

  [[nodiscard]] bool has(const std::string& name) const {
    return std::ranges::any_of(names_, [&](const auto& other) { return same(other, name); });
  }

  /// The other names. A column without one, such as the row numbers of a data frame, is left out.
  [[nodiscard]] Texts names_besides(const std::string& name) const {
    Texts found = names_;
    std::erase_if(found, [&](const auto& other) { return other.empty() || same(other, name); });
    return found;
  }

  /// The names such as x1, x2, …, x10, in the order of their numbers.
  [[nodiscard]] Texts numbered(const std::string& prefix) const {
    Texts found;
    for (const std::string& name : names_) {
      if (name.size() > prefix.size() && same(name.substr(0, prefix.size()), prefix) &&
          name.find_first_not_of(digits, prefix.size()) == std::string::npos) {
        found.push_back(name);
      }
    }
    if (found.empty()) fail("has no columns " + prefix + "1, " + prefix + "2, ...");
    std::ranges::sort(found, {}, [&](const auto& name) { return parse(&name[prefix.size()]); });
    return found;
  }

  [[nodiscard]] const Texts& text(const std::string& name) const {
    const auto found =
        std::ranges::find_if(names_, [&](const auto& other) { return same(other, name); });
    if (found == names_.end()) fail("has no column '" + name + "' in its first row");
    return columns_[found - names_.begin()];
  }

  /// True if any field looks like a number, so that a stray word, a decimal comma or a currency
  /// sign is an error and not a category.
  [[nodiscard]] bool is_numeric(const std::string& name) const {
    return std::ranges::any_of(text(name), [](const std::string& field) {
      const auto is_letter = [](unsigned char letter) { return std::isalpha(letter) != 0; };
      return parse(field) || (field.find_first_of(digits) != std::string::npos &&
                              std::ranges::none_of(field, is_letter));
    });
  }

  [[nodiscard]] Eigen::VectorXd numbers(const std::string& name) const {
    return converted(name, "a plain number such as -1234.5", parse);
  }

  /// 0 or 1, written as that number or as the given word.
  [[nodiscard]] Eigen::VectorXd binary(const std::string& name, const std::string& zero = "0",
                                       const std::string& one = "1") const {
    return converted(name, zero + " or " + one, [&](const auto& field) -> std::optional<double> {
      const auto is = [&](const std::string& word) {
        return same(field, word) || (parse(word) && parse(field) == parse(word));
      };
      if (is(zero) || is(one)) return is(one);
      return std::nullopt;
    });
  }

  /// 1 in the rows of a category, which must be some but not all.
  [[nodiscard]] Eigen::VectorXd indicator(const std::string& name,
                                          const std::string& category) const {
    Eigen::VectorXd marks = one_hot(name, {category});
    if (marks.minCoeff() == marks.maxCoeff()) {
      fail("needs '" + category + "' in some rows of column '" + name + "', but not in all");
    }
    return marks;
  }

  /// A row for each row of the file, and a column for each name.
  [[nodiscard]] Eigen::MatrixXd matrix(const Texts& names) const {
    Eigen::MatrixXd values(rows(), std::ssize(names));
    for (Eigen::Index j = 0; j < values.cols(); ++j) values.col(j) = numbers(names[j]);
    return values;
  }

  /// The distinct texts of a column, in lower case and sorted.
  [[nodiscard]] Texts categories(const std::string& name) const {
    Texts found = text(name);
    for (std::string& each : found) std::ranges::transform(each, each.begin(), lower);
    std::ranges::sort(found);
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
  }

  /// A column of 0 and 1 for each category. A test set takes the categories of its training set.
  [[nodiscard]] Eigen::MatrixXd one_hot(const std::string& name, const Texts& categories) const {
    const Texts& fields = text(name);
    return Eigen::MatrixXd::NullaryExpr(
        rows(), std::ssize(categories),
        [&](Eigen::Index i, Eigen::Index j) { return same(fields[i], categories[j]) ? 1.0 : 0.0; });
  }

  [[nodiscard]] Eigen::MatrixXd one_hot(const std::string& name) const {
    return one_hot(name, categories(name));
  }

 private:
  static constexpr std::string_view digits = "0123456789";

  template <class Convert>
  [[nodiscard]] Eigen::VectorXd converted(const std::string& name, const std::string& expected,
                                          Convert convert) const {
    const Texts& fields = text(name);
    Eigen::VectorXd values(rows());
    for (Eigen::Index row = 0; row < rows(); ++row) {
      const std::optional<double> value = convert(fields[row]);
      if (!value) fail_at(row, name, expected);
      values[row] = *value;
    }
    return values;
  }

  [[noreturn]] void fail_at(Eigen::Index row, const std::string& name,
                            const std::string& expected) const {
    fail("line " + std::to_string(lines_[row]) + " has '" + text(name)[row] + "' in column '" +
         name + "', where " + expected + " is expected");
  }

  [[noreturn]] void fail(const std::string& fault) const {
    throw std::runtime_error(source_ + ": " + fault);
  }

  static char lower(unsigned char letter) { return static_cast<char>(std::tolower(letter)); }

  static bool same(std::string_view first, std::string_view second) {
    return std::ranges::equal(first, second, {}, lower, lower);
  }

  static std::optional<double> parse(std::string_view field) {
    if (field.starts_with('+')) field.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), value);
    const bool whole = error == std::errc{} && end == field.data() + field.size();
    return whole && std::isfinite(value) ? std::optional(value) : std::nullopt;
  }

  /// Takes one row off the front of `rest`, and counts the lines that it spans.
  Texts read_row(std::string_view& rest, int& line) const {
    const int first_line = line;
    Texts fields(1);
    bool quoted = false;
    while (!rest.empty()) {
      const char next = rest.front();
      const bool pair = rest.starts_with("\r\n") || (quoted && rest.starts_with("\"\""));
      rest.remove_prefix(pair ? 2 : 1);
      const bool ends_line = next == '\n' || next == '\r';
      if (ends_line) ++line;
      if (ends_line && !quoted) break;
      std::string& field = fields.back();
      if (next == '"' && !pair && (quoted || field.empty())) {
        quoted = !quoted;
      } else if (next == separator_ && !quoted) {
        fields.emplace_back();
      } else if (!field.empty() || (next != ' ' && next != '\t')) {
        field += next;
      }
    }
    if (quoted) fail("line " + std::to_string(first_line) + " opens a quote that is never closed");
    for (std::string& field : fields) field.erase(field.find_last_not_of(" \t") + 1);
    return fields;
  }

  void set_names(Texts names) {
    while (names.back().empty()) names.pop_back();
    if (names.size() == 1) {
      fail("must begin with column names separated by commas, but begins with '" +
           names[0].substr(0, 60) + "'; delete any lines above the names");
    }
    for (const std::string& name : names) {
      if (std::ranges::count_if(names, [&](const auto& other) { return same(other, name); }) > 1)
        fail("has two columns named '" + name + "'");
    }
    names_ = std::move(names);
    columns_.resize(names_.size());
  }

  void add_row(Texts fields, int line) {
    while (fields.size() > names_.size() && fields.back().empty()) fields.pop_back();
    if (fields.size() != names_.size()) {
      fail("line " + std::to_string(line) + " has " + std::to_string(fields.size()) +
           " fields, but the first row names " + std::to_string(names_.size()) + " columns");
    }
    for (std::size_t j = 0; j < fields.size(); ++j) columns_[j].push_back(std::move(fields[j]));
    lines_.push_back(line);
  }

  std::string source_;
  char separator_ = ',';
  Texts names_;
  std::vector<Texts> columns_;
  std::vector<int> lines_;  ///< where each row begins
};

inline Table read_csv(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error(path + ": cannot be opened");
  return {path, std::string(std::istreambuf_iterator<char>(file), {})};
}

}  // namespace support
