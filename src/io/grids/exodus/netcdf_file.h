#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/buffer.h"

namespace weft::grids {

/// A netCDF file of any format. Errors name it and the variable.
class NetcdfFile {
 public:
  explicit NetcdfFile(std::string path);
  NetcdfFile(const NetcdfFile&) = delete;
  ~NetcdfFile();

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::string place(const std::string& variable) const;

  /// 0 if there is no such dimension.
  [[nodiscard]] std::size_t dimension(const std::string& name) const;
  [[nodiscard]] bool has(const std::string& variable) const;
  [[nodiscard]] std::vector<std::size_t> shape(const std::string& variable) const;
  /// Of the values along the axes from `first_axis` on.
  [[nodiscard]] std::size_t count(const std::string& variable, std::size_t first_axis = 0) const;
  [[nodiscard]] std::string attribute(const std::string& variable, const char* name) const;
  /// The rows of a table of letters. There are none if there is no such variable.
  [[nodiscard]] std::vector<std::string> names(const std::string& variable) const;

  /// All values with the leading indices `at`. T is char, int32, float or double.
  template <class T>
  [[nodiscard]] Buffer<T> read(const std::string& variable,
                               const std::vector<std::size_t>& at = {}) const;
  /// The same, if there are that many.
  template <class T>
  [[nodiscard]] Buffer<T> read_exactly(std::size_t needed, const std::string& variable,
                                       const std::vector<std::size_t>& at = {}) const {
    check_count(variable, at.size(), needed);
    return read<T>(variable, at);
  }

 private:
  [[nodiscard]] int id_of(const std::string& variable) const;
  void check_count(const std::string& variable, std::size_t first_axis, std::size_t needed) const;
  void check(int status, const std::string& variable) const;

  std::string path_;
  int id_ = -1;
};

}  // namespace weft::grids
