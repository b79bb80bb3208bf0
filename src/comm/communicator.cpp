#include "weft/communicator.h"

#include <cstdint>

#include "comm/failure.h"
#include "core/bytes.h"
#include "weft/error.h"

namespace weft {
namespace {

/// Marks an error that all ranks already know of.
struct Agreed {};

template <class Kind>
struct AgreedError : Kind, Agreed {
  using Kind::Kind;
};

}  // namespace

void Communicator::set_place(int rank, int size) {
  rank_ = rank;
  size_ = size;
}

void Communicator::together(const std::function<void()>& work) {
  std::exception_ptr failure;
  try {
    work();
  } catch (const Agreed&) {
    throw;
  } catch (...) {
    failure = std::current_exception();
  }
  agree(failure);
}

void Communicator::together_as_group(const std::function<void()>& work) {
  try {
    together(work);
  } catch (const UsageError& error) {
    throw UsageError(error.what());
  } catch (const Error& error) {
    throw Error(error.what());
  }
}

void Communicator::check_in() { agree(nullptr); }

void Communicator::agree(const std::exception_ptr& failure) {
  double lowest = failure ? rank_ : size_;
  Failure told = failure ? describe(failure) : Failure{};
  if (failure) show_failure(told.message);
  do_reduce({&lowest, 1}, Reduction::min);
  if (failure) show_failure({});
  const int teller = static_cast<int>(lowest);
  if (teller == size_) return;

  std::uint64_t length = told.message.size();
  do_broadcast(bytes_of(told.usage), teller);
  do_broadcast(bytes_of(length), teller);
  told.message.resize(length);
  do_broadcast(std::as_writable_bytes(std::span(told.message)), teller);
  if (told.usage) throw AgreedError<UsageError>(told.message);
  throw AgreedError<Error>(told.message);
}

void Communicator::reduce(std::span<double> values, Reduction how) {
  check_in();
  do_reduce(values, how);
}

double Communicator::reduce(double value, Reduction how) {
  reduce({&value, 1}, how);
  return value;
}

void Communicator::broadcast(std::span<std::byte> bytes) {
  check_in();
  do_broadcast(bytes, 0);
}

std::string Communicator::broadcast_text(std::string text) {
  std::uint64_t length = text.size();
  broadcast(bytes_of(length));
  text.resize(length);
  broadcast(std::as_writable_bytes(std::span(text)));
  return text;
}

}  // namespace weft
