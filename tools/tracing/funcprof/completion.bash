# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Bash completion for funcprof. The command itself knows the words.

_funcprof() {
	local word words=() current=${COMP_WORDS[COMP_CWORD]}

	# Bash splits --format=csv into three words.
	for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
		case $word in
		--)
			mapfile -t COMPREPLY < <([ "$3" != -- ] || compgen -c -- "$current")
			return
			;;
		=) ;;
		*) words+=("$word") ;;
		esac
	done
	[ "$current" != = ] || current=
	mapfile -t COMPREPLY < <(compgen -W "$("$1" --complete "${words[@]}" "$current")" -- "$current")
}

complete -o default -F _funcprof funcprof
