// A solver in C that draws its own grid: heat spreads from a source that circles in a box. Each
// rank has a slab of the grid, and a ghost plane on either side.
//
//   mpirun -n 4 example_heat heat.png     writes the picture after 300 steps
//   mpirun -n 4 example_heat --serve 60   shows it in a browser for a minute

#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/weft_render.h>

enum { side = 40, plane = side * side };

static weft_error error;
static int rank, ranks, first, planes;

static void check(weft_status status) {
  if (status == WEFT_OK) return;
  fprintf(stderr, "heat: %s\n", error.text);
  MPI_Abort(MPI_COMM_WORLD, 1);
}

static void advance(double* now, double* next, double time) {
  const int below = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  const int above = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;
  MPI_Sendrecv(now + plane, plane, MPI_DOUBLE, below, 0, now + (size_t)(planes + 1) * plane, plane,
               MPI_DOUBLE, above, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Sendrecv(now + (size_t)planes * plane, plane, MPI_DOUBLE, above, 0, now, plane, MPI_DOUBLE,
               below, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  const double source[3] = {20 + 11 * cos(time), 20 + 11 * sin(time), 20 + 8 * sin(2 * time)};
  for (int z = 1; z <= planes; ++z)
    for (int y = 1; y < side - 1; ++y)
      for (int x = 1; x < side - 1; ++x) {
        const int i = z * plane + y * side + x;
        const double around = now[i - 1] + now[i + 1] + now[i - side] + now[i + side] +
                              now[i - plane] + now[i + plane];
        const double dx = x - source[0], dy = y - source[1], dz = first + z - 1 - source[2];
        next[i] =
            now[i] + 0.03 * (around - 6 * now[i]) + fmax(0, 1 - (dx * dx + dy * dy + dz * dz) / 12);
      }
}

static void lend(weft_situ* situ, const double* temperature) {
  const weft_field field = {"T", {.data = temperature, .type = WEFT_F64}};
  const weft_grid_block block = {.first = {0, 0, first - 1},
                                 .points = {side, side, planes + 2},
                                 .ghost_layers = {0, 0, 0, 0, 1, 1},
                                 .values = {.fields = &field, .field_count = 1}};
  const weft_grid grid = {.points = {side, side, side}, .blocks = &block, .block_count = 1};
  check(weft_hold_grid(situ, "heat", &grid, &error));
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const bool serves = argc > 2 && strcmp(argv[1], "--serve") == 0;
  first = side * rank / ranks;
  planes = side * (rank + 1) / ranks - first;
  const size_t count = (size_t)(planes + 2) * plane;
  double* both = calloc(2 * count, sizeof *both);
  double* temperature[2] = {both, both + count};

  weft_ranks* group = NULL;
  weft_situ* situ = NULL;
  weft_scene* scene = NULL;
  check(weft_mpi_ranks(MPI_COMM_WORLD, &group, &error));
  check(weft_situ_create(group, NULL, &situ, &error));
  check(weft_scene_parse(
      "{\"data\": \"held:heat\", \"size\": [640, 400], \"layers\": [{\"type\": \"volume\", "
      "\"colormap\": \"inferno\", \"range\": [0, 12], \"opacity\": [[0.5, 0], [12, 0.6]]}]}",
      &scene, &error));
  lend(situ, temperature[0]);
  if (serves) {
    weft_address address;
    check(weft_serve(situ, scene, NULL, &address, &error));
    if (rank == 0) printf("%s\n", address.url), fflush(stdout);
  }

  const double end = serves ? MPI_Wtime() + strtod(argv[2], NULL) : 0;
  for (int step = 1, goes_on = 1; goes_on; ++step) {
    const double time = 0.02 * step;
    advance(temperature[(step + 1) % 2], temperature[step % 2], time);
    lend(situ, temperature[step % 2]);
    check(weft_step(situ, time, NULL, NULL, &error));
    if (step % 300 != 0) continue;
    goes_on = MPI_Wtime() < end;
    MPI_Bcast(&goes_on, 1, MPI_INT, 0, MPI_COMM_WORLD);
  }
  if (!serves)
    check(weft_write(situ, scene, WEFT_CHANGED, argc > 1 ? argv[1] : "heat.png", &error));

  weft_scene_free(scene);
  weft_situ_free(situ);
  weft_ranks_free(group);
  free(both);
  MPI_Finalize();
  return 0;
}
