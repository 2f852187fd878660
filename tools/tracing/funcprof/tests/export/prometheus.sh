#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: O=DIR tests/export/prometheus.sh promtool|prometheus|prometheus-node-exporter ARG...
# Run one of Debian's Prometheus programs. Installing their packages starts servers; so one that
# is not on the PATH is unpacked in DIR.

set -euo pipefail
if command -v "$1" >/dev/null; then
	exec "$@"
fi

folder=${O:?}/funcprof-obj/prometheus
mkdir -p "$folder"
(
	cd "$folder"
	flock 9
	[ ! -x "usr/bin/$1" ] || exit 0
	if ! apt-get -qq download "${1/promtool/prometheus}" 2>log; then
		cat log >&2
		echo "Cannot fetch $1: run apt-get update, or put it on the PATH." >&2
		exit 1
	fi
	dpkg-deb --fsys-tarfile ./*.deb | tar -x ./usr/bin
	rm ./*.deb
) 9>"$folder/lock"
exec "$folder/usr/bin/$1" "${@:2}"
