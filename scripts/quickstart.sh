#!/usr/bin/env bash
# Installs adasre into ./.venv and mines the example. Arguments go to `adasre run`.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install.sh
.venv/bin/adasre run "$@"
echo "To use adasre from this terminal:  . .venv/bin/activate"
