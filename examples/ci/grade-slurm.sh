#!/bin/bash
# Grades a class as a Slurm job array, and merges the shards in a job that waits for it.
#
#   grade-slurm.sh SHARDS OUT PROBLEM DIR_OR_ZIP [flags for assize grade]
#
# It leaves grades.csv, grades.html and grades.json in the folder OUT, beside each shard's report, journal and log.
# All nodes must see OUT, the problem, the submissions and assize itself under the same paths.
# A shard that is requeued resumes from its journal, and so does every shard when the command is given again.
#
# ASSIZE names the program, and CPUS the cores for each shard. Ask Slurm for anything else through its own
# variables, such as SBATCH_PARTITION, SBATCH_TIMELIMIT and SBATCH_MEM_PER_NODE.
set -euo pipefail

if [[ $# -lt 4 || ! $1 =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: $0 SHARDS OUT PROBLEM DIR_OR_ZIP [flags for assize grade]" >&2
  exit 2
fi
shards=$1 out=$2
shift 2
if ! assize=$(command -v "${ASSIZE:-assize}"); then
  echo "$0: cannot find ${ASSIZE:-assize}; put it on PATH or name it in ASSIZE" >&2
  exit 2
fi

# An earlier run's reports must not stand in for a shard that fails now.
mkdir -p -- "$out"
rm -f -- "$out"/shard-*.json "$out"/grades.{csv,html,json}
# Slurm gives % a meaning in the name of a log.
logs=${out//%/%%}

array=$(
  sbatch --parsable --job-name=assize-grade --array="1-$shards" --cpus-per-task="${CPUS:-2}" --requeue \
    --open-mode=append --output="$logs/shard-%a.log" /dev/stdin "$assize" "$shards" "$out" "$@" <<'SHARD'
#!/bin/bash
assize=$1 shards=$2 out=$3 k=$SLURM_ARRAY_TASK_ID
shift 3
exec "$assize" grade "$@" --jobs "$SLURM_CPUS_PER_TASK" --shard "$k/$shards" \
  --journal "$out/shard-$k-of-$shards.journal" --json > "$out/shard-$k.json"
SHARD
)
array=${array%%;*}

# With afterany the merge also runs when a shard has failed, and names it.
merge=$(
  sbatch --parsable --job-name=assize-merge --dependency="afterany:$array" --output="$logs/merge.log" \
    /dev/stdin "$assize" "$out" <<'MERGE'
#!/bin/bash
assize=$1 out=$2
exec "$assize" merge "$out"/shard-*.json --csv "$out/grades.csv" --html "$out/grades.html" --json > "$out/grades.json"
MERGE
)
echo "Job $array grades, and job ${merge%%;*} merges into $out."
