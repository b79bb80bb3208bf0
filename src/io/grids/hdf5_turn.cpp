#include "io/grids/hdf5_turn.h"

#include <hdf5.h>
#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstring>
#include <tuple>

namespace weft::grids {
namespace {

std::recursive_mutex* shared_mutex = nullptr;
bool owns_process = false;
std::atomic<const char*> path_in_use;
std::atomic<pthread_t> its_reader;
struct sigaction earlier_actions[NSIG];

void give_up_on_file() {
  for (const char* text :
       {"weft: ", path_in_use.load(), " is damaged in a way that its library cannot survive\n"})
    std::ignore = write(STDERR_FILENO, text, std::strlen(text));
  _exit(1);
}

void report_fault(int signal, siginfo_t* info, void* /*context*/) {
  if (!path_in_use || !pthread_equal(its_reader, pthread_self())) {
    // It is not ours. A fault comes again by itself, for whoever had it before.
    sigaction(signal, &earlier_actions[signal], nullptr);
    if (info->si_code <= 0) raise(signal);
    return;
  }
  give_up_on_file();
}

}  // namespace

Hdf5Turn::Hdf5Turn(const std::string& path) : lock_(*shared_mutex) {
  its_reader = pthread_self();
  outer_path_ = path_in_use.exchange(path.c_str());
  // HDF5 1.10 never gets past an empty entry in a heap of strings.
  if (owns_process && !outer_path_) alarm_.emplace(std::chrono::seconds(10), give_up_on_file);
  // Some builds keep this setting for each thread, and the program around weft may rely on it.
  H5E_auto2_t print = nullptr;
  void* context = nullptr;
  H5Eget_auto2(H5E_DEFAULT, &print, &context);
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  if (print) restore_errors_ = [=] { H5Eset_auto2(H5E_DEFAULT, print, context); };
}

Hdf5Turn::~Hdf5Turn() {
  if (restore_errors_) restore_errors_();
  alarm_.reset();
  path_in_use = outer_path_;
}

void Hdf5Turn::go_by(Hdf5Terms& terms) {
  const std::lock_guard lock(terms.mutex);
  if (shared_mutex) return;
  shared_mutex = &terms.mutex;
  owns_process = terms.owns_process;
  if (!owns_process) return;
  // At exit, HDF5 would complain of what it leaked while reading a damaged file.
  H5dont_atexit();
  struct sigaction action {};
  action.sa_sigaction = report_fault;
  action.sa_flags = SA_SIGINFO;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGABRT})
    sigaction(signal, &action, &earlier_actions[signal]);
}

}  // namespace weft::grids
