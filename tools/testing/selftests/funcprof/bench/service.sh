#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: bench/service.sh
# Serve redis requests over the loopback, one at a time, under "funcprof record" with several
# scopes. Print "REQUESTS_A_SECOND REPORTED_SLOWDOWN SCOPE"; the first line is without it.
# shellcheck shell=dash

set -e
# shellcheck source=tools/testing/selftests/funcprof/lib.sh
. "$(dirname "$0")/../lib.sh"

NEVER_CALLED=fpw_leaf
requests=10000

# serve [COMMAND...]
serve() {
	"$@" redis-benchmark -h 127.0.0.1 -n $requests -c 1 -t get --csv 2>/tmp/errors |
		awk -F '"' '$2 == "GET" { print $4 }' | grep . || fail "$(cat /tmp/errors)"
}

# under SCOPE OPTION...
under() {
	local scope=$1 rate

	shift
	rate=$(serve funcprof record -o /tmp/profile "$@" --)
	echo "$rate $(funcprof report /tmp/profile |
		sed -n 's/.*slowdown \([0-9.]*\)x/\1/p') $scope"
}

reset_tracing
# One program serves under several names. Debian's tools package has it under this one.
ln -s /usr/bin/redis-check-rdb /tmp/redis-server
/tmp/redis-server --bind 127.0.0.1 --save '' >/tmp/server.log &
sleep 1000 &
sleeper=$!
# The server first waits for random numbers, and a client that finds none never ends.
for _ in $(seq 30); do
	grep -q 'Ready to accept' /tmp/server.log || sleep 1
done
contains "the server's log" "$(cat /tmp/server.log)" 'Ready to accept'

serve >/dev/null
# The client's clock has steps of 1 ms, so the runs that small targets rest on are longer.
requests=40000
echo "$(serve) 1 off"
under "-a -f, never called" -a -f $NEVER_CALLED
requests=10000
under "-a" -a
under "-a --sample" -a --sample
under "-p, of a task that sleeps" -p $sleeper
under "-a -g tcp_sendmsg" -a -g tcp_sendmsg
under "-a -g, never called" -a -g $NEVER_CALLED

# A budget takes a while to settle. The run after that is long enough to have several checks in it.
funcprof record -o /tmp/profile -a --overhead 2% 2>/tmp/budget &
requests=40000
serve >/dev/null
writes=$(field __x64_sys_write hits)
serve >/dev/null
busy=$(status busy_ns) cost=$(status overhead_ns)
rate=$(serve)
busy=$(($(status busy_ns) - busy)) cost=$(($(status overhead_ns) - cost))
at_least "writes counted under the budget" $(($(field __x64_sys_write hits) - writes)) \
	$((2 * requests))
kill -INT $!
wait $!
echo "$rate $(awk "BEGIN { printf \"%.3f\", $busy / ($busy - $cost) }") -a --overhead 2%"
cat /tmp/budget >&2
