#!/usr/bin/env bash
# Installs what the tests need into ./.venv and runs them. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install.sh all,dev
PATH="$PWD/.venv/bin:$PATH" exec pytest "$@"
