// SPDX-License-Identifier: GPL-2.0
/* Whatever a record of the right size holds, it can be decoded and printed. */
#include <string.h>

#include "capture/decode.h"
#include "capture/tracefs.h"
#include "tests/fuzz.h"
#include "view/slow.h"
#include "view/timeline.h"

/* More than any of these events has before a part of variable length. */
#define FIXED_BYTES 128
#define SYMBOLS "100 T trace_event_raw\n200 T return_to_handler\n300 t show [m]\n400 t end [m]\n"

static struct decoder decoder;
static const char *const names[] = { SLOW_CALL_EVENT, "test:text", "task:task_rename" };

/* tests/events/ stands in for tracefs, with the formats of those. */
static void start(void)
{
	char *folder __free(free) = funcprof_asprintf("%s/../events", getenv("DATA"));
	struct event_request request = {
		.names = { (char **)names, ARRAY_SIZE(names) },
		.details = DETAIL_TEXT | DETAIL_STACK | DETAIL_RENAMES,
	};

	setenv("FUNCPROF_TRACEFS", folder, 1);
	funcprof_mute(true);
	if (funcprof_tracefs_open(false) || funcprof_decoder_init(&decoder, &request))
		abort();
	funcprof_parse_kallsyms(&decoder.symbols, funcprof_strdup(SYMBOLS));
}

/* A copy of its own, so that a read past its end is noticed. */
static struct tep_record record_of(const char *name, const unsigned char *data, size_t size)
{
	struct tep_record record = { .size = max_u64(size, FIXED_BYTES) };
	unsigned short id = tep_find_event_by_name(decoder.tep, NULL, event_of(name))->id;

	record.data = funcprof_calloc(record.size, 1);
	memcpy(record.data, data, size);
	memcpy(record.data, &id, sizeof(id));
	return record;
}

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size)
{
	const char *name = names[size % ARRAY_SIZE(names)];
	struct stream stream = { stdout, size / ARRAY_SIZE(names) % 3 };
	struct timeline timeline = {
		.stream = stream, .fields = DEFAULT_FIELDS | BIT(FIELD_STACK)
	};
	struct slow_view view = { stream, true };
	size_t first = min_u64(size, FIXED_BYTES);
	struct tep_record record, stack;
	struct event_sink sink;

	if (!decoder.tep)
		start();
	record = record_of(name, data, first);
	stack = record_of("kernel_stack", data + first, size - first);
	sink = funcprof_timeline_begin(&timeline);
	funcprof_decode(&decoder, &record, &stack, &sink);
	if (name == names[0]) {
		sink = funcprof_slow_view_begin(&view);
		funcprof_decode(&decoder, &record, &stack, &sink);
	}
	funcprof_timeline_free(&timeline);
	free(record.data);
	free(stack.data);
	return 0;
}
