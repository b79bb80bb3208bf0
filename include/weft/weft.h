#ifndef WEFT_WEFT_H
#define WEFT_WEFT_H

// The compositor for C99. Link with -lweft, or with weft::composite in CMake.
//
// The contracts are those of weft/compositor.h, weft/frame.h and weft/image.h. Every struct but
// weft_options holds its defaults when it is zeroed. Handles can be freed in any order, and freeing
// NULL does nothing. No function prints or exits, and there is no global state.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---- Errors

typedef enum weft_status {
  WEFT_OK,
  WEFT_FAILED,      ///< weft::Error: the work could not be done.
  WEFT_WRONG_USAGE  ///< weft::UsageError, such as an unknown option.
} weft_status;

/// A function that fails writes why, cut to fit, unless it is given NULL. It sets the handles that
/// it would have made to NULL.
typedef struct weft_error {
  char text[1024];
} weft_error;

// ---- Ranks

/// One rank's end of a group of MPI processes or threads.
typedef struct weft_ranks weft_ranks;

#ifdef MPI_VERSION
/// Declared if <mpi.h> is included first. Collective. The communicator is duplicated. Free these
/// ranks and their compositors before MPI_Finalize().
weft_status weft_mpi_ranks(MPI_Comm communicator, weft_ranks** ranks, weft_error* error);
#endif

/// The ranks that mpirun or srun started, or this process alone. If this call initialises MPI,
/// freeing the ranks finalises it. `any_thread` asks for MPI_THREAD_MULTIPLE.
weft_status weft_join_launched_ranks(bool any_thread, weft_ranks** ranks, weft_error* error);

/// Fills `ranks` with one handle for each of `count` threads of this process, in rank order.
weft_status weft_thread_ranks(int count, weft_ranks* ranks[], weft_error* error);

/// Runs `work` on `count` threads, each with ranks that it borrows. If any fail, the lowest one's
/// failure is returned.
weft_status weft_run_on_threads(int count,
                                weft_status (*work)(weft_ranks* ranks, void* context,
                                                    weft_error* error),
                                void* context, weft_error* error);

int weft_rank(const weft_ranks* ranks);          ///< -1 for NULL.
int weft_rank_count(const weft_ranks* ranks);    ///< 0 for NULL.
int weft_rank_on_node(const weft_ranks* ranks);  ///< -1 for NULL.
void weft_ranks_free(weft_ranks* ranks);

// ---- Images

/// Pixels from the top left, up to but without `right` and `bottom`.
typedef struct weft_rect {
  int left, top, right, bottom;
} weft_rect;

typedef int weft_format;
enum { WEFT_RGBA8, WEFT_RGBA16, WEFT_RGBA32F, WEFT_FLOAT32 };

/// The GPU is the calling thread's current CUDA device.
typedef int weft_memory;
enum { WEFT_HOST, WEFT_GPU };

/// Strides are in bytes and may be negative; 0 means "without gaps".
typedef struct weft_input_array {
  const void* data;  ///< The first pixel of the first row.
  ptrdiff_t row_stride;
  ptrdiff_t pixel_stride;
} weft_input_array;

/// One rank's share of a frame. Without `color.data` the rank has drawn nothing.
typedef struct weft_image {
  weft_input_array color;
  weft_input_array depth;  ///< Floats, for WEFT_NEAREST only.
  const weft_rect* drawn;  ///< The pixels outside are never read. If NULL, it is searched for.
  const weft_rect* area;   ///< The part of the frame that the arrays cover; NULL is all of it.
  bool bottom_up;          ///< The first row is the bottom one, as in OpenGL.
  weft_memory memory;
} weft_image;

/// A piece of a translucent surface, or a stretch of a ray through a volume.
typedef struct weft_fragment {
  float depth;
  uint16_t color[4];  ///< Premultiplied RGBA.
  int32_t first;      ///< The number of its first sample along the ray; -1 for a surface.
  int32_t next;       ///< The number of the sample that continues it, or -1.
} weft_fragment;

/// Pixel `i` of `area`, row by row, has the fragments from `starts[i]` up to `starts[i + 1]`.
/// Without starts the rank has drawn nothing.
typedef struct weft_deep_image {
  const uint32_t* starts;
  size_t start_count;
  const weft_fragment* fragments;
  size_t fragment_count;
  const weft_rect* area;
  bool bottom_up;
  weft_memory memory;
} weft_deep_image;

/// There are no gaps between a row's pixels.
typedef struct weft_output_array {
  void* data;
  ptrdiff_t row_stride;
} weft_output_array;

/// Pixels to write to, or that have been written.
typedef struct weft_output_image {
  weft_output_array color;
  weft_output_array depth;
  weft_rect area;  ///< The part of the frame that the arrays cover.
  bool bottom_up;
} weft_output_image;

/// Finds a rectangle that holds all pixels which a box can cover, for weft_image::drawn.
/// `box` is the lowest and highest x, then y, then z. `clip_from_world` is projection times
/// model-view, column by column, in OpenGL's conventions.
weft_status weft_project_box(const double box[6], const double clip_from_world[16], int width,
                             int height, weft_rect* covered, weft_error* error);

// ---- Frames

typedef int weft_operator;
enum { WEFT_NEAREST, WEFT_OVER, WEFT_MAXIMUM, WEFT_DEEP, WEFT_CUSTOM };

/// A caller's own way to merge its own pixels. It must be associative, and need not commute.
typedef struct weft_custom_operator {
  const void* empty;  ///< A pixel that leaves any other as it is.
  size_t pixel_bytes;
  /// Merges `count` pixels. `result` may be `front` or `back`. Several threads may call it at once.
  void (*merge)(void* context, const void* front, const void* back, void* result, size_t count);
  void* context;
} weft_custom_operator;

typedef int weft_destination;
enum { WEFT_ROOT, WEFT_DISTRIBUTED, WEFT_TILES };

typedef struct weft_tile {
  weft_rect area;
  int owner;
} weft_tile;

/// The same on all ranks, but for `into` and the addresses.
typedef struct weft_frame {
  int width, height;
  weft_operator merge;
  weft_format format;
  const int* order;  ///< All ranks from front to back; if NULL, by rank.
  weft_custom_operator custom;
  bool keep_depth;  ///< The result has depths too. For WEFT_NEAREST only.

  weft_destination destination;
  int root;
  const weft_tile* tiles;
  size_t tile_count;
  /// Where this rank wants its pieces. If NULL they lie in the compositor's memory, which is
  /// faster.
  const weft_output_image* into;
} weft_frame;

// ---- Results

typedef struct weft_phase {
  double ms;
  int64_t bytes;
} weft_phase;

/// What one frame cost this rank; see weft::CompositeStatistics.
typedef struct weft_statistics {
  weft_phase bounds, agree, pack, code, read_back, exchange, blend, gather;
  double total_ms;
  int64_t messages, received_bytes, shared_bytes, saved_by_coding, saved_by_skipping_unchanged;
  int passes;
} weft_statistics;

/// A finished frame. Its pixels stay valid until it is freed, which any thread may do.
typedef struct weft_result {
  /// What this rank owns: the whole frame on the root, its tiles, or its bands. Strides are set.
  const weft_output_image* pieces;
  size_t piece_count;
  weft_rect drawn;  ///< The pixels outside are empty.
  weft_statistics statistics;
} weft_result;

void weft_result_free(weft_result* result);

// ---- The compositor

typedef int weft_choice;
enum { WEFT_AUTOMATIC, WEFT_ON, WEFT_OFF };

typedef int weft_progress_mode;
enum { WEFT_PROGRESS_CALLS, WEFT_PROGRESS_STEPS, WEFT_PROGRESS_THREAD };

/// See weft::CompositorOptions. Start from weft_default_options().
typedef struct weft_options {
  const char* schedule;
  int ranks_per_node;
  size_t shared_bytes;
  weft_choice coding;
  bool skip_unchanged;
  bool interlace;
  weft_choice gpu_aware;
  weft_progress_mode progress;
  int frames_at_once;
  int64_t fragment_budget;
  double time_limit;
  int threads;
} weft_options;

weft_options weft_default_options(void);

/// "auto" for index 0, and NULL past the last schedule.
const char* weft_schedule_name(size_t index);

/// One thread calls a compositor at a time, and every rank starts the same frames in the same
/// order. If one rank's arguments are invalid, all get the same error and the next frame can go
/// ahead. Only a NULL compositor cannot be told to the others.
typedef struct weft_compositor weft_compositor;

/// Collective. `options` may be NULL.
weft_status weft_compositor_create(weft_ranks* ranks, const weft_options* options,
                                   weft_compositor** compositor, weft_error* error);
void weft_compositor_free(weft_compositor* compositor);

/// weft_start(), then weft_finish().
weft_status weft_composite(weft_compositor* compositor, const weft_frame* frame,
                           const weft_image* mine, weft_result** result, weft_error* error);
weft_status weft_composite_deep(weft_compositor* compositor, const weft_frame* frame,
                                const weft_deep_image* mine, weft_result** result,
                                weft_error* error);

/// A started frame. Frames can be finished in any order.
typedef struct weft_pending weft_pending;

/// Starts a frame without waiting for other ranks. The pixels, and those of `into`, are borrowed
/// until it is finished; all else is copied. Invalid arguments are reported by weft_finish().
weft_status weft_start(weft_compositor* compositor, const weft_frame* frame, const weft_image* mine,
                       weft_pending** pending, weft_error* error);
weft_status weft_start_deep(weft_compositor* compositor, const weft_frame* frame,
                            const weft_deep_image* mine, weft_pending** pending, weft_error* error);
/// Takes the place of weft_start() on a rank that could not draw: the frame fails on all ranks.
weft_status weft_refuse(weft_compositor* compositor, const char* reason, weft_pending** pending,
                        weft_error* error);

/// Moves the started frames along without waiting.
weft_status weft_progress(weft_compositor* compositor, weft_error* error);
/// Whether weft_finish() would not wait. It moves nothing along.
bool weft_ready(const weft_pending* pending);
/// Waits for the frame, and frees `pending` whatever the outcome. `result` may be NULL.
weft_status weft_finish(weft_pending* pending, weft_result** result, weft_error* error);

/// A frame's worth of memory that the other ranks of the node read where it lies. Its rows have no
/// gaps, and it starts uninitialised.
typedef struct weft_shared_image {
  void* color;
  float* depth;
} weft_shared_image;

/// Not collective. `color_bytes` is the size of a pixel.
weft_status weft_allocate(weft_compositor* compositor, int width, int height, int color_bytes,
                          bool with_depth, weft_memory memory, weft_shared_image** image,
                          weft_error* error);
void weft_shared_image_free(weft_shared_image* image);

#ifdef __cplusplus
}
#endif

#endif
