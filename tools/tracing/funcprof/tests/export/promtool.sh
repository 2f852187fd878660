#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: O=DIR tests/export/promtool.sh ARG...
# Run Prometheus's promtool. Debian 12 has it only in the server's package, and
# installing that starts a server; so if it is not on the PATH, unpack it in DIR.

set -euo pipefail
if command -v promtool >/dev/null; then
	exec promtool "$@"
fi

folder=${O:?}/funcprof-obj/promtool
if [ ! -x "$folder/promtool" ]; then
	mkdir -p "$folder"
	if ! (cd "$folder" && apt-get -qq download prometheus 2>log); then
		cat "$folder/log" >&2
		echo "Cannot fetch promtool: run apt-get update, or put it on the PATH." >&2
		exit 1
	fi
	dpkg-deb --fsys-tarfile "$folder"/*.deb | tar -x -C "$folder" ./usr/bin/promtool
	mv "$folder/usr/bin/promtool" "$folder"
	rm "$folder"/*.deb
fi
exec "$folder/promtool" "$@"
