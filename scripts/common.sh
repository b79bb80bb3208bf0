# shellcheck shell=bash
# What the scripts share. Sourcing this file changes to the project's folder.
# Progress goes to stderr, so that stdout holds only results.

cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." || exit 1

say() { printf '%s\n' "$*" >&2; }

# $CMAKE_BUILD_PARALLEL_LEVEL, or as many jobs as there are cores if each can have 1.5 GiB.
job_count() {
  if [[ -n ${CMAKE_BUILD_PARALLEL_LEVEL:-} ]]; then
    echo "$CMAKE_BUILD_PARALLEL_LEVEL"
    return
  fi
  local kib limit cores
  kib=$(awk '/^MemAvailable:/ { print $2 }' /proc/meminfo)
  limit=$(cat /sys/fs/cgroup/memory.max 2>/dev/null || true)
  if [[ $limit =~ ^[0-9]+$ ]] && ((limit / 1024 < kib)); then kib=$((limit / 1024)); fi
  # nproc would obey these, and solver users often set them to 1.
  cores=$(env -u OMP_NUM_THREADS -u OMP_THREAD_LIMIT nproc)
  local fit=$((kib / 1572864))
  echo $((fit < 1 ? 1 : fit < cores ? fit : cores))
}

# build PRESET [TARGET...]
build() {
  local preset=$1
  shift
  # apt's Python packages are for the system's interpreter, which need not be first on the PATH.
  local python=/usr/bin/python3
  [[ -x $python ]] || python=
  cmake --preset "$preset" ${python:+"-DPython_EXECUTABLE=$python"} >&2
  cmake --build --preset "$preset" --parallel "$(job_count)" ${1:+--target "$@"} >&2
}

# Lets Open MPI 4 and 5 start as root and with more ranks than cores. Other MPIs ignore these.
allow_any_mpirun() {
  export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
  export OMPI_MCA_hwloc_base_binding_policy=none PRTE_MCA_hwloc_default_binding_policy=none
}
