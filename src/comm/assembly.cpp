#include "comm/assembly.h"

#include <algorithm>

namespace weft {

Assembly::Assembly(Post& post, int tag) : post_(post), tag_(tag) {
  constexpr int radix = 16;
  const int me = post.rank();
  for (std::int64_t reach = 1; reach < post.size(); reach *= radix) {
    if (const auto past_parent = static_cast<int>(me % (reach * radix))) {
      parent_ = me - past_parent;
      break;
    }
    const std::int64_t end = std::min<std::int64_t>(post.size(), me + reach * radix);
    for (std::int64_t child = me + reach; child < end; child += reach)
      children_.push_back(
          {static_cast<int>(child), static_cast<int>(std::min(reach, end - child))});
  }
}

Message Assembly::message_for(int peer, std::vector<std::byte>& bytes) const {
  return {.peer = peer, .tag = tag_, .data = bytes.data(), .bytes = bytes.size()};
}

void Assembly::begin(std::span<const std::byte> summary, Combine combine,
                     std::span<const std::byte> entry) {
  combine_ = combine;
  summary_bytes_ = summary.size();
  entry_bytes_ = entry.size();
  report_.assign(summary.begin(), summary.end());
  report_.insert(report_.end(), entry.begin(), entry.end());
  all_.resize(summary_bytes_ + entry_bytes_ * post_.size());
  for (Child& child : children_) {
    child.report.resize(summary_bytes_ + entry_bytes_ * child.count);
    child.told = false;
    post_.receive(child.message = message_for(child.rank, child.report));
  }
  if (parent_ >= 0) post_.receive(down_ = message_for(parent_, all_));
  collected_ = 0;
  stage_ = Stage::collecting;
}

bool Assembly::advance(Traffic& sent) {
  bool moved = false;
  if (stage_ == Stage::collecting) moved |= collect();
  if (stage_ == Stage::reporting) moved |= report(sent);
  if (stage_ == Stage::listening) moved |= listen();
  if (stage_ == Stage::telling) moved |= tell(sent);
  return moved;
}

bool Assembly::collect() {
  const std::size_t before = collected_;
  for (; collected_ < children_.size() && post_.done(children_[collected_].message); ++collected_) {
    const std::span<const std::byte> theirs = children_[collected_].report;
    if (combine_) combine_({report_.data(), summary_bytes_}, theirs.first(summary_bytes_));
    report_.insert(report_.end(), theirs.begin() + summary_bytes_, theirs.end());
  }
  if (collected_ == children_.size()) stage_ = Stage::reporting;
  return collected_ != before;
}

bool Assembly::report(Traffic& sent) {
  if (parent_ < 0)
    all_ = report_;
  else if (post_.may_send(parent_))
    post_.send(up_ = message_for(parent_, report_), sent);
  else
    return false;
  stage_ = Stage::listening;
  return true;
}

bool Assembly::listen() {
  if (!post_.done(down_) || !post_.done(up_)) return false;
  stage_ = Stage::telling;
  return true;
}

bool Assembly::tell(Traffic& sent) {
  bool moved = false;
  // The largest subtrees first.
  for (auto child = children_.rbegin(); child != children_.rend(); ++child) {
    if (child->told || !post_.may_send(child->rank)) continue;
    post_.send(child->message = message_for(child->rank, all_), sent);
    moved = child->told = true;
  }
  for (Child& child : children_)
    if (!child.told || !post_.done(child.message)) return moved;
  stage_ = Stage::finished;
  return true;
}

void Assembly::list_awaited(std::vector<int>& ranks) {
  if (stage_ == Stage::listening) ranks.push_back(parent_);
  if (stage_ != Stage::collecting && stage_ != Stage::telling) return;
  for (Child& child : children_)
    if (!post_.done(child.message)) ranks.push_back(child.rank);
}

}  // namespace weft
