#pragma once

#include <atomic>
#include <map>

#include "serve/client.h"
#include "serve/question_queue.h"
#include "serve/replies.h"
#include "serve/seating.h"
#include "serve/shared_scene.h"
#include "serve/wall_feed.h"

namespace weft::serve {

/// Rank 0's loop: takes what clients say, keeps the scene, and decides whose frame is drawn next.
class Hub {
 public:
  /// What other threads tell it. Each then wakes the desk.
  struct Signals {
    std::atomic<bool> renderer_has_news = false, stop = false;
  };

  Hub(Conductor& conductor, Desk& desk, Signals& signals, Scene scene, int ranks,
      std::string view_token);

  /// Also draws for this wall, which must outlive the hub.
  void add_wall(Wall& wall) { wall_.emplace(wall); }

  /// Until told to stop. See Server::run() for `on_ready`.
  void run(const std::function<void()>& on_ready);

  // In place of run(), between a solver's steps.

  /// Sleeps until `latest` at most, then does what is due. Returns when more will be.
  [[nodiscard]] Clock::time_point turn(Clock::time_point latest);
  /// The data has new values. Returns when a turn would show them, which is never unless someone
  /// has seen the present ones.
  [[nodiscard]] Clock::time_point offer_values();
  [[nodiscard]] bool is_settled() const;
  [[nodiscard]] int client_count() const { return static_cast<int>(clients_.size()); }
  /// When a client last asked for something.
  [[nodiscard]] Clock::time_point last_heard() const { return last_heard_; }

 private:
  /// A wall, and where it looks from.
  struct Stand {
    /// It holds until the scene's own camera changes.
    struct Fixed {
      Camera camera;
      std::optional<Extent> framed_for;
      Camera instead_of;
    };

    explicit Stand(Wall& wall) : display(wall.display()), feed(wall), head(display.head) {}

    const Display& display;
    WallFeed feed;
    Pose head;
    std::optional<ClientId> driver;
    std::optional<Fixed> fixed;
    Clock::duration drawn_for{};  ///< As a client's.
  };

  void handle(Desk::Event& event);
  void try_edits();
  void hear_renderer();
  void tell_state();
  [[nodiscard]] Clock::time_point tell_people();
  void tell_all(const std::string& text);
  [[nodiscard]] Clock::time_point play();
  [[nodiscard]] Clock::time_point follow_solver();
  [[nodiscard]] Clock::time_point move_particles();
  [[nodiscard]] Clock::time_point rebalance(bool is_drawing);
  [[nodiscard]] Clock::time_point draw_next();

  [[nodiscard]] reply::Person person_of(const Client& client) const;
  [[nodiscard]] std::string people() const;
  [[nodiscard]] bool is_seen() const;
  [[nodiscard]] Clock::time_point values_due() const;
  [[nodiscard]] std::uint64_t version() const { return status_.version - motion_; }
  [[nodiscard]] std::optional<double> next_time(TimeChoice time) const;
  [[nodiscard]] Camera camera_of(const Client& client) const;
  [[nodiscard]] Sight sight_of(const Client& client) const;
  void pin_cameras();

  // In requests.cpp. An exception is the client's error.
  void take(Client& client, RequestId id, const message::Settings& settings);
  void take(Client& client, RequestId id, const message::View& view);
  void take(Client& client, RequestId id, const message::Follow& follow);
  void take(Client&, RequestId, const message::Received&) {}
  void take(Client&, RequestId, const message::Shown&) {}
  void take(Client&, RequestId, const message::Ping&) {}
  void take(Client& client, RequestId id, message::Edit edit);
  void take(Client& client, RequestId id, const message::Play& play);
  void take(Client& client, RequestId id, const message::Pick& pick);
  void take(Client& client, RequestId id, const message::Probe& probe);
  void take(Client& client, RequestId id, const message::Histogram& histogram);
  void take(Client& client, RequestId id, const message::Picture& picture);
  void take(Client& client, RequestId id, const message::SceneFile&);
  void ask(Client& client, RequestId id, Question question);
  [[nodiscard]] Scene scene_as_seen_by(const Client& client);

  // In hub_groups.cpp.
  void draw_for(Client& first, std::vector<ClientId> waiting);
  [[nodiscard]] bool draw_side_by_side(std::span<const ClientId> viewers);

  // In hub_wall.cpp.
  void take(Client& client, RequestId id, const message::Head& head);
  void take(Client& client, RequestId id, const message::Drive& drive);
  void take(Client&, RequestId, const message::Ready&) {}
  void take(Client&, RequestId, const message::Swapped&) {}
  [[nodiscard]] Stand& wall_for(const Client& client);
  void stop_driving();
  void pin_wall_camera();
  void draw_wall();
  [[nodiscard]] WallSight wall_sight() const;
  /// Null if there is no wall, or before its first frame.
  [[nodiscard]] const WallSight* shown_on_wall() const;

  Conductor& conductor_;
  Desk& desk_;
  Signals& signals_;
  const int ranks_;
  const std::string view_token_;
  SharedScene scene_;
  Status status_;
  Status described_;  // the last that was about the accepted scene
  QuestionQueue questions_;
  reply::State state_;
  std::string progress_;
  std::map<ClientId, Client> clients_;
  Seating seating_{conductor_.groups()};
  std::optional<Stand> wall_;
  bool people_changed_ = false;
  Clock::time_point people_told_;
  bool playing_ = false;
  Clock::time_point next_step_;
  bool has_new_values_ = false;
  bool is_renewing_ = false;   // the scene being built is the last, with new values
  bool was_deserted_ = false;  // until a moment ago, so what is shown may be long outdated
  std::string last_failure_;   // since a scene was last finished
  Clock::time_point last_heard_;
  std::uint64_t motion_ = 0;  // the steps that particles have taken
  Clock::time_point next_motion_;
  Clock::time_point next_rebalance_ = Clock::time_point::max();
  bool pausing_ = false;    // an edit is under way that stops particles where they are
  Clock::duration turn_{};  // what the client last served had had by then
};

}  // namespace weft::serve
