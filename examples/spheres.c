// Each rank draws some spheres of a ring, and the nearest surface wins each pixel.
//
//   mpicc spheres.c -lweft -lm -o spheres && mpirun -n 4 ./spheres spheres.ppm

#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <weft/weft.h>

enum { WIDTH = 640, HEIGHT = 400, SPHERES = 12, RADIUS = 76 };

static uint8_t color[HEIGHT][WIDTH][4];
static float depth[HEIGHT][WIDTH];

static void draw_sphere(int number) {
  const float angle = 6.2831853f * (float)number / SPHERES;
  for (int y = 0; y < HEIGHT; ++y)
    for (int x = 0; x < WIDTH; ++x) {
      const float dx = ((float)x - WIDTH / 2.f - 210 * cosf(angle)) / RADIUS;
      const float dy = ((float)y - HEIGHT / 2.f - 105 * sinf(angle)) / RADIUS;
      if (dx * dx + dy * dy >= 1) continue;
      const float facing = sqrtf(1 - dx * dx - dy * dy);
      const float z = 0.5f - (182 * sinf(angle) + RADIUS * facing) / 1000;
      if (z >= depth[y][x]) continue;
      depth[y][x] = z;
      for (int c = 0; c < 3; ++c)
        color[y][x][c] = (uint8_t)(facing * (160 + 95 * cosf(angle - 2.1f * (float)c)));
      color[y][x][3] = 255;
    }
}

static bool write_ppm(const char* path, weft_output_array pixels) {
  FILE* file = fopen(path, "wb");
  if (!file) return false;
  fprintf(file, "P6 %d %d 255\n", WIDTH, HEIGHT);
  for (int y = 0; y < HEIGHT; ++y)
    for (int x = 0; x < WIDTH; ++x)
      fwrite((uint8_t*)pixels.data + y * pixels.row_stride + x * 4, 3, 1, file);
  return fclose(file) == 0;
}

int main(int argc, char** argv) {
  const char* path = argc > 1 ? argv[1] : "spheres.ppm";
  MPI_Init(&argc, &argv);

  // Once a run.
  weft_error error;
  weft_ranks* ranks = NULL;
  weft_compositor* compositor = NULL;
  weft_status status = weft_mpi_ranks(MPI_COMM_WORLD, &ranks, &error);
  if (status == WEFT_OK) status = weft_compositor_create(ranks, NULL, &compositor, &error);

  // Once a frame. A depth of 1 is empty.
  weft_result* result = NULL;
  if (status == WEFT_OK) {
    for (int y = 0; y < HEIGHT; ++y)
      for (int x = 0; x < WIDTH; ++x) depth[y][x] = 1;
    for (int i = weft_rank(ranks); i < SPHERES; i += weft_rank_count(ranks)) draw_sphere(i);

    const weft_frame frame = {.width = WIDTH, .height = HEIGHT, .merge = WEFT_NEAREST};
    const weft_image mine = {.color.data = color, .depth.data = depth};
    status = weft_composite(compositor, &frame, &mine, &result, &error);
  }

  if (status != WEFT_OK) {
    fprintf(stderr, "%s\n", error.text);
  } else if (result->piece_count > 0 && !write_ppm(path, result->pieces[0].color)) {
    perror(path);
    status = WEFT_FAILED;
  }

  weft_result_free(result);
  weft_compositor_free(compositor);
  weft_ranks_free(ranks);
  MPI_Finalize();
  return status == WEFT_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
