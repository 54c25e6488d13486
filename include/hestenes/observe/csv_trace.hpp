#pragma once

#include <ostream>

#include "hestenes/observe/record.hpp"

namespace hestenes {

struct CsvTraceOptions {
  Count every = 1;    ///< iterations between rows; the last one is always written
  Index entries = 8;  ///< how many of x, of the multipliers y and of the rows c get a column
};

/// An observer that writes one run as CSV, with numbers that read back exactly. It throws
/// std::runtime_error when the stream fails, so that a full disk loses no rows in silence.
class CsvTrace {
 public:
  explicit CsvTrace(std::ostream& out, CsvTraceOptions options = {})
      : out_(&out), options_(options) {
    require(options.every >= 1, "CsvTrace every must be at least 1, but is ", options.every);
    require(options.entries >= 0, "CsvTrace entries must be at least 0, but is ", options.entries);
    require(out.good(), "CsvTrace needs a stream that is open for writing");
  }

  template <Real Scalar>
  void operator()(const Progress<Scalar>& now) {
    if (columns_ == 0) write_header(now);
    const bool last = now.status != Status::running;
    if (now.iteration % options_.every != 0 && !last) return;
    line_ = detail::Digits(now.iteration).text();
    line_ += ',';
    line_ += detail::Digits(clock_.seconds()).text();
    Index columns = 0;
    detail::for_each_column(now, options_.entries, [&](std::string_view, Index, auto value) {
      line_ += ',';
      if (std::isfinite(value)) line_ += detail::Digits(value).text();
      ++columns;
    });
    require(columns == columns_, "this run has other columns than the CsvTrace began with");
    *out_ << line_ << '\n';
    if (last) out_->flush();
    if (!*out_) throw std::runtime_error("hestenes: the CSV trace could not be written");
  }

 private:
  template <Real Scalar>
  void write_header(const Progress<Scalar>& now) {
    *out_ << "iteration,seconds";
    detail::for_each_column(now, options_.entries, [&](std::string_view name, Index entry, double) {
      *out_ << ',' << as_field(detail::column_name(name, entry));
      ++columns_;
    });
    *out_ << '\n';
    line_.reserve(32 * static_cast<std::size_t>(columns_ + 2));
    clock_.restart();
  }

  /// Quotes what would split the field, and marks as text what a spreadsheet would run.
  static std::string as_field(std::string name) {
    if (name.find_first_of("=+-@\t\r") == 0) name.insert(name.begin(), '\'');
    if (name.find_first_of(",;\"\r\n") == std::string::npos) return name;
    std::string quoted(1, '"');
    for (const char letter : name) quoted.append(letter == '"' ? 2 : 1, letter);
    return quoted + '"';
  }

  std::ostream* out_;
  CsvTraceOptions options_;
  detail::Stopwatch clock_;
  std::string line_;
  Index columns_ = 0;
};

}  // namespace hestenes
