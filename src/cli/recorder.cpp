#include "cli/recorder.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "weft/text.h"

namespace weft::cli {
namespace {

std::unique_ptr<Movie> movie_for(const Request& request, const std::string& path, Extent size) {
  if (request.scene.transparent)
    fail_usage("cannot write {}: MP4 has no transparency\n  Use .png, or an opaque background.",
               request.output);
  MovieFormat format{.width = size.width, .height = size.height};
  if (request.frames_per_second) format.frames_per_second = *request.frames_per_second;
  return create_movie(path, format);
}

void place_in_strip(const ShotList::Piece& piece, const Picture& picture,
                    std::vector<Rgba8>& strip) {
  const std::size_t width = picture.width;
  strip.resize(piece.strip.pixels());
  for (std::size_t y = 0; std::cmp_less(y, picture.height); ++y)
    std::ranges::copy(picture.pixels.subspan(y * width, width),
                      &strip[y * piece.strip.width + piece.pixels.left]);
}

}  // namespace

Recorder::Recorder(const Request& request, const ShotList& shots,
                   const std::vector<ResultNames>& names, Console& console)
    : request_(request), shots_(shots), console_(console) {
  for (std::size_t output = 0; output < names.size(); ++output) {
    const Extent size = shots.outputs()[output].size;
    Target& target = targets_.emplace_back(Target{names[output]});
    if (is_movie_path(request.output))
      target.movie = movie_for(request, target.names.of(0), size);
    else
      for (const std::string& path : target.names.known())
        PictureFile::check(path, size, request.scene.transparent);
  }
}

void Recorder::add(std::size_t number, const Picture& picture, bool last) {
  const std::lock_guard lock(mutex_);
  if (finished_) return;
  const ShotList::Piece& piece = shots_.pieces()[number];
  const bool has_two_eyes = shots_.outputs()[piece.output].eyes.size() == 2;
  if (last && !has_two_eyes && picture.width == piece.strip.width) {
    wait();
    return write(piece, picture, kept_);
  }
  place_in_strip(piece, picture, strips_[piece.slot]);
  if (!piece.ends_strip) return;

  wait();
  Picture rows{piece.strip.width, piece.strip.height, strips_[0]};
  if (has_two_eyes) {
    const Picture second{rows.width, rows.height, strips_[1]};
    rows = packed(request_.stereo, rows, piece.slot == 1 ? second : Picture{}, rows_);
  } else {
    rows_.swap(strips_[0]);
  }
  queue([this, &piece, rows, frame = kept_] { write(piece, rows, frame); });
}

void Recorder::keep() {
  const std::lock_guard lock(mutex_);
  if (!finished_) queue([this, frame = kept_++] { commit(frame); });
}

void Recorder::finish() {
  const std::lock_guard lock(mutex_);
  if (kept_ == 0 || std::exchange(finished_, true)) return;
  wait();
  std::string names;
  for (Target& target : targets_) {
    if (!target.movie) continue;
    target.movie->finish();
    names += printable(target.names.of(0)) + "\n";
  }
  console_.print(names);
}

void Recorder::queue(std::function<void()> work) {
  writing_ = std::async(std::launch::async, [before = writing_, work = std::move(work)]() mutable {
    if (before.valid()) std::exchange(before, {}).get();
    work();
  });
}

void Recorder::wait() const {
  if (writing_.valid()) writing_.get();
}

void Recorder::write(const ShotList::Piece& piece, const Picture& rows, std::size_t frame) {
  Target& target = targets_[piece.output];
  if (target.movie) {
    if (piece.begins_output) target.frame.clear();
    target.frame.insert(target.frame.end(), rows.pixels.begin(), rows.pixels.end());
    return;
  }
  if (piece.begins_output) {
    const std::string path = target.names.of(frame);
    check_not_read(path);
    target.file = std::make_unique<PictureFile>(path, shots_.outputs()[piece.output].size,
                                                request_.scene.transparent);
  }
  target.file->add(rows);
}

void Recorder::commit(std::size_t frame) {
  std::string names;
  for (std::size_t output = 0; output < targets_.size(); ++output) {
    Target& target = targets_[output];
    if (target.movie) {
      const auto [width, height] = shots_.outputs()[output].size;
      target.movie->add({width, height, target.frame});
    } else {
      std::exchange(target.file, nullptr)->commit();
      names += printable(target.names.of(frame)) + "\n";
    }
  }
  console_.print(names);
}

}  // namespace weft::cli
