# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# What the tests of other users of ftrace share. Source it after lib.sh.

# The one that the neighbour hooks.
function=fpw_arguments

# beside_the_profiler ATTACH CHECK DETACH: CHECK passes with the profiler stopped, and in each
# of its modes, whether it or the neighbour came first. CHECK calls $function twice.
beside_the_profiler() {
	local mode

	only "$function"
	start
	$1
	echo "attached after a start"
	$2
	stop
	equal "hits" "$(field "$function" hits)" 2
	echo "stopped"
	$2
	for mode in time paths count sample; do
		echo "attached before a start in $mode mode"
		echo $mode >funcprof/mode
		start
		$2
		stop
		equal "hits" "$(field "$function" hits)" 2
		no_losses
	done
	$3
}

# The instructions that a call of fpw_empty takes in each mode, and with the profiler stopped.
costs_of_another_function() {
	local mode

	only fpw_empty "$function"
	for mode in time count stopped; do
		[ $mode = stopped ] || { echo $mode >funcprof/mode; start; }
		printf '%s ' $((($(least_result work empty 2000) + 1000) / 2000))
		stop
	done
}

# slows_nothing_else ATTACH DETACH
slows_nothing_else() {
	local alone

	need_exact
	alone=$(costs_of_another_function)
	$1
	equal "a call of another function" "$(costs_of_another_function)" "$alone"
	$2
}
