#include "serve/outlet.h"

#include <gtest/gtest.h>

#include <cstring>
#include <map>
#include <random>

namespace weft::serve {
namespace {

using Cargo = Outlet::Cargo;

/// Puts parcels together as a client does.
struct Receiver final : Link {
  void send_text(std::string text) override { texts.push_back(std::move(text)); }
  void send_binary(std::string chunk) override {
    std::array<std::uint32_t, 3> start{};
    std::memcpy(start.data(), chunk.data(), sizeof start);
    const auto [number, length, offset] = start;
    EXPECT_EQ(open[number].size(), offset);
    if (open[number].append(chunk, sizeof start).size() == length)
      whole.push_back(open.extract(number).mapped().substr(4));
    bytes += chunk.size();
  }

  void drain(Outlet& outlet) const {
    for (std::uint64_t told = 0; told != bytes;) outlet.received(told = bytes);
  }

  std::map<std::uint32_t, std::string> open;
  std::vector<std::string> whole, texts;
  std::uint64_t bytes = 0;
};

Outlet::Parcel parcel_of(Cargo cargo, std::string header, std::size_t bytes, int frame = 0) {
  return {cargo, std::move(header), stream::Bytes(bytes, std::byte{'x'}), frame};
}

TEST(Outlets, DeliverParcelsOfAnyLengthWhole) {
  const auto receiver = std::make_shared<Receiver>();
  Outlet outlet(receiver);
  std::mt19937 random(5);
  std::vector<std::string> expected;
  for (int parcel = 0; parcel < 40; ++parcel) {
    const std::string header(random() % (1 << random() % 17), 'h');
    const std::size_t bytes = random() % (1 << random() % 20);
    outlet.send(parcel_of(Cargo::picture, header, bytes));
    expected.push_back(header + std::string(bytes, 'x'));
  }
  receiver->drain(outlet);
  EXPECT_TRUE(receiver->whole == expected);
}

TEST(Outlets, PutANewFrameBeforePicturesAndInPlaceOfOneAtRest) {
  const auto receiver = std::make_shared<Receiver>();
  Outlet outlet(receiver);
  outlet.send(parcel_of(Cargo::frame_at_rest, "r", 4'000'000, 1));
  outlet.send(parcel_of(Cargo::picture, "p", 4'000'000));
  outlet.send(parcel_of(Cargo::frame_in_motion, "m", 100, 2));
  receiver->drain(outlet);
  ASSERT_EQ(receiver->whole.size(), 2);
  EXPECT_EQ(receiver->whole[0][0], 'm');
  EXPECT_EQ(receiver->whole[1][0], 'p');
  EXPECT_EQ(receiver->texts, std::vector<std::string>{R"({"type":"drop","parcel":1})"});
}

TEST(Outlets, WaitForADecoderThatIsBehind) {
  const auto receiver = std::make_shared<Receiver>();
  Outlet outlet(receiver);
  for (const int frame : {1, 2}) outlet.send(parcel_of(Cargo::frame_in_motion, "m", 100, frame));
  receiver->drain(outlet);
  EXPECT_FALSE(outlet.has_room_for_frame(0));
  outlet.shown(2, {});
  EXPECT_TRUE(outlet.has_room_for_frame(0));
}

}  // namespace
}  // namespace weft::serve
