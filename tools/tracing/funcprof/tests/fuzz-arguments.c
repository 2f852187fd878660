// SPDX-License-Identifier: GPL-2.0
/* The parsers of what people type: durations, dates, lists, keys, patterns and escapes. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "base/units.h"
#include "capture/profiler.h"
#include "profile/folder.h"
#include "tests/fuzz.h"
#include "view/functions.h"

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size)
{
	char *text = funcprof_strndup((const char *)data, min_u64(size, 100));
	char *plain = funcprof_unescape(text), printed[UNITS_MAX];
	struct suggestions near = { .wanted = text };
	bool cpus[PROFILE_MAX_CPUS];
	struct keys keys = {};
	double percent;
	u64 ns, again;

	funcprof_mute(true);
	/* A duration as printed can be typed, and is right to three digits. */
	if (!funcprof_parse_duration("-d", text, NSEC_PER_USEC, &ns) && ns < U64_MAX / 2 &&
	    (funcprof_parse_duration("-d", funcprof_format_duration(printed, ns), 1, &again) ||
	     max_u64(ns, again) - min_u64(ns, again) > ns / 190))
		abort();
	for (const char *at = plain; *at; at += funcprof_printable_char(at, strlen(at)))
		if (!funcprof_printable_char(at, strlen(at)))
			abort();
	funcprof_parse_percent("--fail-above", text, &percent);
	funcprof_parse_date("--since", text, &ns);
	funcprof_interval_start(text);
	funcprof_parse_cpus(text, cpus);
	funcprof_parse_keys("--sort", text, &keys);
	funcprof_pattern_matches(text, "ext4_read", "ext4");
	funcprof_suggest(&near, plain);
	free(plain);
	free(text);
	return 0;
}
