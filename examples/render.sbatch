#!/bin/bash
#SBATCH --job-name=weft
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --cpus-per-task=16
#SBATCH --time=00:15:00
# Usage: sbatch render.sbatch INPUT [FLAG]... -o PICTURE
set -euo pipefail

# Some versions of srun do not take --cpus-per-task over from the job.
srun --cpus-per-task="$SLURM_CPUS_PER_TASK" weft render "$@"
