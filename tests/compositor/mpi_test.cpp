#include <cstdlib>

#include "describe.h"
#include "support/support.h"

namespace weft::test {
namespace {

// Open MPI may start as root and with more ranks than cores, and keeps TCP to the loopback device.
// MPI_Init leaks, in modules that are gone before a suppression could name them.
constexpr std::string_view mpi_settings =
    "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 "
    "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_btl_tcp_if_include=lo "
    "ASAN_OPTIONS=detect_leaks=0 ";

void expect_worker_passes(int ranks, std::string_view task, std::string_view settings = "") {
  const Scratch folder;
  const std::string command =
      text_of(mpi_settings, settings, " timeout 240 '" WEFT_LAUNCHER "' -n ", ranks,
              " '" WEFT_WORKER "' ", task);
  const int status =
      std::system(text_of(command, " </dev/null >'", folder.path("log"), "' 2>&1").c_str());
  const std::string log = read_file(folder.path("log"));
  EXPECT_EQ(status, 0) << command << '\n' << log;
  EXPECT_TRUE(status != 0 || mentions(log, "passed")) << log;
}

TEST(UnderMpi, TwoRanksGiveTheReferencePixels) { expect_worker_passes(2, "trials 500000"); }
TEST(UnderMpi, ThreeRanksGiveTheReferencePixels) { expect_worker_passes(3, "trials 500001"); }
TEST(UnderMpi, SevenRanksGiveTheReferencePixels) { expect_worker_passes(7, "trials 500002"); }
TEST(UnderMpi, ThirteenRanksGiveTheReferencePixels) { expect_worker_passes(13, "trials 500003"); }

TEST(UnderMpi, TcpGivesTheReferencePixels) {
  expect_worker_passes(3, "trials 500004", "OMPI_MCA_pml=ob1 OMPI_MCA_btl=tcp,self");
}

TEST(UnderMpi, AMissingRankIsNamed) { expect_worker_passes(4, "absence"); }

}  // namespace
}  // namespace weft::test
