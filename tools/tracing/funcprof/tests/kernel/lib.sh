# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# For tests/kernel/*.sh, which run on the host with a kbuild folder as their
# argument. They are written as tests/test-*.sh are, but use the funcprof beside that folder.

KBUILD=$(realpath -e "${1:?give the kbuild folder, such as build/x86_64-default}") || exit 2
TOP=$(cd "$(dirname "${BASH_SOURCE[0]}")/../../../../.." && pwd)
FUNCPROF=${KBUILD%/*}/funcprof
WORK=$(mktemp -d)
trap 'rm -rf "$WORK"' EXIT

# shellcheck source=tests/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"
