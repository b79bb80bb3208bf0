#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "comm/channel.h"

namespace weft {

/// Makes the channels of ranks that are threads of one process.
class ThreadChannels {
 public:
  explicit ThreadChannels(int ranks) : ranks_(ranks) {}

  /// Rank `rank`'s end of the channel of this `number`.
  [[nodiscard]] std::unique_ptr<Channel> open(int number, int rank);

  /// What Channel::failure_elsewhere() gives.
  void set_failure(std::string text);
  [[nodiscard]] std::string failure();

  struct Hub;

 private:
  int ranks_;
  std::mutex mutex_;
  std::map<int, std::shared_ptr<Hub>> half_open_;
  std::string failure_;
};

}  // namespace weft
