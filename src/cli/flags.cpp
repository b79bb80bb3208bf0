#include "cli/flags.h"

#include <limits>

#include "cli/flag_values.h"
#include "cli/gpus.h"
#include "cli/request.h"
#include "core/error.h"
#include "weft/scene_keys.h"
#include "weft/text.h"

namespace weft::cli {
namespace {

using Text = std::string_view;

template <class Enum>
Enum parse_name(Text text, std::span<const Text> names) {
  return static_cast<Enum>(parse_choice(text, {names.begin(), names.end()}));
}

/// validate() has the limits.
int parse_int(Text text) {
  return static_cast<int>(parse_integer(text, 0, std::numeric_limits<int>::max()));
}

void set_output(Request& request, Text text) { request.output = text; }

template <LayerType type>
std::vector<Layer> layer_of_field(Text field) {
  return {{.type = type, .field = std::string(field)}};
}

constexpr Flag save_scene{"--save-scene", "FILE",
                          "Write the scene that the flags describe, as JSON",
                          [](Request& r, Text t) { r.saved_scene = t; }};
constexpr Flag json{"--json", "", "Print the result as JSON",
                    [](Request& r, Text) { r.json = true; }};

constexpr Flag picture[]{
    {"--output,-o", "FILE", "The picture (.png, .jpg, .jpeg) or the movie (.mp4)", set_output},
    save_scene};

constexpr Flag geometry[]{
    {"--output,-o", "FILE", "The geometry: .vtp, .ply, .stl or .obj", set_output}, save_scene};

constexpr Flag report[]{json};

constexpr Flag bench[]{{"--frames", "N", "Frames to time after the first (default 10)",
                        [](Request& r, Text t) { r.frames = parse_count(t, 1'000'000); }},
                       json,
                       save_scene};

constexpr Flag probe[]{
    {"--point", "X,Y,Z", "A point; repeat it for more",
     [](Request& r, Text t) { r.lines.push_back({parse_triple(t)}); }},
    {"--line", "FROM:TO", "Points along a line, such as 0,0,0:1,0,0; repeat it for more",
     [](Request& r, Text t) {
       const auto [from, to] = parse_line(t);
       r.lines.push_back({from, to});
     }},
    {"--samples", "N", "Points on each line, with both ends (default 101)",
     [](Request& r, Text t) { r.line_samples = static_cast<int>(parse_integer(t, 2, 1'000'000)); }},
    {"--field,--fields", "NAMES", "With commas, such as 'p,U,Q(U)' (default: all that are stored)",
     [](Request& r, Text t) { append_names(r.probe.fields, t); }},
    {"--flat,--no-interpolate", "", "Give a cell field's value in the point's cell, as stored",
     [](Request& r, Text) { r.probe.interpolate = false; }},
    {"--output,-o", "FILE", "A .csv file, in place of stdout", set_output}};

constexpr Flag serve[]{
    {"--port", "N", "0 takes any free one (default: the first free from 8740)",
     [](Request& r, Text t) { r.server.port = static_cast<int>(parse_integer(t, 0, 65535)); }},
    {"--listen", "ADDRESS",
     "Such as 0.0.0.0, to be reached from other machines (default: loopback)",
     [](Request& r, Text t) { r.server.address = t; }},
    {"--tls-cert,--certificate", "FILE", "Speak TLS, with this PEM certificate",
     [](Request& r, Text t) { r.server.certificate = t; }},
    {"--tls-key,--key", "FILE", "The certificate's key, if it has a file of its own",
     [](Request& r, Text t) { r.server.key = t; }},
    {"--allow-host", "NAMES", "Proxies through which browsers reach the server, with commas",
     [](Request& r, Text t) { append_names(r.server.hosts, t); }}};

constexpr Flag film[]{
    {"--orbit", "[DEGREES]", "Turn the camera about its up direction (default 360)",
     [](Request& r, Text t) { r.orbit = t.empty() ? 360 : parse_number(t); }},
    {"--frames", "N", "Of the orbit, or of particles (default: one for each time, else 120)",
     [](Request& r, Text t) { r.frames = parse_count(t, 1'000'000); }},
    {"--fps", "N", "The movie's frames a second (default 24)",
     [](Request& r, Text t) { r.frames_per_second = parse_positive(t); }},
    {"--follow", "", "Go on with the steps that a running solver writes, until Ctrl-C",
     [](Request& r, Text) { r.follow = true; }},
    {"--idle", "SECONDS", "Stop following when no step has come for so long",
     [](Request& r, Text t) { r.idle_limit = parse_positive(t); }}};

constexpr Flag time[]{{"--time", "WHEN", "A value, first, last (default) or all",
                       [](Scene& s, Text t) { s.time = parse_time(t); }}};

constexpr Flag layers[]{
    {"--volume", "[FIELD]", "The inside of a grid, as a translucent volume",
     layer_of_field<LayerType::volume>},
    {"--iso,--isosurface", "[FIELD=V]", "Isosurfaces: p=-30, p=1,2,3, 500, or a value weft picks",
     parse_isosurface},
    {"--slice", "[PLANE]", "A cut: y=0, y for the middle, or ORIGIN:NORMAL", parse_slices},
    {"--surface", "[PATCHES]", "A mesh or a grid's outside; names or wildcards, with commas",
     parse_surface},
    {"--clip", "[PLANE]", "The cells on one side of a plane: x=0 keeps those below", parse_clips},
    {"--threshold", "FIELD=LOW,HIGH", "The cells with such values; p=0, and p=,0 have an open end",
     parse_threshold},
    {"--glyphs", "[FIELD]", "Arrows for a vector field", layer_of_field<LayerType::glyphs>},
    {"--streamlines", "[FIELD]", "Lines along a vector field",
     layer_of_field<LayerType::streamlines>},
    {"--pathlines", "[FIELD]", "The paths of particles through the time steps",
     layer_of_field<LayerType::pathlines>},
    {"--particles", "[FIELD]", "Particles that stream from emitters",
     layer_of_field<LayerType::particles>},
    {"--rays", "[WHAT]", "Rays through a lattice; what they show is as for --show", [](Text t) {
       return std::vector<Layer>{
           {.type = LayerType::rays,
            .show = parse_name<RayQuantity>(t.empty() ? "auto" : t, ray_quantity_names)}};
     }}};

constexpr Flag selection[]{
    {"--zone,--zones", "NAMES", "Only these zones, regions, blocks or clouds; wildcards too",
     [](Layer& l, Text t) { append_names(l.zones, t); }},
    {"--invert", "", "Clip, threshold: keep the other part",
     [](Layer& l, Text) { l.invert = true; }},
    {"--plane", "PLANE", "Glyphs: on this plane, not throughout the data", set_glyph_plane},
    {"--count", "N", "How many seeds, or about how many glyphs (default 1000)", set_count},
    {"--scale", "FACTOR", "Glyphs: a factor on their length",
     [](Layer& l, Text t) { l.scale = parse_number(t); }},
    {"--seeds,--emitter", "SHAPE",
     "X,Y,Z:X,Y,Z..., line=FROM:TO, plane=CENTRE:U:V, sphere=CENTRE:R or patch=NAMES", add_seeds},
    {"--duration", "T", "Streamlines, pathlines: for how long they run",
     [](Layer& l, Text t) { l.duration = parse_number(t); }},
    {"--direction", "WAY", "Which way: forward, backward or both",
     [](Layer& l, Text t) { l.direction = parse_name<FlowDirection>(t, direction_names); }},
    {"--lifetime", "STEPS", "Particles: how long they live (default 150)",
     [](Layer& l, Text t) { l.lifetime = parse_int(t); }},
    {"--pool", "N", "Particles: the most alive at once",
     [](Layer& l, Text t) { l.pool = parse_int(t); }},
    {"--steps", "N", "Particles: how many steps they have taken (default: one lifetime)",
     [](Layer& l, Text t) { l.steps = parse_int(t); }},
    {"--advecting-ranks", "N", "Particles: ranks that only advect (default 0: those that draw do)",
     [](Layer& l, Text t) { l.advecting_ranks = parse_int(t); }},
    {"--field-placement", "HOW", "Particles: auto (default), partitioned or copied",
     [](Layer& l, Text t) {
       l.field_placement = parse_name<FieldPlacement>(t, field_placement_names);
     }},
    {"--steps-ahead", "N", "Particles: steps in one message from advecting ranks",
     [](Layer& l, Text t) { l.steps_ahead = parse_int(t); }}};

constexpr Flag style[]{
    {"--color", "WHAT", "A field, a colour (red, '#f80', 1,0.5,0) or rank", set_color},
    {"--component", "C", "Of a vector: x, y, z, an index or magnitude (default)",
     [](Layer& l, Text t) { l.color.component = parse_component(t); }},
    {"--colormap", "MAP", "viridis, coolwarm, gray, turbo... or VALUE:COLOUR,...", set_colormap},
    {"--range", "LOW,HIGH", "The values at the ends of the colour map",
     [](Layer& l, Text t) { l.color.range = parse_range(t); }},
    {"--log", "", "A logarithmic colour scale", [](Layer& l, Text) { l.color.log = true; }},
    {"--interpolate", "", "Show a cell field smoothly, by its averages at the points",
     [](Layer& l, Text) { l.interpolate = true; }},
    {"--flat,--no-interpolate", "", "Show it with one colour in each cell",
     [](Layer& l, Text) { l.interpolate = false; }},
    {"--opacity", "A", "From 0 to 1; for a volume also VALUE:OPACITY,...", set_opacity},
    {"--shade", "", "Light the layer", [](Layer& l, Text) { l.shade = true; }},
    {"--no-shade", "", "Show its colours unlit", [](Layer& l, Text) { l.shade = false; }},
    {"--edges", "", "Draw the edges of cells", [](Layer& l, Text) { l.edges = true; }},
    {"--edge-color", "COLOUR", "Their colour",
     [](Layer& l, Text t) { l.edge_color = parse_rgb(t); }},
    {"--wireframe", "", "Draw only the edges",
     [](Layer& l, Text) { l.representation = Representation::wireframe; }},
    {"--points", "", "Draw only the points",
     [](Layer& l, Text) { l.representation = Representation::points; }},
    {"--line-width", "PIXELS", "Of edges and lines (default 1.5)",
     [](Layer& l, Text t) { l.line_width = parse_number(t); }},
    {"--tubes", "[RADIUS]", "Draw streamlines and pathlines as lit tubes",
     [](Layer& l, Text t) {
       if (t.empty())
         l.tubes = true;
       else
         l.radius = parse_positive(t);
     }},
    {"--point-size", "PIXELS", "Of points (default 4)",
     [](Layer& l, Text t) { l.point_size = parse_number(t); }},
    {"--mip", "", "Volume: maximum intensity along each ray",
     [](Layer& l, Text) { l.mode = VolumeMode::maximum; }},
    {"--gradient-opacity", "CURVE", "Volume: a factor on opacity, as GRADIENT:FACTOR,...",
     [](Layer& l, Text t) { l.gradient_opacities = parse_opacities(t); }},
    {"--unit-distance", "D", "Volume, rays: the distance over which an opacity holds",
     [](Layer& l, Text t) { l.unit_distance = parse_number(t); }},
    {"--show", "WHAT", "Rays: velocity, stress, pressure, wall_stress, length or distance",
     [](Layer& l, Text t) { l.show = parse_name<RayQuantity>(t, ray_quantity_names); }},
    {"--fog", "[AMOUNT]", "Rays: how much fades with depth, from 0 to 1 (alone: 0.7)",
     [](Layer& l, Text t) { l.fog = t.empty() ? 0.7 : parse_number(t); }},
    {"--step", "D", "Volume: the distance between samples. Flow: the time of a step",
     [](Layer& l, Text t) { l.step = parse_number(t); }}};

// These take effect in the order listed, so that --up turns a standard view wherever it is typed.
constexpr Flag view[]{
    {"--size", "WxH", "In pixels (default 1920x1080)",
     [](Scene& s, Text t) { s.size = parse_size(t); }},
    {"--camera", "VIEW", "+x, -y, top, front, iso... or POSITION:TARGET", set_camera},
    {"--up", "X,Y,Z", "The direction that points up",
     [](Scene& s, Text t) { s.camera.up = parse_triple(t); }},
    {"--azimuth", "DEGREES", "Turn the camera about that direction",
     [](Scene& s, Text t) { s.camera.azimuth = parse_number(t); }},
    {"--fov", "DEGREES", "The vertical field of view (default 30)",
     [](Scene& s, Text t) { s.camera.fov = parse_number(t); }},
    {"--zoom", "FACTOR", "Above 1 magnifies",
     [](Scene& s, Text t) { s.camera.zoom = parse_number(t); }},
    {"--orthographic,--ortho", "", "A parallel projection",
     [](Scene& s, Text) { s.camera.orthographic = true; }},
    {"--samples", "N", "Anti-aliasing samples a pixel (default 4; 1 with a volume)",
     [](Scene& s, Text t) { s.samples = parse_count(t, 64); }},
    {"--background", "COLOUR", "A colour (default white) or transparent", set_background},
    {"--transparent", "", "Leave the background out of a PNG",
     [](Scene& s, Text) { s.transparent = true; }},
    {"--annotations", "", "Draw legends, axes and time (default)",
     [](Scene& s, Text) { s.annotations = true; }},
    {"--no-annotations", "", "Leave them out", [](Scene& s, Text) { s.annotations = false; }}};

constexpr Flag data[]{
    {"--dimensions,--dims", "NXxNYxNZ", "Raw file: points along x (fastest), y and z",
     [](DataSpec& d, Text t) { d.dimensions = parse_dimensions(t); }},
    {"--type", "TYPE", "Raw file: uint8, int16, uint16, float32, float64...",
     [](DataSpec& d, Text t) { d.type = t; }},
    {"--endian", "ORDER", "Raw file: little (default) or big",
     [](DataSpec& d, Text t) {
       d.big_endian = parse_choice(t, {"little", "big"}) == 1;
     }},
    {"--offset", "BYTES", "Raw file: what to skip before the first value",
     [](DataSpec& d, Text t) {
       d.offset = parse_integer(t, 0, std::numeric_limits<std::int64_t>::max());
     }},
    {"--spacing", "X,Y,Z", "Any volume or lattice: the distance between points",
     [](DataSpec& d, Text t) { d.spacing = parse_spacing(t); }},
    {"--origin", "X,Y,Z", "Any volume or lattice: the place of the first point",
     [](DataSpec& d, Text t) { d.origin = parse_triple(t); }}};

constexpr Flag run[]{
    {"--device", "NAME", "auto (default), cpu or cuda",
     [](Request& r, Text t) { r.options.device = lower_case(t); }},
    {"--gpus", "LIST", "Draw on these GPUs, a thread each: 0,1 or all", set_gpus},
    {"--gpu-memory", "SIZE", "Use at most this of each GPU, such as 8G, and stream the rest",
     set_gpu_memory},
    {"--threads", "N", "Per rank (default: its fair share of the cores)",
     [](Request& r, Text t) { r.options.threads = parse_count(t, 4096); }},
    {"--compositor", "NAME", "How ranks merge their pictures (default auto)",
     [](Request& r, Text t) { r.options.compositor = lower_case(t); }},
    {"--clusters", "WAY",
     "Where a busy rank's mesh clusters go: auto (default), least-loaded or regions",
     [](Request& r, Text t) { r.options.clusters = lower_case(t); }},
    {"--ranks-per-node", "N", "Composite as if each N consecutive ranks were a node",
     [](Request& r, Text t) { r.options.ranks_per_node = parse_count(t, 1'000'000); }},
    {"--decomposition", "NAME",
     "How ranks share the work: auto (default), sort-last, sort-first, sort-middle, time, pixel, "
     "hybrid or stereo",
     [](Request& r, Text t) {
       const std::vector<std::string> names = decomposition_names();
       r.options.decomposition = names[parse_choice(t, {names.begin(), names.end()})];
     }},
    {"--groups", "N", "How many copies of the data the decomposition's groups of ranks hold",
     [](Request& r, Text t) { r.options.groups = parse_count(t, 1'000'000); }},
    {"--no-balance", "", "Leave the work where it is, whatever the ranks' times",
     [](Request& r, Text) { r.options.balance = false; }},
    {"--trace", "FILE", "Write every rank's timeline, for Perfetto or Chrome",
     [](Request& r, Text t) { r.trace = t; }},
    {"--quiet,-q", "", "No progress or notes; errors only",
     [](Request& r, Text) { r.quiet = true; }}};

}  // namespace

constexpr Section picture_flags{"Output", picture};
constexpr Section geometry_flags{"Output", geometry};
constexpr Section report_flags{"Output", report};
constexpr Section bench_flags{"Measuring", bench};
constexpr Section probe_flags{"Probing", probe};
constexpr Section serve_flags{"Serving", serve};
constexpr Section time_flags{"Time", time};
constexpr Section film_flags{"Films (numbered pictures, or a movie)", film};
constexpr Section layer_flags{"Layers (of the input before them; repeat them for more)", layers};
constexpr Section selection_flags{"Selection (placed like style flags)", selection};
constexpr Section style_flags{"Style (of the layers added since the last style flags)", style};
constexpr Section view_flags{"Picture", view};
constexpr Section data_flags{"Reading (the input before them)", data};
constexpr Section run_flags{"Running", run};

}  // namespace weft::cli
