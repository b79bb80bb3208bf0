#include "weft/situ.h"

#include <vector>

#include "c/boundary.h"
#include "c/render/blocks.h"
#include "scene/scene_json.h"

using namespace weft;
using namespace weft::c;

struct weft_scene {
  Scene scene;
};

struct weft_situ {
  weft_situ(std::shared_ptr<Communicator> communicator, Options options)
      : ranks(std::move(communicator)), situ(*ranks, std::move(options)) {}

  std::shared_ptr<Communicator> ranks;
  Situ situ;
  ServerAddress address;
  std::vector<weft_screen_address> screens;
};

namespace {

/// Runs `check` on all ranks before `work`, so that one rank's mistake leaves none waiting.
template <class Check, class Work>
weft_status collectively(weft_situ* handle, weft_error* error, const Check& check,
                         const Work& work) {
  return guarded(error, [&] {
    required(handle, "situ").ranks->together(check);
    work(handle->situ);
  });
}

template <class Blocks>
weft_status hold(weft_situ* handle, const char* name, const Blocks* blocks, weft_error* error) {
  return guarded(error, [&] {
    Situ& situ = required(handle, "situ").situ;
    situ.release(&required(name, "name"));
    situ.hold(name, from_c(required(blocks, "the data")));
  });
}

void check_order(const weft_scene* scene, weft_arrays arrays) {
  required(scene, "scene");
  if (arrays != WEFT_CHANGED && arrays != WEFT_UNCHANGED)
    fail_usage("arrays must be WEFT_CHANGED or WEFT_UNCHANGED, not {}", arrays);
}

weft_picture picture_to_c(const SituPicture& made) {
  const Picture& picture = made.picture;
  return {picture.width, picture.height,
          reinterpret_cast<const std::uint8_t*>(picture.pixels.data()), to_c(made.completeness)};
}

Options options_from_c(const weft_situ_options& given) {
  Options options;
  if (given.device) options.device = given.device;
  if (given.compositor) options.compositor = given.compositor;
  if (given.decomposition) options.decomposition = given.decomposition;
  options.threads = given.threads;
  options.gpu_memory = given.gpu_memory;
  if (given.on_note)
    options.on_note = [given](std::string_view text) {
      given.on_note(given.context, std::string(text).c_str());
    };
  return options;
}

ServerOptions options_from_c(const weft_server_options& given) {
  ServerOptions options;
  if (given.address) options.address = given.address;
  if (given.port != 0) options.port = given.port == -1 ? 0 : given.port;
  if (given.certificate) options.certificate = given.certificate;
  if (given.key) options.key = given.key;
  for (std::size_t host = 0; host < given.host_count; ++host)
    options.hosts.emplace_back(&required((&required(given.hosts, "hosts"))[host], "a host"));
  if (given.display) options.display = load_display(given.display);
  return options;
}

std::function<void()> preparation(weft_prepare prepare, void* context) {
  if (!prepare) return {};
  return [prepare, context] {
    weft_error why{"the solver could not prepare its data"};
    const weft_status status = prepare(context, &why);
    if (status == WEFT_WRONG_USAGE) throw UsageError(why.text);
    if (status != WEFT_OK) throw Error(why.text);
  };
}

}  // namespace

weft_status weft_scene_load(const char* path, weft_scene** scene, weft_error* error) {
  return guarded(scene, error, [&] {
    weft_scene*& made = required(scene, "scene");
    made = new weft_scene{load_scene(&required(path, "path"))};
  });
}

weft_status weft_scene_parse(const char* json, weft_scene** scene, weft_error* error) {
  return guarded(scene, error, [&] {
    weft_scene*& made = required(scene, "scene");
    made = new weft_scene{scene_from_json(&required(json, "json"))};
  });
}

weft_status weft_scene_edit(weft_scene* scene, const char* patch, weft_error* error) {
  return guarded(error, [&] {
    Scene& edited = required(scene, "scene").scene;
    edited = patched(edited, &required(patch, "patch"));
  });
}

void weft_scene_free(weft_scene* scene) { delete scene; }

weft_status weft_situ_create(weft_ranks* ranks, const weft_situ_options* options, weft_situ** situ,
                             weft_error* error) {
  return guarded(situ, error, [&] {
    const auto& communicator = required(ranks, "ranks").communicator;
    communicator->together([&] { required(situ, "situ"); });
    *situ = new weft_situ(communicator, options ? options_from_c(*options) : Options());
  });
}

void weft_situ_free(weft_situ* situ) { delete situ; }

weft_status weft_hold_grid(weft_situ* situ, const char* name, const weft_grid* grid,
                           weft_error* error) {
  return hold(situ, name, grid, error);
}

weft_status weft_hold_cells(weft_situ* situ, const char* name, const weft_cells* cells,
                            weft_error* error) {
  return hold(situ, name, cells, error);
}

weft_status weft_hold_sites(weft_situ* situ, const char* name, const weft_sites* sites,
                            weft_error* error) {
  return hold(situ, name, sites, error);
}

void weft_release(weft_situ* situ, const char* name) {
  if (situ) name ? situ->situ.release(name) : situ->situ.release_all();
}

void weft_set_time(weft_situ* situ, double time) {
  if (situ) situ->situ.set_time(time);
}

weft_status weft_render(weft_situ* situ, const weft_scene* scene, weft_arrays arrays,
                        weft_picture* picture, weft_error* error) {
  if (picture) *picture = {};
  return collectively(
      situ, error, [&] { check_order(scene, arrays), required(picture, "picture"); },
      [&](Situ& own) {
        *picture = picture_to_c(own.render(scene->scene, static_cast<Arrays>(arrays)));
      });
}

weft_status weft_write(weft_situ* situ, const weft_scene* scene, weft_arrays arrays,
                       const char* path, weft_error* error) {
  return collectively(
      situ, error, [&] { check_order(scene, arrays), required(path, "path"); },
      [&](Situ& own) { own.write(scene->scene, path, static_cast<Arrays>(arrays)); });
}

weft_status weft_write_picture(const weft_picture* picture, const char* path, weft_error* error) {
  return guarded(error, [&] {
    const auto [width, height, pixels, completeness] = required(picture, "picture");
    if (!pixels || width < 1 || height < 1)
      fail_usage("the picture has no pixels\n  Only rank 0 gets them.");
    const auto count = static_cast<std::size_t>(Extent{width, height}.pixels());
    write_picture({width, height, {reinterpret_cast<const Rgba8*>(pixels), count}},
                  &required(path, "path"));
  });
}

weft_status weft_start_picture(weft_situ* situ, const weft_scene* scene, weft_arrays arrays,
                               weft_error* error) {
  return collectively(
      situ, error, [&] { check_order(scene, arrays); },
      [&](Situ& own) { own.start(scene->scene, static_cast<Arrays>(arrays)); });
}

weft_status weft_proceed(weft_situ* situ, weft_picture* picture, weft_error* error) {
  return guarded(error, [&] {
    required(picture, "picture") = {};
    if (const auto made = required(situ, "situ").situ.proceed()) *picture = picture_to_c(*made);
  });
}

weft_status weft_finish_pictures(weft_situ* situ, void (*take)(void*, const weft_picture*),
                                 void* context, weft_error* error) {
  return guarded(error, [&] {
    required(situ, "situ").situ.finish([&](const SituPicture& made) {
      const weft_picture picture = picture_to_c(made);
      if (take) take(context, &picture);
    });
  });
}

void weft_keep_view(weft_situ* situ) {
  if (situ) situ->situ.keep_view();
}

weft_status weft_loads(weft_situ* situ, weft_load loads[], weft_error* error) {
  return collectively(
      situ, error, [&] { required(loads, "loads"); },
      [&](Situ& own) {
        for (const RankLoad& load : own.loads())
          *loads++ = {load.render_ms, load.composite_ms, load.triangles};
      });
}

weft_status weft_serve(weft_situ* situ, const weft_scene* scene, const weft_server_options* options,
                       weft_address* address, weft_error* error) {
  if (address) *address = {};
  const weft_server_options given = options ? *options : weft_server_options{};
  ServerOptions converted;
  return collectively(
      situ, error,
      [&] {
        required(scene, "scene"), required(address, "address");
        converted = options_from_c(given);
      },
      [&](Situ& own) {
        const ServerAddress& at = situ->address =
            given.share != 0 ? own.serve(scene->scene, converted, given.share)
                             : own.serve(scene->scene, converted);
        if (!situ->ranks->is_root()) return;
        situ->screens.clear();
        for (const auto& [name, url] : at.screens)
          situ->screens.push_back({name.c_str(), url.c_str()});
        *address = {at.url.c_str(), at.view_only_url.c_str(), at.machine.c_str(),
                    at.port,        situ->screens.data(),     situ->screens.size()};
      });
}

weft_status weft_step(weft_situ* situ, double time, weft_prepare prepare, void* context,
                      weft_error* error) {
  return guarded(error,
                 [&] { required(situ, "situ").situ.step(time, preparation(prepare, context)); });
}

weft_status weft_linger(weft_situ* situ, double seconds, weft_prepare prepare, void* context,
                        weft_error* error) {
  return guarded(
      error, [&] { required(situ, "situ").situ.linger(seconds, preparation(prepare, context)); });
}

int weft_viewers(const weft_situ* situ) { return situ ? situ->situ.viewers() : 0; }

void weft_stop_serving(weft_situ* situ) {
  if (situ) situ->situ.stop_serving();
}
