#ifndef WEFT_WEFT_RENDER_H
#define WEFT_WEFT_RENDER_H

// The renderer for C99: pictures of files and of a solver's own arrays, and live viewers. Link with
// -lweft-render -lweft, or with weft::weft in CMake.
//
// The contracts are those of weft/situ.h and weft/blocks.h, and the conventions those of
// weft/weft.h. Structs and names are copied; only the arrays' numbers are borrowed.

#include "weft/weft.h"

#ifdef __cplusplus
extern "C" {
#endif

// ---- Scenes. Nothing here is collective.

typedef struct weft_scene weft_scene;

/// Reads a scene file. Paths in it are taken relative to the file.
weft_status weft_scene_load(const char* path, weft_scene** scene, weft_error* error);
/// Reads a scene file's text, such as {"data": "held:flow"}.
weft_status weft_scene_parse(const char* json, weft_scene** scene, weft_error* error);
/// Changes it by a JSON merge patch, such as {"size": [640, 480]}. If that fails, it stays as is.
weft_status weft_scene_edit(weft_scene* scene, const char* patch, weft_error* error);
void weft_scene_free(weft_scene* scene);

// ---- Blocks

/// It has no default.
typedef int weft_type;
enum {
  WEFT_U8 = 1,
  WEFT_I8,
  WEFT_U16,
  WEFT_I16,
  WEFT_U32,
  WEFT_I32,
  WEFT_U64,
  WEFT_I64,
  WEFT_F32,
  WEFT_F64
};

/// Strides are in bytes and may be negative; 0 means "without gaps". Without `data` or `separate`
/// it is absent.
typedef struct weft_array {
  const void* data;  ///< The first component of the first element.
  weft_type type;
  int components;               ///< 0 is 1.
  ptrdiff_t strides[3];         ///< To the next element along x, y and z, or in a list.
  ptrdiff_t component_stride;   ///< If it is set, elements without gaps are one number apart.
  const void* const* separate;  ///< In place of `data`: an array for each component.
  weft_memory memory;
} weft_array;

typedef struct weft_field {
  const char* name;
  weft_array values;
  bool on_cells;  ///< If not, on points or sites.
} weft_field;

typedef int weft_completeness;
enum { WEFT_FULL, WEFT_INCOMPLETE, WEFT_PARTIAL, WEFT_APPROXIMATE };

/// What blocks of all kinds have.
typedef struct weft_values {
  const weft_field* fields;
  size_t field_count;
  weft_array ghost_cells, ghost_points;  ///< Optional; not 0 for a ghost.
  weft_completeness completeness;
} weft_values;

typedef struct weft_grid_block {
  int64_t first[3];     ///< The whole grid's index of the arrays' first point.
  int64_t points[3];    ///< Of the arrays, with ghosts. There is one cell fewer along each axis.
  int ghost_layers[6];  ///< At low x, high x, low y and so on.
  weft_values values;
} weft_grid_block;

typedef struct weft_grid {
  int64_t points[3];  ///< Of the whole grid.
  double origin[3];
  double spacing[3];  ///< If all are 0, they are 1.
  const weft_grid_block* blocks;
  size_t block_count;
} weft_grid;

/// VTK's numbers, and its order of corners. Its other types can be given by number.
typedef int weft_shape;
enum {
  WEFT_VERTEX = 1,
  WEFT_LINE = 3,
  WEFT_POLYLINE = 4,
  WEFT_TRIANGLE = 5,
  WEFT_POLYGON = 7,
  WEFT_QUAD = 9,
  WEFT_TETRAHEDRON = 10,
  WEFT_VOXEL = 11,
  WEFT_HEXAHEDRON = 12,
  WEFT_WEDGE = 13,
  WEFT_PYRAMID = 14,
  WEFT_POLYHEDRON = 42
};

/// Rectilinear (`points`, `axes`), curvilinear (`points`, `coordinates`) or listed (`point_count`,
/// `coordinates`, and `corners` unless each point is a cell).
typedef struct weft_cell_block {
  weft_array coordinates;

  int64_t points[3];
  weft_array axes[3];
  int ghost_layers[6];

  int64_t point_count, cell_count;
  weft_array corners;    ///< With `starts` one list, else a cell's corners are its components.
  weft_array starts;     ///< Optional: of each cell in `corners`, and the end of the last.
  int64_t corner_count;  ///< Of `corners` with `starts`; 0 if not known.
  int index_base;        ///< 1 for Fortran.
  weft_shape shape;      ///< 0 is a hexahedron.
  weft_array shapes;     ///< Optional, in place of `shape`.

  weft_values values;
} weft_cell_block;

typedef struct weft_cells {
  const weft_cell_block* blocks;
  size_t block_count;
  uint64_t mesh_version;  ///< It changes whenever the mesh does. With 0, a checksum tells.
} weft_cells;

typedef struct weft_site_block {
  int64_t count;
  weft_array sites;  ///< Three whole numbers each, from 0.
  weft_values values;
} weft_site_block;

typedef struct weft_sites {
  double origin[3];
  double spacing;  ///< 0 is 1.
  const weft_site_block* blocks;
  size_t block_count;
  uint64_t mesh_version;
} weft_sites;

// ---- The renderer. Calls are collective unless they say otherwise. If one rank's arguments are
// invalid, all get the same error; only a NULL weft_situ cannot be told to the others.

typedef struct weft_situ weft_situ;

/// See weft::Options. NULL is "auto".
typedef struct weft_situ_options {
  const char* device;
  int threads;
  const char* compositor;
  const char* decomposition;
  uint64_t gpu_memory;
  /// Hears on rank 0 what the command would have printed.
  void (*on_note)(void* context, const char* text);
  void* context;
} weft_situ_options;

/// `options` may be NULL.
weft_status weft_situ_create(weft_ranks* ranks, const weft_situ_options* options, weft_situ** situ,
                             weft_error* error);
/// Collective while it serves. Free it before MPI_Finalize().
void weft_situ_free(weft_situ* situ);

/// Not collective. Each lends this rank's blocks as "held:NAME", in place of what had that name,
/// which is released even if the call fails.
weft_status weft_hold_grid(weft_situ* situ, const char* name, const weft_grid* grid,
                           weft_error* error);
weft_status weft_hold_cells(weft_situ* situ, const char* name, const weft_cells* cells,
                            weft_error* error);
weft_status weft_hold_sites(weft_situ* situ, const char* name, const weft_sites* sites,
                            weft_error* error);
/// Not collective. From here on no thread touches those arrays. NULL names all.
void weft_release(weft_situ* situ, const char* name);
/// Not collective. For annotations and viewers.
void weft_set_time(weft_situ* situ, double time);

/// Whether the arrays may have changed since they were last read.
typedef int weft_arrays;
enum { WEFT_CHANGED, WEFT_UNCHANGED };

/// Only rank 0 gets pixels, which are valid until the next picture.
typedef struct weft_picture {
  int width, height;
  const uint8_t* pixels;  ///< RGBA with straight alpha, in rows from the top.
  weft_completeness completeness;
} weft_picture;

weft_status weft_render(weft_situ* situ, const weft_scene* scene, weft_arrays arrays,
                        weft_picture* picture, weft_error* error);
/// Writes PNG or JPEG, by the extension.
weft_status weft_write(weft_situ* situ, const weft_scene* scene, weft_arrays arrays,
                       const char* path, weft_error* error);
/// Not collective. The same for a picture that has pixels.
weft_status weft_write_picture(const weft_picture* picture, const char* path, weft_error* error);

/// Draws this rank's part of a picture, and leaves the merging to weft_proceed().
weft_status weft_start_picture(weft_situ* situ, const weft_scene* scene, weft_arrays arrays,
                               weft_error* error);
/// Once a step; it waits for no rank. `picture` has pixels if the oldest started one is done.
weft_status weft_proceed(weft_situ* situ, weft_picture* picture, weft_error* error);
/// Waits for all started pictures. `take` is called on rank 0 for each that it has not had.
weft_status weft_finish_pictures(weft_situ* situ,
                                 void (*take)(void* context, const weft_picture* picture),
                                 void* context, weft_error* error);

/// Later pictures keep the camera and the ranges of the next.
void weft_keep_view(weft_situ* situ);

/// See weft::RankLoad.
typedef struct weft_load {
  double render_ms, composite_ms;
  int64_t triangles;
} weft_load;

/// Fills `loads` with what each rank did for the last picture.
weft_status weft_loads(weft_situ* situ, weft_load loads[], weft_error* error);

// ---- Viewers

/// See weft::ServerOptions.
typedef struct weft_server_options {
  const char* address;  ///< NULL is 127.0.0.1.
  int port;             ///< 0 is the first free one from 8740, and -1 any free one.
  const char *certificate, *key;
  const char* const* hosts;
  size_t host_count;
  double share;         ///< Of the time, that viewers may take; 0 is a half.
  const char* display;  ///< Optional: the file of a wall or CAVE to feed.
} weft_server_options;

typedef struct weft_screen_address {
  const char *name, *url;
} weft_screen_address;

/// Only rank 0's has texts, which are valid until serving stops.
typedef struct weft_address {
  const char *url, *view_only_url, *machine;
  int port;
  const weft_screen_address* screens;  ///< Of the display.
  size_t screen_count;
} weft_address;

/// Starts listening for viewers of a scene whose data is held. `options` may be NULL.
weft_status weft_serve(weft_situ* situ, const weft_scene* scene, const weft_server_options* options,
                       weft_address* address, weft_error* error);

/// Called on all ranks or on none, before arrays are read for viewers. It may call weft_hold_*().
typedef weft_status (*weft_prepare)(void* context, weft_error* error);

/// Once an iteration. While nobody watches, it returns within microseconds and waits for no rank.
/// `prepare` may be NULL.
weft_status weft_step(weft_situ* situ, double time, weft_prepare prepare, void* context,
                      weft_error* error);
/// Attends to viewers for so many seconds.
weft_status weft_linger(weft_situ* situ, double seconds, weft_prepare prepare, void* context,
                        weft_error* error);
/// Not collective. On rank 0, how many viewers were there at the last step.
int weft_viewers(const weft_situ* situ);
void weft_stop_serving(weft_situ* situ);

#ifdef __cplusplus
}
#endif

#endif
