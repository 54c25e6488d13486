#pragma once

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <random>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace hestenes {

/// A checkpoint could not be written, or was refused. No state has changed.
class CheckpointError : public std::runtime_error {
 public:
  CheckpointError(const std::filesystem::path& path, const std::string& fault)
      : std::runtime_error("hestenes: the checkpoint " + path.string() + " " + fault) {}
};

namespace detail {

inline bool flush_to_disk(std::FILE* file) {
  if (std::fflush(file) != 0) return false;
#ifdef _WIN32
  return _commit(_fileno(file)) == 0;
#else
  return fsync(fileno(file)) == 0;
#endif
}

/// Writes beside the file and renames, so that a crash leaves the old file or the new one, whole.
inline void replace_file(const std::filesystem::path& path, std::string_view bytes) {
  std::filesystem::path partial = path;
  partial += "." + std::to_string(std::random_device()()) + ".partial";
  const auto last_error = [] { return std::error_code(errno, std::generic_category()); };
  std::FILE* file = std::fopen(partial.string().c_str(), "wbx");
  if (file == nullptr) throw CheckpointError(path, "cannot be written: " + last_error().message());

  std::error_code error;
  if (std::fwrite(bytes.data(), 1, bytes.size(), file) != bytes.size() || !flush_to_disk(file)) {
    error = last_error();
  }
  if (std::fclose(file) != 0 && !error) error = last_error();
  if (!error) std::filesystem::rename(partial, path, error);
  if (!error) return;
  std::error_code ignored;
  std::filesystem::remove(partial, ignored);
  throw CheckpointError(path, "cannot be written: " + error.message());
}

}  // namespace detail

}  // namespace hestenes
