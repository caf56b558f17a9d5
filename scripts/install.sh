#!/usr/bin/env bash
# Installs this checkout into ./.venv with the given extras (default: all). Quick when they are already there.
set -euo pipefail
cd "$(dirname "$0")/.."
extras="${1:-all}"

if [ ! -x .venv/bin/pip ]; then
  for candidate in "${PYTHON:-python3}" python3.13 python3.12 python3.11; do
    if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      python="$candidate"
      break
    fi
  done
  "${python:?adasre needs Python 3.11 or later. Install it, or name it in PYTHON}" -m venv .venv
fi

installed=".venv/installed-$extras"
if [ "$installed" -nt pyproject.toml ] && [ "$installed" -nt cluster/versions.txt ]; then
  exit 0
fi

# On Linux, PyPI's torch brings gigabytes of CUDA. Without a GPU take the CPU build:
# from pip's local wheel folders if one has it, else from PyTorch's index.
if [ "$(uname)" = Linux ] && ! nvidia-smi >/dev/null 2>&1; then
  torch="$(grep '^torch==' cluster/versions.txt)"
  .venv/bin/pip install --quiet --no-deps --no-index "$torch" 2>/dev/null ||
    .venv/bin/pip install --no-deps --index-url https://download.pytorch.org/whl/cpu "$torch" ||
    echo "The CPU build of torch is out of reach, so the larger one from PyPI is installed." >&2
fi

.venv/bin/pip install --constraint cluster/versions.txt --editable ".[$extras]"
touch "$installed"
