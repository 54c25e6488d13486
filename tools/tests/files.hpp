#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

namespace hestenes::testing {

inline std::string contents(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

inline std::string sample(const std::string& name) {
  return contents(HESTENES_MODELS + name + ".nl");
}

/// A temporary folder that holds `model.nl`.
class Folder {
 public:
  explicit Folder(const std::string& model)
      : path_((std::filesystem::temp_directory_path() / "hestenes-XXXXXX").string()) {
    if (mkdtemp(path_.data()) == nullptr) throw std::runtime_error("cannot make " + path_);
    std::ofstream(stub() + ".nl", std::ios::binary) << model;
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() { std::filesystem::remove_all(path_); }

  [[nodiscard]] std::string stub() const { return path_ + "/model"; }

 private:
  std::string path_;
};

}  // namespace hestenes::testing
