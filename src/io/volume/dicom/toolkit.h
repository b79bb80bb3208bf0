#pragma once

#include <string>
#include <vector>

class OFCondition;

namespace weft::dicom {

/// Sets DCMTK up, and holds what it logs on this thread from now on. It prints nothing.
class ToolkitLog {
 public:
  ToolkitLog();

  /// Warnings and errors.
  [[nodiscard]] const std::vector<std::string>& lines() const { return lines_; }
  /// Throws an Error with the cause alone if `status` is bad.
  void check(const OFCondition& status) const;

 private:
  std::vector<std::string>& lines_;
};

}  // namespace weft::dicom
