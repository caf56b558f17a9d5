#!/usr/bin/env bash
# Runs a Ray head on loopback, with the dashboard at http://127.0.0.1:8265, until Ctrl-C.
# In another terminal:  ray job submit -- python jobs/expand_all.py
# Arguments go to `ray start`, for example --num-cpus 4.
set -euo pipefail
cd "$(dirname "$0")/.."  # jobs run in the folder where the head started

if [ -z "${VIRTUAL_ENV:-}" ] && [ -x .venv/bin/python ]; then
  export PATH="$PWD/.venv/bin:$PATH"
fi
unset RAY_ADDRESS
exec python -m adasre.distributed.head "$@"
