#pragma once

// Needs cereal. docs/checkpoints.md describes the format.

#include <cereal/archives/portable_binary.hpp>
#include <fstream>
#include <istream>
#include <ostream>

#include "hestenes/core/status.hpp"
#include "hestenes/interop/checkpoint/file.hpp"
#include "hestenes/interop/checkpoint/layout.hpp"

namespace hestenes {

/// Rises whenever the meaning of the stored state changes.
inline constexpr std::uint32_t checkpoint_version = 1;

namespace detail {

inline constexpr std::string_view checkpoint_magic = "HESTENES";

/// cereal's byte-order mark, the magic, the version, and the sizes of the layout and of the state.
inline constexpr std::size_t checkpoint_header_size = 1 + 8 + 4 + 8 + 8;

/// FNV-1a, which changes whenever any one byte does.
inline std::uint64_t checksum(std::string_view bytes) {
  std::uint64_t hash = 0xcbf29ce484222325U;
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3U;
  return hash;
}

/// Reads or writes a string in place, where a string stream would copy it.
struct StringBuffer : std::streambuf {
  explicit StringBuffer(std::string& bytes) {
    setg(bytes.data(), bytes.data(), bytes.data() + bytes.size());
    setp(bytes.data(), bytes.data() + bytes.size());
  }
};

struct StateWriter {
  template <class T>
  void value(const T& value) {
    archive(static_cast<Stored<T>>(value));
  }

  template <class T>
  void values(const T* data, Index count) {
    if (count > 0) archive(cereal::binary_data(+data, sizeof(T) * count));
  }

  void open(std::string_view /*name*/, Index /*count*/) {}
  void close() {}

  cereal::PortableBinaryOutputArchive& archive;
};

/// A trial changes nothing, and only finds out whether the values are valid.
struct StateReader {
  template <class T>
  void value(T& value) {
    Stored<T> stored{};
    archive(stored);
    if constexpr (std::is_same_v<T, Status>) {
      valid &= stored >= 0 && stored <= static_cast<int>(Status::running);
    }
    if (!trial) value = static_cast<T>(stored);
  }

  template <class T>
  void values(T* data, Index count) {
    if (trial) {
      stream.ignore(static_cast<std::streamsize>(sizeof(T)) * count);
    } else if (count > 0) {
      archive(cereal::binary_data(+data, sizeof(T) * count));
    }
  }

  void open(std::string_view /*name*/, Index /*count*/) {}
  void close() {}

  std::istream& stream;
  cereal::PortableBinaryInputArchive& archive;
  bool trial;
  bool valid = true;
};

template <class... Parts>
Layout layout_of(Parts&... parts) {
  Layout layout;
  Walk<Layout>{layout}(parts...);
  return layout;
}

/// The whole file, once it is known to be intact and to fit the layout. Until then,
/// nothing in it decides how much is allocated.
inline std::string read_checkpoint(const std::filesystem::path& path, const Layout& layout) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) throw CheckpointError(path, "cannot be read: " + error.message());
  std::ifstream file(path, std::ios::binary);
  const auto read = [&](std::size_t from, std::size_t count) {
    std::string bytes(count, '\0');
    if (!file.seekg(static_cast<std::streamoff>(from))
             .read(bytes.data(), static_cast<std::streamsize>(count))) {
      throw CheckpointError(path, "cannot be read");
    }
    return bytes;
  };

  std::string header = read(0, std::min<std::uintmax_t>(size, checkpoint_header_size));
  const std::string opening = '\1' + std::string(checkpoint_magic);
  if (!opening.starts_with(header.substr(0, opening.size()))) {
    throw CheckpointError(path, "is not a Hestenes checkpoint");
  }
  if (size < checkpoint_header_size) throw CheckpointError(path, "is truncated");
  StringBuffer buffer(header);
  std::istream stream(&buffer);
  cereal::PortableBinaryInputArchive archive(stream);
  std::uint64_t magic = 0;
  std::uint32_t version = 0;
  std::uint64_t layout_size = 0;
  std::uint64_t state_size = 0;
  archive(magic, version, layout_size, state_size);
  if (version != checkpoint_version) {
    throw CheckpointError(path, "has format version " + std::to_string(version) +
                                    ", but this build reads version " +
                                    std::to_string(checkpoint_version));
  }

  const std::uintmax_t promised = checkpoint_header_size + layout_size + state_size + 8;
  if (layout_size > size || state_size > size || promised != size) {
    throw CheckpointError(path, "is truncated or corrupt: it has " + std::to_string(size) +
                                    " bytes, but its header says " + std::to_string(promised));
  }
  const std::string described = read(
      checkpoint_header_size, std::min<std::uint64_t>(layout_size, layout.text().size() + 100));
  if (described != layout.text() || state_size != layout.bytes()) {
    throw CheckpointError(path, "is from another problem, method or scalar type, or is corrupt: " +
                                    first_difference(described, layout.text()));
  }

  std::string bytes = read(0, size);
  std::uint64_t stored = 0;
  for (std::size_t i = 1; i <= 8; ++i) {
    stored = stored << 8U | static_cast<unsigned char>(bytes[size - i]);
  }
  if (stored != checksum({bytes.data(), size - 8})) {
    throw CheckpointError(path, "is corrupt: its checksum is wrong");
  }
  return bytes;
}

}  // namespace detail

/// Writes the state of the parts: a Solver, optimizers, a DualState, Eigen objects, numbers, random
/// engines, or anything with `serialize(archive)`. An earlier file stays until the new one is
/// whole.
template <class... Parts>
void save_checkpoint(const std::filesystem::path& path, Parts&&... parts) {
  const detail::Layout layout = detail::layout_of(parts...);
  const std::size_t size = detail::checkpoint_header_size + layout.text().size() + layout.bytes();
  std::string bytes(size + 8, '\0');
  detail::StringBuffer buffer(bytes);
  std::ostream stream(&buffer);
  using Archive = cereal::PortableBinaryOutputArchive;
  Archive archive(stream, Archive::Options::LittleEndian());
  stream << detail::checkpoint_magic;
  archive(checkpoint_version, std::uint64_t{layout.text().size()}, std::uint64_t{layout.bytes()});
  stream << layout.text();
  detail::StateWriter writer{archive};
  detail::Walk<detail::StateWriter>{writer}(parts...);
  archive(detail::checksum({bytes.data(), size}));
  detail::replace_file(path, bytes);
}

/// Restores parts that were set up like those saved: same types, same sizes, same order. If it
/// throws a CheckpointError, none of them has changed.
template <class... Parts>
void load_checkpoint(const std::filesystem::path& path, Parts&&... parts) {
  const detail::Layout layout = detail::layout_of(parts...);
  std::string bytes = detail::read_checkpoint(path, layout);
  for (const bool trial : {true, false}) {
    detail::StringBuffer buffer(bytes);
    std::istream stream(&buffer);
    cereal::PortableBinaryInputArchive archive(stream);
    stream.ignore(
        static_cast<std::streamsize>(detail::checkpoint_header_size - 1 + layout.text().size()));
    detail::StateReader reader{stream, archive, trial};
    detail::Walk<detail::StateReader>{reader}(parts...);
    if (!reader.valid) throw CheckpointError(path, "is corrupt: it holds an unknown status");
  }
}

}  // namespace hestenes
