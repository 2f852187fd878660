#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# funcprof list, on the miniature kernel in tests/list/, built here for several machines.
# shellcheck disable=SC2317

# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"

WORK=$(realpath "$(mktemp -d)")
trap 'rm -rf "$WORK"' EXIT
TREE=$WORK/linux
cp -r "$SOURCE/tests/list" "$TREE"
cat >"$TREE/include/linux/attributes.h" <<'END'
/* Kept, called and under its own name, however simple. */
#define __kept __attribute__((__noinline__, __used__))
#define __in_section(name) __attribute__((__section__(name)))
#define __rarely __attribute__((__cold__))
#define __inlined inline __attribute__((__always_inline__))
#define __not_inlined __attribute__((__noinline__))
#define __alias_of(name) __attribute__((__alias__(#name)))
END
export HOME=$WORK/home

# build NAME SOURCE_PREFIX COMPILER...: sets K to a folder with vmlinux and my-driver.ko.
build() {
	local file flags=(-O2 -g -fno-pic -fno-stack-protector "-I$2/include")

	K=$WORK/$1
	[ ! -d "$K" ] || return 0
	mkdir "$K"
	for file in kernel/{head.S,core.c,leaf.c} arch/kernel/core.c \
		drivers/{first,second,third}.c; do
		(cd "$K" && "${@:3}" "${flags[@]}" -c "$2/$file" -o "${file//\//-}.o")
	done
	ld.lld --build-id=sha1 --emit-relocs -e entry -o "$K/vmlinux" \
		"$K"/kernel-{head.S,core.c,leaf.c}.o "$K"/arch-*.o
	ld.lld --build-id=sha1 -r -o "$K/my-driver.ko" "$K"/drivers-*.o
}

native() {
	build native "$TREE" gcc -gdwarf-5
}

list() {
	funcprof list -k "$K/vmlinux" -M "$K/my-driver.ko" "$@"
}

headers() {
	list "$@" | grep '^<' | sed "s|$TREE/||" | xargs
}

build_id() {
	readelf -n "$1" | sed -n 's/.*Build ID: //p'
}

# address FILE SYMBOL [NTH]
address() {
	echo $((0x$(readelf -sW "$1" | awk -v name="$2" '$8 == name { print $2 }' | sort |
		sed -n "${3:-1}p")))
}

offset() {
	echo $(($(address "$K/vmlinux" "$@") - $(address "$K/vmlinux" _stext)))
}

# site FILE FUNCTION CALLEE NTH: the return address of that call, from its relocation.
site() {
	local start at after=4 count=0

	start=$(address "$1" "$2")
	! readelf -h "$1" | grep -q MIPS || after=8
	for at in $(readelf -rW "$1" | awk -v name="$3" \
		'/^Relocation/ { text = $3 ~ /\.text.$/ } text && $5 == name { print $1 }' |
		sort); do
		((0x$at < start || ++count != $4)) || echo $((0x$at - start + after))
	done
}

# profile ROW... <PATHS: writes the file "data". A row is "function module offset hits total_ns".
profile() {
	cat >data <<-END
		funcprof profile 1
		==> build_ids <==
		my_driver: $(build_id "$K/my-driver.ko")
		==> status <==
		kernel: 0.0.0-fixture
		build_id: $(build_id "$K/vmlinux")
		==> functions <==
		function module offset hits total_ns
		$(printf '%s\n' "$@")
		==> paths <==
		id parent function module offset caller caller_module caller_offset site \
		hits total_ns self_ns sleep_ns irq_ns
		$(sed 's/$/ 0 0 0/')
		==> end <==
	END
}

# The columns that name a function of vmlinux, and those for a call that it makes.
named() {
	echo "$1 vmlinux $(offset "$@")"
}

call() {
	echo "$(named "$2") $(named "$1") $(site "$K/vmlinux" "$@")"
}

# calls ARGUMENT...: "line:hits:total_ns" for each line that made calls.
calls() {
	list -i data --format json "$@" |
		jq \
		-r '[.lines[] | select(.hits > 0) | "\(.line):\(.hits):\(.total_ns)"] | join(" ")'
}

two_sites_profile() {
	profile "$(named two_sites) 30 400000" "$(named leaf) 47 330700" <<-END
		1 0 $(named two_sites) - - 0 0 30 400000
		2 1 $(call two_sites leaf 1) 30 30000
		3 1 $(call two_sites leaf 2) 10 300000
		4 0 $(call two_sites leaf 1) 7 700
	END
}

test_numbers_a_function_from_its_start_and_only_where_there_is_code() {
	native
	list two_sites >out
	assert_equal "<two_sites@$TREE/kernel/core.c:0>" "$(sed -n 1p out)"
	assert_equal "$(sed -n 9,19p "$TREE/kernel/core.c")" "$(sed 1d out | cut -c10-)"
	assert_equal '0 5 6 7 9' "$(sed 1d out | cut -c1-7 | grep -vwE '1|2|10' | xargs)"
}

test_takes_every_form_of_range() {
	native
	for range in 5-7 5+3; do
		assert_output list two_sites:$range <<-END
			<two_sites@$TREE/kernel/core.c:5>
			      5  	sum = leaf('}');
			      6  	if (value)
			      7  		sum += leaf(value);
		END
	done
	assert_equal 7 "$(list two_sites:5 | wc -l)"
	assert_equal '<two_sites@kernel/core.c:3>' "$(headers two_sites@kernel/core.c:3)"
	assert_equal 60 "$(list kernel/core.c | wc -l)"
	assert_equal '<kernel/core.c:1>' "$(headers kernel/core.c)"
}

test_numbers_a_file_and_by_source_absolutely() {
	native
	for wanted in kernel/core.c:16-18 '--by-source two_sites:7-9'; do
		# shellcheck disable=SC2086
		assert_output list $wanted <<-END
			<$TREE/kernel/core.c:16>
			     16  		sum += leaf(value);
			$(printf '%9s' '')
			     18  	return sum + 1;
		END
	done
}

assert_header_is_input() {
	local header

	list "$1" >first
	header=$(sed -n 's/^<\(.*\)>$/\1/p' first)
	assert_output list "$header" <first
}

test_takes_its_own_headers_as_input() {
	native
	for wanted in two_sites:4 twin@arch/kernel/core.c helper:1 kernel/core.c:50 aka cloned; do
		assert_header_is_input $wanted
	done
}

test_lists_every_function_of_a_name_unless_a_file_picks_one() {
	native
	assert_equal '<twin@arch/kernel/core.c:0> <twin@kernel/core.c:0>' "$(headers twin)"
	assert_equal "$(headers twin)" "$(headers twin@core.c)"
	assert_equal '<twin@kernel/core.c:0>' "$(headers twin@kernel/core.c)"
	assert_equal '<twin@kernel/core.c:0>' "$(headers twin@./arch/../kernel/core.c)"
	assert_equal '<twin@arch/kernel/core.c:0>' "$(headers twin@/other/arch/kernel/core.c)"
	assert_error 'twin is in arch/kernel/core.c, kernel/core.c' list twin@leaf.c
	assert_error '2 files are called core.c' list core.c:3
	# The range fits only one of them.
	assert_error 'past the end of twin in kernel/core.c' list twin:5
	assert_contains "$(cat stdout)" "<twin@$TREE/arch/kernel/core.c:5>"
}

test_says_where_a_function_was_inlined() {
	native
	list helper:2+1 >out
	assert_output cat out <<-END
		<helper@$TREE/include/linux/fixture.h:2>
		# Inlined into twin at arch/kernel/core.c:8
		# Inlined into inlines at kernel/core.c:23
		# Inlined into inlines at kernel/core.c:24
		      2  	return leaf(value) + 1;
	END
}

test_finds_clones_aliases_macros_and_assembly() {
	native
	clone=$(readelf -sW "$K/vmlinux" | grep -o 'cloned\..*')
	assert_contains "$(list cloned)" "# Compiled as $clone"
	assert_equal '<cloned@kernel/core.c:0>' "$(headers "$clone")"
	assert_error 'there is no function cloned.isra.7' list cloned.isra.7
	assert_equal '<tail@kernel/core.c:0>' "$(headers aka)"
	assert_equal '      0  DEFINE_GETTER(seven)' "$(list get_seven | sed 1d)"
	assert_equal '      0  int end(void) { return 0; }' "$(list end | sed 1d)"
	assert_equal "<$TREE/kernel/head.S:8> 8 nop 10 nop" "$(list entry | xargs)"
}

test_lists_a_body_that_follows_an_empty_line() {
	native
	assert_contains "$(list spaced)" 'return value * 7;'
}

test_gives_each_call_site_its_own_figures() {
	native
	two_sites_profile
	assert_output list -i data two_sites:5-7 <<-END
		<two_sites@$TREE/kernel/core.c:5>
		# two_sites: hits 30, total 400 us
		#        hits     total    line
		           37   30.7 us       5  	sum = leaf('}');
		                              6  	if (value)
		>          10    300 us       7  		sum += leaf(value);
	END
	assert_equal '14:37:30700 16:10:300000' "$(calls kernel/core.c)"
	assert_equal 'two_sites,kernel/core.c,16,1,10,300000' \
		"$(list -i data --format csv two_sites:7+1 | sed 1d | cut -d, -f1-6)"
}

test_gives_namesakes_their_own_figures() {
	native
	profile "$(named twin 1) 10 1000" "$(named twin 2) 20 4000" </dev/null
	assert_contains "$(list -i data twin@kernel/core.c)" '# twin: hits 10, total 1.00 us'
	assert_contains "$(list -i data twin@arch/kernel/core.c)" '# twin: hits 20, total 4.00 us'
	assert_equal 2 "$(list -i data twin | grep -c hits)"
	assert_contains "$(list -i data tail 2>stderr)" '# data has no calls of it.'
	assert_contains "$(cat stderr)" 'record with --paths'
}

test_shows_a_call_from_inlined_code_on_both_lines() {
	native
	profile "$(named leaf) 5 900" <<-END
		1 0 $(call inlines leaf 1) 2 200
		2 0 $(call inlines leaf 2) 3 700
	END
	assert_equal '23:2:200 24:3:700' "$(calls inlines)"
	assert_equal '16:5:900' "$(calls helper)"
}

test_counts_the_time_of_a_recursion_once() {
	build plain "$TREE" gcc -fno-inline
	profile "$(named recurse) 3 1000" <<-END
		1 0 $(named recurse) - - 0 0 1 1000
		2 1 $(call recurse 'recurse' 1) 1 600
		3 2 $(call recurse 'recurse' 1) 1 200
	END
	assert_equal '30:2:600' "$(calls recurse)"
}

test_places_tail_calls_or_says_that_it_cannot() {
	native
	profile "$(named tail) 9 1000" <<-END
		1 0 $(named tail) - - 0 0 9 1000
		2 1 $(named leaf) - - 0 0 4 400
		3 1 $(named other) - - 0 0 3 90
		4 1 $(named complain) - - 0 0 2 50
	END
	assert_equal '37:4:400 38:3:90' "$(calls tail)"
	assert_contains "$(list -i data tail)" 'indirect tail calls: hits 2, total 50 ns'
}

test_counts_the_cold_part_with_its_function() {
	build cold "$TREE" gcc -freorder-blocks-and-partition
	assert_contains "$(list has_cold)" '# Compiled as has_cold, has_cold.cold'
	assert_equal '<has_cold@kernel/core.c:0>' "$(headers has_cold.cold)"
	profile "$(named complain) 2 80" <<-END
		1 0 $(call has_cold.cold complain 1) 2 80
	END
	assert_equal '49:2:80' "$(calls has_cold)"
}

# The loader puts .text.other after .text, and init text on a page of its own.
check_module() {
	local ko=$K/my-driver.ko sites size align

	sites="driver_sites my_driver $(address "$ko" driver_sites)"
	size=$(readelf -SW "$ko" | sed -n 's/.*\] \.text //p' | awk '{ print $4 }')
	align=$(readelf -SW "$ko" | awk '/\] \.text\.other / { print $NF }')
	profile "probe my_driver 0 1 10" "probe my_driver 65536 3 30" "$sites 6 900" \
		"probe my_driver $(((0x$size + align - 1) / align * align)) 2 20" <<-END
			1 0 $(named leaf) $sites $(site "$ko" driver_sites leaf 1) 6 100
			2 0 $(named leaf) $sites $(site "$ko" driver_sites leaf 2) 6 500
		END
	assert_equal 'first 1 second 2 third 3' \
		"$(list -i data probe |
			sed -n 's/^<.*\/\(.*\)\.c:0>/\1/p; s/.*: hits \(.\).*/\1/p' | xargs)"
	assert_equal '11:6:100 12:6:500' "$(calls driver_sites)"
}

check_build() {
	build "$@"
	assert_equal 2 "$(list twin | grep -c '^<twin@/')"
	assert_equal 3 "$(list helper | grep -c '^# Inlined into')"
	assert_equal '5 6 7' "$(list two_sites:3-8 | sed 1d | cut -c1-7 | xargs)"
	two_sites_profile
	assert_equal '14:37:30700 16:10:300000' "$(calls two_sites)"
	check_module
}

test_tells_a_modules_namesakes_apart() {
	native
	check_module
	assert_contains "$(list driver_sites)" '# Compiled as driver_sites [my_driver]'
}

test_reads_dwarf_4_with_relative_paths() {
	check_build dwarf4 ../linux gcc -gdwarf-4
	assert_header_is_input twin@kernel/core.c
}

test_reads_compressed_dwarf() {
	native
	objcopy --compress-debug-sections "$K/vmlinux" vmlinux
	list helper | assert_output funcprof list -k vmlinux helper
}

test_reads_arm64() {
	check_build arm64 "$TREE" clang --target=aarch64-linux-gnu
}

test_reads_32_bit_big_endian_mips() {
	check_build mips "$TREE" clang --target=mips-linux-gnu -mno-abicalls -gdwarf-4
}

test_finds_modules_by_folder_name_file_or_modules_order() {
	native
	mkdir -p modules/deep
	gzip <"$K/my-driver.ko" >modules/deep/my-driver.ko.gz
	list driver_sites >expected
	assert_output funcprof list -k "$K" -M modules driver_sites <expected
	assert_output funcprof list -M modules -m my-driver driver_sites <expected
	assert_output funcprof list -m "$K/my-driver.ko" driver_sites <expected
	assert_error 'there is no function twin in my_driver' list -m my_driver twin
	cp "$K/vmlinux" "$K/my-driver.ko" .
	assert_error "for a module's, give -m" funcprof list driver_sites
	echo my-driver.o >modules.order
	assert_output funcprof list driver_sites <expected
	assert_error 'found no file of the module absent' list -m absent twin
	assert_error 'is no module and holds none' funcprof list -M "$TREE" twin
}

test_finds_debug_information_by_build_id_or_beside_a_stripped_file() {
	native
	two_sites_profile
	list -i data two_sites >expected
	assert_error 'found no vmlinux with debug information for data' funcprof list \
		-i data two_sites
	objcopy --strip-debug "$K/vmlinux" stripped
	assert_error 'stripped has no debug information' funcprof list -k stripped two_sites
	objcopy --only-keep-debug "$K/vmlinux" stripped.debug
	assert_output funcprof list -k stripped -i data two_sites <expected

	id=$(build_id "$K/vmlinux")
	mkdir -p ".debug/.build-id/${id:0:2}/${id:2}"
	mv stripped.debug ".debug/.build-id/${id:0:2}/${id:2}/debug"
	HOME=$PWD assert_output funcprof list -i data two_sites <expected
	HOME=$PWD assert_output funcprof list -k stripped -i data two_sites <expected

	objcopy --only-keep-debug "$K/my-driver.ko" my-driver.ko.debug
	list probe | assert_output funcprof list -m my-driver.ko.debug probe
}

test_names_both_build_ids_when_they_differ() {
	native
	check_module
	recorded=$K
	build plain "$TREE" gcc -fno-inline
	assert_error "has build id $(build_id "$K/vmlinux"), but vmlinux in data has $(
		build_id "$recorded/vmlinux")" list -i data twin
	assert_error "has build id $(build_id "$K/my-driver.ko"), but my_driver in data has $(
		build_id "$recorded/my-driver.ko")" \
		funcprof list -k "$recorded" -M "$K" -i data probe
	assert_equal '' "$(cat stdout)"
}

test_says_when_a_profiled_namesake_cannot_be_listed() {
	native
	profile "$(named twin) 1 10" 'twin absent 0 2 20' 'lonely absent 16 3 30' </dev/null
	assert_status 0 list -i data twin
	assert_contains "$(cat stderr)" 'there is another twin; found no file of the module absent'
	assert_error 'found no file of the module absent' list -i data lonely
}

test_report_gives_the_source_of_namesakes_or_of_all() {
	native
	profile "$(named twin 1) 1 30" "$(named twin 2) 2 20" "$(named aka) 3 10" \
		'probe absent 0 4 5' </dev/null
	assert_output funcprof report -i data -k "$K" --format csv --columns function,source <<-END
		function,source
		twin,kernel/core.c:4
		twin,arch/kernel/core.c:6
		aka,kernel/core.c:34
		probe,
	END
	funcprof report -i data -k "$K" >out
	assert_equal 'twin (kernel/core.c:4) twin (arch/kernel/core.c:6)' \
		"$(grep -o '[a-z]* (.*core.c.*' out | xargs)"
	assert_contains "$(funcprof report -i data -M "$K")" "twin (offset $(offset twin))"
	assert_error 'found no vmlinux' funcprof report -i data --srcline
}

test_takes_the_source_from_another_folder() {
	cp -r "$TREE" old
	build moved "$PWD/old" gcc
	mv old new
	assert_error "the source file $PWD/old/kernel/core.c is missing" list two_sites
	list -s new twin@kernel/core.c >first
	assert_equal "<twin@$PWD/new/kernel/core.c:0>" "$(sed -n 1p first)"
	assert_output list -s new "twin@$PWD/new/kernel/core.c:0" <first
	assert_error 'kernel/core.c is not in' list -s new/drivers two_sites
	assert_error 'cannot read nowhere' list -s nowhere two_sites

	sed -i '1i /* \x1b[2J */' new/kernel/core.c
	touch -d '+1 hour' new/kernel/core.c
	assert_status 0 list -s new two_sites
	assert_contains "$(cat stderr)" 'line 9 does not name two_sites: it may have changed'
	assert_contains "$(list -s new kernel/core.c:1+1)" '/* \033[2J */'
	sed -i '5,$d' new/kernel/core.c
	assert_error 'has only 4 lines' list -s new two_sites
}

test_explains_bad_input() {
	native
	assert_error \
		'there is no function two_site in vmlinux or the modules; did you mean two_sites' \
		list two_site
	assert_error 'comes from a file kernel/absent.c' list kernel/absent.c:1
	assert_error 'past the end of two_sites in kernel/core.c, whose last line is 10' \
		list two_sites:11
	assert_error 'core.c, whose last line is 59' list kernel/core.c:60-61
	assert_status 0 list two_sites:9-99
	assert_contains "$(cat stderr)" 'goes past the end'
	assert_equal 3 "$(wc -l <stdout)"
	for wanted in twin: twin:x twin:1- twin:-1 twin:1+2+3 twin:99999999999999999999; do
		assert_error 'has no valid range' list $wanted
	done
	for wanted in twin:3-2 twin:3+0; do
		assert_error 'ends before it starts' list $wanted
	done
	for wanted in '' :3 @core.c twin@ .cold; do
		assert_error 'lacks a name' list "$wanted"
	done
	assert_error 'name a function or a file' list
	assert_error 'cannot read absent: No such file' funcprof list -k absent twin
	assert_error 'is neither a vmlinux nor a folder with one' funcprof list -k . twin
	assert_error "cannot read $TREE/kernel/core.c" funcprof list -k "$TREE/kernel/core.c" twin
}

test_survives_a_damaged_line_table() {
	local start size status

	native
	read -r start size < <(readelf -SW "$K/vmlinux" | sed -n 's/.*\] \.debug_line //p' |
		awk '{ print "0x" $3, "0x" $4 }')
	for ((at = 0; at < size && at < 400; at += 7)); do
		cp "$K/vmlinux" vmlinux
		printf '%b' "\\x$((at % 2 ? 0 : 99))\\xff" |
			dd of=vmlinux bs=1 seek=$((start + at)) conv=notrunc status=none
		status=0
		funcprof list -k vmlinux helper >stdout 2>stderr || status=$?
		[ $status = 0 ] || [ $status = 2 ] || fail "status $status at byte $at" \
			"$(cat stderr)"
	done
}

test_a_module_under_zstd_is_read_or_refused_for_that() {
	native
	zstd -q -o my-driver.ko.zst "$K/my-driver.ko"
	funcprof list -m ./my-driver.ko.zst -k "$K/vmlinux" drivers/first.c >out 2>&1 ||
		assert_contains "$(cat out)" 'too old for zstd; unpack it with unzstd'
}

test_a_section_that_ends_in_an_inlined_lock_helper_has_the_callers_line() {
	local at line

	native
	at=$(site "$K/vmlinux" guarded aka 1)
	cat >data <<-END
		==> irqsoff/worst <==
		rank max_ns count total_ns start start_module start_offset
		1 9 1 9 guarded+$(printf %#x "$at") vmlinux $(($(offset guarded) + at))
	END
	line=$(grep -n 'queue_lock(value)' "$TREE/kernel/leaf.c" | cut -d: -f1)
	assert_equal "kernel/leaf.c:$line" "$(funcprof irqsoff -i data -k "$K/vmlinux" \
		--format json | jq -r '.worst[0].start_source')"
}

test_the_html_report_holds_the_source_with_the_times_of_list() {
	native
	two_sites_profile
	assert_status 0 funcprof export data --format html -k "$K/vmlinux"
	assert_contains "$(cat stderr)" 'holds the source of 2 of 2 functions'
	assert_equal "$(calls two_sites) kernel/core.c:9         sum = leaf('}');" \
		"$(sed -n '/id="sources"/,/<\/script>/p' stdout | sed 's/<[^>]*>//g' | jq -r '.[0] |
			(.calls | to_entries | map("\(.key):\(.value[0]):\(.value[1])") |
				join(" ")) +
			" \(.file):\(.first) \(.lines[5])"')"
	assert_lacks "$(funcprof export data --format html -k "$K/vmlinux" --no-source)" \
		'sum = leaf'
	assert_error 'cannot read absent' funcprof export data --format html -k absent
}

run_tests
