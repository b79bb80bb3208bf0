#pragma once

// The renderer's collective tasks other than drawing.

#include "core/trace.h"
#include "frame/studio.h"

namespace weft {

struct Crew;

/// As Description::bounds.
[[nodiscard]] std::array<double, 6> ends_of(const Bounds& bounds);

/// As a DataReport has it. Not collective.
[[nodiscard]] Description describe_briefly(const Dataset& data, std::vector<double> times);
[[nodiscard]] Description describe(Library& library, const DataSpec& spec, TimeChoice time);

void extract(Session& session, Library& library, const Scene& scene, const std::string& path,
             std::size_t step);

[[nodiscard]] ProbeResult probe(Library& library, const Scene& scene, const Probe& probe,
                                std::size_t step);

[[nodiscard]] ProbeResult values_at(const Session& session, Library& library, const Scene& scene,
                                    std::size_t layer, const Vec3& position);

[[nodiscard]] Distribution distribution(const Session& session, Library& library,
                                        const Scene& scene, std::size_t layer,
                                        const std::string& field, std::optional<int> component,
                                        int bins);

/// Collective among all ranks.
[[nodiscard]] Timings benchmark(Crew& crew, const Scene& scene, int frames);

/// See Renderer::add_load().
void add_load(const Session& session, double milliseconds);

/// `start` is a moment that all ranks passed together.
void write_trace(Communicator& ranks, const Trace& trace, Trace::Clock::time_point start,
                 const std::string& path);

}  // namespace weft
