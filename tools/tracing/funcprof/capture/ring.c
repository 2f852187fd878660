// SPDX-License-Identifier: GPL-2.0
/*
 * Reading an instance's per-CPU ring buffers as one stream, in time order.
 *
 * tracefs_iterate_raw_events() will not do: it keeps order only within one call,
 * which a busy buffer never lets end, and it cannot look ahead to a loss.
 */
#include <errno.h>
#include <kbuffer.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "capture/ring.h"

/* Flags in a page's commit word. kbuffer hides them if the page starts with a time stamp. */
#define MISSED_EVENTS BIT(31)
#define MISSED_STORED BIT(30)

struct cursor {
	struct tracefs_cpu *source;
	struct kbuffer *parser;
	char *page;
	struct tep_record next;		/* its data is NULL while there is none */
	struct loss loss;		/* what comes before @next, if @lost */
	bool lost;
};

struct ring {
	struct tracefs_instance *instance;
	struct tep_handle *tep;
	struct cursor *cursors;
	size_t nr_cursors;
	char *held;			/* a record whose page may have been read over */
	int stack_type;
};

static int open_cursor(struct ring *ring, int cpu)
{
	struct cursor *cursor;

	ring->cursors = funcprof_grow(ring->cursors, ring->nr_cursors, sizeof(*ring->cursors));
	cursor = &ring->cursors[ring->nr_cursors++];
	cursor->next.cpu = cpu;
	cursor->source = tracefs_cpu_open(ring->instance, cpu, true);
	cursor->parser = tep_kbuffer(ring->tep);
	if (!cursor->source || !cursor->parser)
		return funcprof_error("cannot open the trace buffer of CPU %d: %m", cpu);
	cursor->page = funcprof_calloc(1, tracefs_cpu_read_size(cursor->source));
	ring->held = ring->held ?: funcprof_calloc(1, tracefs_cpu_read_size(cursor->source));
	return 0;
}

struct ring *funcprof_ring_open(struct tracefs_instance *instance, struct tep_handle *tep)
{
	const struct tep_event *stack = tep_find_event_by_name(tep, "ftrace", "kernel_stack");
	struct ring *ring = funcprof_calloc(1, sizeof(*ring));
	char folder[32];
	int cpu = 0;

	*ring = (struct ring){ .instance = instance, .tep = tep };
	ring->stack_type = stack ? stack->id : -1;
	do {
		if (open_cursor(ring, cpu)) {
			funcprof_ring_close(ring);
			return NULL;
		}
		snprintf(folder, sizeof(folder), "per_cpu/cpu%d", ++cpu);
	} while (tracefs_dir_exists(instance, folder));
	return ring;
}

static void note_loss(const struct ring *ring, struct cursor *cursor)
{
	int word = tep_get_header_page_size(ring->tep);
	u64 commit = tep_read_number(ring->tep, cursor->page + sizeof(u64), word);
	const char *end = cursor->page + kbuffer_start_of_data(cursor->parser) +
			  kbuffer_subbuffer_size(cursor->parser);

	if (!(commit & MISSED_EVENTS))
		return;
	/* After two losses with no record between them, the count is left unknown. */
	cursor->loss.count = commit & MISSED_STORED && !cursor->lost ?
			     tep_read_number(ring->tep, end, word) : 0;
	cursor->loss.cpu = cursor->next.cpu;
	cursor->lost = true;
}

/* Reads pages until the cursor has a record, or its buffer is empty. */
static int fill(const struct ring *ring, struct cursor *cursor)
{
	struct tep_record *next = &cursor->next;

	while (!next->data) {
		int size = tracefs_cpu_read(cursor->source, cursor->page, true);

		/* A CPU that has never been online has no buffer. */
		if (!size || (size < 0 && (errno == EAGAIN || errno == ENODEV)))
			return 0;
		if (size < 0 || kbuffer_load_subbuffer(cursor->parser, cursor->page))
			return funcprof_error("cannot read the trace buffer of CPU %d: %m",
					      next->cpu);
		note_loss(ring, cursor);
		next->data = kbuffer_read_event(cursor->parser, &next->ts);
	}
	next->size = kbuffer_event_size(cursor->parser);
	return 0;
}

static int advance(const struct ring *ring, struct cursor *cursor)
{
	cursor->next.data = kbuffer_next_event(cursor->parser, &cursor->next.ts);
	return fill(ring, cursor);
}

static void tell_loss(struct cursor *cursor, const struct ring_reader *reader)
{
	if (!cursor->lost || !cursor->next.data)
		return;
	cursor->lost = false;
	cursor->loss.until_ns = cursor->next.ts;
	reader->loss(reader->data, &cursor->loss);
}

static bool is_stack(const struct ring *ring, struct tep_record *record)
{
	return record->data && tep_data_type(ring->tep, record) == ring->stack_type;
}

/* A stack that does not come straight after its event is passed over. */
static int take(struct ring *ring, struct cursor *cursor, const struct ring_reader *reader)
{
	struct tep_record record = cursor->next, *next = &cursor->next;

	record.data = memcpy(ring->held, record.data, record.size);
	if (advance(ring, cursor))
		return -1;
	if (!is_stack(ring, &record))
		reader->record(reader->data, &record,
			       !cursor->lost && is_stack(ring, next) ? next : NULL);
	tell_loss(cursor, reader);
	return 0;
}

static struct cursor *earliest(const struct ring *ring, u64 until_ns)
{
	struct cursor *first = NULL;

	for (size_t i = 0; i < ring->nr_cursors; i++) {
		struct cursor *cursor = &ring->cursors[i];

		if (cursor->next.data && cursor->next.ts <= until_ns &&
		    (!first || cursor->next.ts < first->next.ts))
			first = cursor;
	}
	return first;
}

int funcprof_ring_read(struct ring *ring, u64 until_ns, const struct ring_reader *reader)
{
	struct cursor *cursor;

	for (size_t i = 0; i < ring->nr_cursors; i++) {
		if (fill(ring, &ring->cursors[i]))
			return -1;
		tell_loss(&ring->cursors[i], reader);
	}
	while ((cursor = earliest(ring, until_ns)))
		if (take(ring, cursor, reader))
			return -1;
	return 0;
}

/* The sum of those lines of a CPU's statistics that start with one of the NULL-ended @keys. */
static u64 read_stats(const struct ring *ring, size_t cpu, const char *const *keys, u64 scale)
{
	char *file __free(free) = funcprof_asprintf("per_cpu/cpu%zu/stats", cpu);
	char *text __free(free) = tracefs_instance_file_read(ring->instance, file, NULL);
	u64 sum = 0, value;

	for (; text && *keys; keys++) {
		const char *at = strstr(text, *keys);

		if (!at)
			continue;
		at += strlen(*keys);
		if (funcprof_scan_decimal(at + strspn(at, " "), scale, &value))
			sum += value;
	}
	return sum;
}

u64 funcprof_ring_now(const struct ring *ring)
{
	return read_stats(ring, 0, (const char *[]){ "\nnow ts:", NULL }, NSEC_PER_SEC);
}

u64 funcprof_ring_lost(const struct ring *ring)
{
	static const char *const keys[] = {
		"\noverrun:", "\ncommit overrun:", "\ndropped events:", NULL
	};
	u64 lost = 0;

	for (size_t cpu = 0; cpu < ring->nr_cursors; cpu++)
		lost += read_stats(ring, cpu, keys, 1);
	return lost;
}

void funcprof_ring_close(struct ring *ring)
{
	if (!ring)
		return;
	for (size_t i = 0; i < ring->nr_cursors; i++) {
		tracefs_cpu_close(ring->cursors[i].source);
		if (ring->cursors[i].parser)
			kbuffer_free(ring->cursors[i].parser);
		free(ring->cursors[i].page);
	}
	free(ring->cursors);
	free(ring->held);
	free(ring);
}
