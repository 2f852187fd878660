#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# How long Chromium takes to open the HTML report of a large profile.

# shellcheck source=bench/lib.sh
. "$(dirname "$0")/lib.sh"
SOURCE=$(realpath "$(dirname "$0")/..")
# shellcheck source=tests/export/lib.sh
. "$SOURCE/tests/export/lib.sh"

cd "$scratch"
"$HELPERS/make-profile" 10000 100000 | "$FUNCPROF" export - --format html -o large.html
ms=$(in_browser opening.py)
row 'HTML report, 10,000 functions and 100,000 paths: opening' "$ms" ms 2000
