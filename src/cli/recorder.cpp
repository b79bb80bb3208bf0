#include "cli/recorder.h"

#include <utility>

#include "core/error.h"
#include "weft/text.h"

namespace weft::cli {

Recorder::Recorder(const Request& request, ResultNames names, Console& console)
    : names_(std::move(names)), console_(console) {
  const Scene& scene = request.scene;
  if (!is_movie_path(request.output)) {
    for (const std::string& path : names_.known()) check_picture_path(path, scene.transparent);
    return;
  }
  if (scene.transparent)
    fail_usage("cannot write {}: MP4 has no transparency\n  Use .png, or an opaque background.",
               request.output);
  MovieFormat format{.width = scene.size[0], .height = scene.size[1]};
  if (request.frames_per_second) format.frames_per_second = *request.frames_per_second;
  movie_ = create_movie(request.output, format);
}

void Recorder::add(const Picture& picture, bool last) {
  const std::lock_guard lock(mutex_);
  if (finished_) return;
  finished_ = true;  // A movie that has lost a picture must not appear.
  if (writing_.valid()) writing_.get();
  if (last) {
    write(picture, added_);
  } else {
    pixels_.assign(picture.pixels.begin(), picture.pixels.end());
    writing_ = std::async(std::launch::async, &Recorder::write, this,
                          Picture{picture.width, picture.height, pixels_}, added_);
  }
  ++added_;
  finished_ = false;
}

void Recorder::finish() {
  const std::lock_guard lock(mutex_);
  if (added_ == 0 || std::exchange(finished_, true)) return;
  if (writing_.valid()) writing_.get();
  if (!movie_) return;
  movie_->finish();
  console_.print(printable(names_.of(0)) + "\n");
}

void Recorder::write(const Picture& picture, std::size_t number) {
  if (movie_) return movie_->add(picture);
  const std::string path = names_.of(number);
  check_not_read(path);
  write_picture(picture, path);
  console_.print(printable(path) + "\n");
}

}  // namespace weft::cli
