#include "live/sitting.h"

#include <fmt/format.h>

#include <algorithm>

namespace weft::test {
namespace {

Options options_with(double patience, Device device,
                     std::function<void(std::string_view, double)> on_progress) {
  Options options = options_for(device);
  options.patience = patience;
  options.balance = false;  // Pictures are compared bit for bit.
  options.on_progress = std::move(on_progress);
  return options;
}

/// A DataArray with the numbers that `text` gives for each index of a box.
std::string array_over(const Index3& size, const std::string& attributes,
                       const std::function<std::string(const Vec3&)>& text) {
  std::string array = fmt::format("<DataArray {} format='ascii'>", attributes);
  for (std::int64_t i = 0; i < size.x * size.y * size.z; ++i)
    array +=
        text(vector_cast<double>(Index3{i % size.x, i / size.x % size.y, i / size.x / size.y}));
  return array + "</DataArray>";
}

std::string scalars_over(const Index3& size, const char* name, const Function& value,
                         const Vec3& shift) {
  return array_over(size, fmt::format("type='Float32' Name='{}'", name),
                    [&](const Vec3& at) { return fmt::format("{:.2f} ", value(at + shift)); });
}

DataSpec write_series(const Scratch& scratch, const std::string& name,
                      const std::function<std::string(int)>& write_step) {
  std::string list = "<VTKFile type='Collection'><Collection>";
  for (int time = 0; time < 3; ++time)
    list += fmt::format("<DataSet timestep='{}' file='{}'/>", time, write_step(time));
  return {scratch.write(name + ".pvd", list + "</Collection></VTKFile>")};
}

std::string cell_piece(int z, int time) {
  const Vec3 shift{2.0 * time, 0, 1.0 * z};
  return fmt::format(
      "<VTKFile type='StructuredGrid'><StructuredGrid WholeExtent='0 6 0 6 0 1'>"
      "<Piece Extent='0 6 0 6 0 1'><CellData>{}{}</CellData><Points>{}</Points></Piece>"
      "</StructuredGrid></VTKFile>",
      scalars_over({6, 6, 1}, "p", hills(1), shift),
      array_over({6, 6, 1}, "type='Float32' Name='U' NumberOfComponents='3'",
                 [&](const Vec3& at) { return fmt::format("{} {} {} ", -at.y, at.x, z + time); }),
      array_over({7, 7, 2}, "type='Float32' NumberOfComponents='3'", [&](const Vec3& at) {
        return fmt::format("{} {} {} ", 3 * at.x, 3 * at.y, at.z + z);
      }));
}

}  // namespace

Sitting::Sitting(Communicator& communicator, double patience, Device device)
    : ranks(communicator),
      live(ranks, options_with(patience, device, std::bind_front(&Sitting::hear, this)), [this] {
        const std::lock_guard lock(mutex_);
        has_news_ = true;
        changed_.notify_all();
      }) {}

void Sitting::hear(std::string_view task, double fraction) {
  std::unique_lock lock(mutex_);
  tasks_.emplace_back(task, fraction);
  if (!hold_at_ || !task.starts_with(*hold_at_)) return;
  is_held_ = true;
  changed_.notify_all();
  changed_.wait(lock, [&] { return !is_held_; });
}

void Sitting::show(const Scene& scene, std::optional<double> next_time) {
  scene_ = scene;
  live.show(scene, ++revision_, next_time);
}

const Status& Sitting::update() {
  const Status& status = live.update();
  notes.insert(notes.end(), status.notes.begin(), status.notes.end());
  return status;
}

const Status& Sitting::settle() {
  while (true) {
    if (const Status& status = update(); status.finished || status.failure) return status;
    std::unique_lock lock(mutex_);
    if (ranks.is_root()) changed_.wait(lock, [&] { return std::exchange(has_news_, false); });
  }
}

const Status& Sitting::settle(const Scene& scene) {
  show(scene);
  return settle();
}

const Status& Sitting::show_until(const Scene& scene, const std::string& task) {
  std::unique_lock lock(mutex_);
  hold_at_ = task;
  lock.unlock();
  show(scene);
  lock.lock();
  if (ranks.is_root()) changed_.wait(lock, [&] { return is_held_; });
  lock.unlock();
  return update();
}

void Sitting::release() {
  const std::lock_guard lock(mutex_);
  hold_at_.reset();
  is_held_ = false;
  changed_.notify_all();
}

std::vector<std::string> Sitting::tasks(double fraction) {
  const std::lock_guard lock(mutex_);
  std::vector<std::string> names;
  for (const auto& [task, done] : std::exchange(tasks_, {}))
    if (done >= fraction && std::ranges::count(names, task) == 0) names.push_back(task);
  return names;
}

Image Sitting::picture() {
  const Extent size{scene_.size[0], scene_.size[1]};
  const Picture picture = live.draw({live.framed(scene_.camera, size), size}).picture;
  return {picture.width, picture.height, {picture.pixels.begin(), picture.pixels.end()}};
}

void on_few_ranks(double patience, const std::function<void(Sitting&)>& work) {
  for (const int count : {1, 3})
    run_on_threads(count, [&](Communicator& ranks) {
      SCOPED_TRACE(fmt::format("{} ranks", count));
      Sitting sitting(ranks, patience);
      work(sitting);
    });
}

testing::AssertionResult shows(Sitting& sitting, const Scene& scene, Device device) {
  const Image live = sitting.picture();
  Renderer renderer(sitting.ranks, options_for(device));
  const Picture still = renderer.render(scene);
  if (std::ranges::equal(live.pixels, still.pixels)) return testing::AssertionSuccess();
  const Image other{still.width, still.height, {still.pixels.begin(), still.pixels.end()}};
  return testing::AssertionFailure() << "PSNR " << psnr(live, other);
}

DataSpec write_cell_series(const Scratch& scratch) {
  return write_series(scratch, "cells", [&](int time) {
    std::string blocks = "<VTKFile type='vtkMultiBlockDataSet'><vtkMultiBlockDataSet>";
    for (int z = 0; z < 24; ++z) {
      const std::string name = fmt::format("piece{}_{}.vts", time, z);
      scratch.write(name, cell_piece(z, time));
      blocks += fmt::format("<DataSet index='{}' file='{}'/>", z, name);
    }
    std::string name = fmt::format("cells{}.vtm", time);
    scratch.write(name, blocks + "</vtkMultiBlockDataSet></VTKFile>");
    return name;
  });
}

DataSpec write_grid_series(const Scratch& scratch) {
  return write_series(scratch, "grid", [&](int time) {
    const Index3 points{20, 20, 40};
    const Vec3 shift{2.0 * time, 0, 0};
    std::string name = fmt::format("grid{}.vti", time);
    scratch.write(name,
                  fmt::format("<VTKFile type='ImageData'><ImageData WholeExtent='0 19 0 19 0 39' "
                              "Origin='0 0 0' Spacing='1 1 0.6'><Piece Extent='0 19 0 19 0 39'>"
                              "<PointData>{}{}</PointData></Piece></ImageData></VTKFile>",
                              scalars_over(points, "a", hills(2), shift),
                              scalars_over(points, "b", hills(3), shift)));
    return name;
  });
}

}  // namespace weft::test
