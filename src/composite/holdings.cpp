#include "composite/holdings.h"

#include <algorithm>

namespace weft::composite {
namespace {

Turns written_turns(const Plan& plan, Holding target) {
  Turns all{std::numeric_limits<int>::max(), 0};
  for (const Merge& merge : plan.merges)
    if (merge.target == target)
      all = {std::min(all.begin, merge.turns.begin), std::max(all.end, merge.turns.end)};
  return all.end > 0 ? all : Turns{};
}

}  // namespace

std::size_t Holdings::measure(const Pass& pass, const Plan& plan) {
  const Form partial = pass.request->form(Holding::partial);
  const int width = pass.area.width();
  partial_turns_ = written_turns(plan, Holding::partial);
  finished_turns_ = written_turns(plan, Holding::finished);
  if (!partial.deep())
    partial_bytes_ = partial.raster_bytes(width, partial_turns_.count());
  else
    partial_bytes_ =
        plan.takes_part ? pass.packed_bytes(partial, {0, pass.order.turns()}, pass.area) : 0;
  return partial_bytes_ +
         pass.request->form(Holding::finished).raster_bytes(width, finished_turns_.count());
}

void Holdings::place(FrameContext& context, const Pass& pass, const Plan& plan,
                     const Segment& workspace, const Lent& image, const Raster& result) {
  const Form partial = pass.request->form(Holding::partial);
  const Form finished = pass.request->form(Holding::finished);
  std::byte* memory = workspace.data();
  at(Holding::image) = image;
  at(Holding::partial) = {workspace.address(), partial.raster(memory, pass.area, partial_turns_)};
  at(Holding::finished) = {workspace.address(),
                           finished.raster(memory + partial_bytes_, pass.area, finished_turns_)};
  at(Holding::result) = {{}, result};
  if (!partial.deep() || !plan.takes_part) return;
  at(Holding::image) = at(Holding::partial) = {workspace.address(), {.color = memory}};
  load_fragments(context, pass, plan, memory);
}

// Each row has room for all ranks' fragments, so it can be merged into where it lies.
void Holdings::load_fragments(FrameContext& context, const Pass& pass, const Plan& plan,
                              std::byte* memory) {
  const Ledger::Work work(context.ledger, context.statistics().pack, "pack");
  const Rows rows{pass.order, {0, pass.order.turns()}};
  const PackedShape shape = deep_shape(rows.turns.count());
  std::size_t start = shape.directory_bytes();
  directory_.clear();
  for (int turn = 0; turn < rows.turns.end; ++turn) {
    directory_.push_back({static_cast<std::uint32_t>(start / packed_alignment), 0});
    if (const Row row = rows.at(turn); row.crosses(pass.area))
      start += shape.row_bytes(pass.fragments[row.y]);
  }
  memory::copy(context.on_gpu(), memory, directory_.data(), std::span(directory_).size_bytes());
  if (!plan.drawn.empty())
    context.kernels().load_fragments({rows, pass.request->fragment_lists(), memory});
}

}  // namespace weft::composite
