#pragma once

// What the server says, as JSON; docs/protocol.md gives the meaning.

#include <nlohmann/json_fwd.hpp>

#include "serve/edits.h"
#include "serve/frame.h"
#include "serve/wall_frame.h"

namespace weft::serve::reply {

struct Person {
  ClientId id;
  std::string name;
  bool may_edit;
  std::optional<ClientId> follows;
  bool drives = false;
};

/// What became of a frame after it was drawn.
struct Coding {
  std::int64_t number;
  std::span<const Part> parts;
  bool new_stickers;
  std::string encoder;
  std::chrono::duration<double> time;
  double link_bits;
  std::chrono::duration<double> round_trip;
};

/// The shared state, as the clients last heard it.
class State {
 public:
  State();
  ~State();

  [[nodiscard]] std::string whole() const;
  /// The message that brings clients up to date, if they are not. `status` describes `draft`.
  [[nodiscard]] std::optional<std::string> change(const Draft& draft, const Status& status,
                                                  bool finished, bool playing);

 private:
  std::unique_ptr<nlohmann::ordered_json> told_;
};

/// `view_token` is passed on only to those who may edit. `wall` may be null.
[[nodiscard]] std::string welcome(const Person& person, int ranks, std::string_view view_token,
                                  const Display* wall);
[[nodiscard]] std::string clients(std::span<const Person> people);
[[nodiscard]] std::string progress(std::string_view task, double fraction);
[[nodiscard]] std::string note(std::string_view text);
[[nodiscard]] std::string done(RequestId id, std::string_view answer = "null");
[[nodiscard]] std::string error(std::optional<RequestId> id, std::string_view text);
[[nodiscard]] std::string drop(std::uint32_t parcel);

// For a wall's windows.
[[nodiscard]] std::string screen_welcome(const Output& output);
[[nodiscard]] std::string swap_to(std::int64_t frame);
[[nodiscard]] std::string blank();

// The headers of parcels.
[[nodiscard]] std::string screen_header(const WallFacts& facts, Extent size, std::size_t bytes,
                                        std::chrono::duration<double> coding);
[[nodiscard]] std::string frame_header(const Frame& frame, const Coding& coding);
[[nodiscard]] std::string picture_header(RequestId id, std::size_t bytes);

// Answers for done().
[[nodiscard]] std::string picked(const Triple& position, LayerId layer, const ProbeResult& values);
[[nodiscard]] std::string probed(const ProbeResult& values);
[[nodiscard]] std::string histogram(const Distribution& distribution);
[[nodiscard]] std::string quoted(std::string_view text);

}  // namespace weft::serve::reply
