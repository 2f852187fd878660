// SPDX-License-Identifier: GPL-2.0
/* Turning the kernel's binary records into events. */
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/random.h>

#include "capture/decode.h"
#include "capture/tracefs.h"

#define HEX_DIGITS "0123456789abcdef"
#define WORD_CHARACTERS HEX_DIGITS "ghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
/* The kernel's TASK_COMM_LEN. */
#define COMM_SIZE 16

/* Sets *@symbolic if the event prints the names of functions. */
static int load_format(struct tep_handle *tep, const char *name, bool *symbolic)
{
	char *system __free(free) = funcprof_strndup(name, strcspn(name, ":"));
	char *file __free(free) = funcprof_asprintf("events/%s/%s/format", system, event_of(name));
	char *format __free(free) = funcprof_tracefs_read(file);
	char *whole __free(free) = funcprof_asprintf("%s\n", format ?: "");

	if (!format)
		return -1;
	/* An event whose way of printing is not understood still prints its fields. */
	tep_parse_event(tep, whole, strlen(whole), system);
	if (!tep_find_event_by_name(tep, system, event_of(name)))
		return funcprof_error("cannot make sense of %s; leave %s out", file, name);
	*symbolic |= strcasestr(format, "%ps") || strcasestr(format, "%pf");
	return 0;
}

static int load_layout(struct tep_handle *tep)
{
	char *header __free(free) = funcprof_tracefs_read("events/header_page");

	if (!header)
		return -1;
	tep_set_file_bigendian(tep, tep_is_bigendian());
	tep_set_local_bigendian(tep, tep_is_bigendian());
	tep_parse_header_page(tep, header, strlen(header), sizeof(long));
	tep_set_long_size(tep, tep_get_header_page_size(tep));
	return 0;
}

/* The constant strings that events point to. */
static int load_strings(struct tep_handle *tep)
{
	char *text __free(free) = funcprof_tracefs_read("printk_formats");

	if (!text)
		return -1;
	tep_parse_printk_formats(tep, text);
	return 0;
}

/* After the formats that the user has asked for. */
static int load_namings(struct decoder *decoder, u32 child)
{
	static const char *const events[][2] = {
		{ "task:task_newtask", "comm" }, { "task:task_rename", "newcomm" },
	};
	char comm[COMM_SIZE + 1] = "";
	bool symbolic = false;

	for (size_t i = 0; i < ARRAY_SIZE(events); i++) {
		const char *name = events[i][0] + strlen("task:");
		struct naming *naming = &decoder->namings[i];

		naming->hidden = !tep_find_event_by_name(decoder->tep, "task", name);
		if (naming->hidden && load_format(decoder->tep, events[i][0], &symbolic))
			return -1;
		naming->type = tep_find_event_by_name(decoder->tep, "task", name);
		naming->field = events[i][1];
	}
	if (child && !prctl(PR_GET_NAME, comm))
		funcprof_task_renamed(&decoder->tasks, child, comm);
	return 0;
}

static char *resolve(void *symbols, unsigned long long *address, char **module)
{
	const struct kernel_symbol *symbol = funcprof_kallsyms_find(symbols, *address);

	if (!symbol)
		return NULL;
	*address = symbol->address;
	*module = symbol->module;
	return symbol->name;
}

int funcprof_decoder_init(struct decoder *decoder, const struct event_request *request)
{
	bool unwinds = request->details & (DETAIL_PLACE | DETAIL_STACK), symbolic = false;
	struct tep_handle *tep = tep_alloc();

	*decoder = (struct decoder){ .tep = tep, .details = request->details };
	trace_seq_init(&decoder->text);
	if (!tep || tep_set_function_resolver(tep, resolve, &decoder->symbols))
		funcprof_out_of_memory();
	tep_set_loglevel(TEP_LOG_NONE);
	if (load_layout(tep) || (request->details & DETAIL_TEXT && load_strings(tep)) ||
	    (unwinds && load_format(tep, "ftrace:kernel_stack", &symbolic)))
		return -1;
	for (size_t i = 0; i < request->names.count; i++)
		if (load_format(tep, request->names.items[i], &symbolic))
			return -1;
	if (request->details & DETAIL_RENAMES && load_namings(decoder, request->child))
		return -1;
	decoder->slow_call = tep_find_event_by_name(tep, "funcprof", "slow_call");
	if (symbolic || unwinds)
		funcprof_kallsyms_load(&decoder->symbols);

	/* Early in a boot there may be no entropy. Our own address is random too. */
	if (getrandom(&decoder->secret, sizeof(decoder->secret), GRND_NONBLOCK) < 0)
		decoder->secret = (uintptr_t)decoder;
	return 0;
}

void funcprof_decoder_refresh(struct decoder *decoder)
{
	decoder->symbols.stale = true;
	funcprof_task_names_expire(&decoder->tasks);
}

/* 0 if the event has no such field. */
static u64 get_field(struct tep_event *type, const struct tep_record *record, const char *name)
{
	struct tep_format_field *field = tep_find_field(type, name);
	u64 value;

	if (!field || tep_read_number_field(field, record->data, &value))
		return 0;
	return field->flags & TEP_FIELD_IS_SIGNED && field->size == sizeof(int) ?
	       (u64)(int)value : value;
}

/* Returns @comm, which is empty if the event has no such field. */
static char *get_comm(struct tep_event *type, const struct tep_record *record, const char *name,
		      char comm[COMM_SIZE + 1])
{
	const struct tep_format_field *field = tep_find_field(type, name);

	memset(comm, 0, COMM_SIZE + 1);
	if (field && field->size == COMM_SIZE)
		memcpy(comm, (const char *)record->data + field->offset, COMM_SIZE);
	return comm;
}

/* Returns whether the record is of no further use. */
static bool note_naming(struct decoder *decoder, struct tep_event *type, struct tep_record *record)
{
	char comm[COMM_SIZE + 1];

	for (size_t i = 0; i < ARRAY_SIZE(decoder->namings); i++) {
		const struct naming *naming = &decoder->namings[i];

		if (naming->type != type)
			continue;
		funcprof_task_renamed(&decoder->tasks,
				      get_field(type, record, "pid") ?:
				      (u32)tep_data_pid(decoder->tep, record),
				      get_comm(type, record, naming->field, comm));
		return naming->hidden;
	}
	return false;
}

/* Whether the @length characters at @word spell an address in the upper half. */
static bool is_address(const char *word, size_t length, size_t long_size, u64 *address)
{
	size_t prefix = strncmp(word, "0x", 2) ? 0 : 2, bits = 8 * long_size;

	/* Eight bare digits are more likely a decimal number. */
	if (length - prefix != 2 * long_size || strspn(word + prefix, HEX_DIGITS) < 2 * long_size ||
	    (!prefix && (long_size < sizeof(u64) || *word != 'f')))
		return false;
	*address = strtoull(word, NULL, 16);
	return *address >> (bits - 1) && *address < (U64_MAX >> (64 - bits)) - MAX_ERRNO;
}

/* As the kernel's own %p does, this leaves only whether two addresses are the same. */
static void hide_addresses(const struct decoder *decoder, char *text)
{
	while (*text) {
		size_t length = strspn(text, WORD_CHARACTERS);
		u64 value;

		if (is_address(text, length, tep_get_long_size(decoder->tep), &value)) {
			for (int round = 0; round < 3; round++) {
				value = (value ^ decoder->secret) * 0x9e3779b97f4a7c15ULL;
				value ^= value >> 32;
			}
			value = (u32)value;
			for (size_t i = length; i-- && text[i] != 'x'; value >>= 4)
				text[i] = HEX_DIGITS[value & 0xf];
		}
		text += length ?: 1;
	}
}

static const char *format_text(struct decoder *decoder, struct tep_record *record)
{
	struct trace_seq *text = &decoder->text;

	trace_seq_reset(text);
	tep_print_event(decoder->tep, text, record, "%s", TEP_PRINT_INFO);
	if (text->state != TRACE_SEQ__GOOD)
		funcprof_out_of_memory();
	while (text->len && text->buffer[text->len - 1] == '\n')
		text->len--;
	trace_seq_terminate(text);
	hide_addresses(decoder, text->buffer);
	return text->buffer;
}

/* "function+0x1c" for a return address, or NULL. Free it. */
static char *name_site(struct decoder *decoder, u64 address)
{
	const struct kernel_symbol *symbol = funcprof_kallsyms_find(&decoder->symbols, address - 1);

	return symbol ? funcprof_asprintf("%s+0x%llx", symbol->name, address - symbol->address) :
			NULL;
}

/* The functions between a tracepoint and the buffer. */
static bool is_plumbing(struct decoder *decoder, u64 address)
{
	const struct kernel_symbol *symbol = funcprof_kallsyms_find(&decoder->symbols, address - 1);

	return symbol && (strstr(symbol->name, "trace_event_") == symbol->name ||
			  strstr(symbol->name, "__traceiter_") == symbol->name);
}

static bool is_return_hook(struct decoder *decoder, u64 address)
{
	const struct kernel_symbol *symbol = funcprof_kallsyms_find(&decoder->symbols, address - 1);

	return symbol && (!strcmp(symbol->name, "return_to_handler") ||
			  !strcmp(symbol->name, "funcprof_return"));
}

/*
 * Fills in event->stack, from the frame that returns to @from, or if that is 0,
 * from the tracepoint. Returns the first frame's address, or 0.
 */
static u64 read_stack(struct decoder *decoder, struct tep_record *record, u64 from,
		      struct event *event)
{
	struct tep_event *type = tep_find_event_by_record(decoder->tep, record);
	const struct tep_format_field *frames = tep_find_field(type, "caller");
	size_t size = tep_get_long_size(decoder->tep), count;
	u64 first = 0;

	if (!frames)
		return 0;
	count = min_u64(get_field(type, record, "size"),
			sub_sat(record->size, frames->offset) / size);
	for (size_t i = 0; i < count; i++) {
		char *name __free(free) = NULL;
		const char *at = (const char *)record->data + frames->offset + i * size;
		u64 address = tep_read_number(decoder->tep, at, size);

		/* Without ORC, the return hook stands in the place of that frame. */
		if (from && !first && is_return_hook(decoder, address) &&
		    (i + 1 == count || tep_read_number(decoder->tep, at + size, size) != from))
			address = from;
		if (!first && (from ? address != from : is_plumbing(decoder, address)))
			continue;
		first = first ?: address;
		if (!(decoder->details & DETAIL_STACK))
			break;
		name = name_site(decoder, address);
		funcprof_strings_add(&event->stack, name ?: "?");
	}
	return first;
}

/* Unless the kernel hides its addresses, or this one is no longer in use. */
static const struct kernel_symbol *set_place(struct decoder *decoder, struct event *event, u64 ip)
{
	const struct kernel_symbol *symbol = funcprof_kallsyms_find(&decoder->symbols, ip);

	event->ip = symbol ? ip : 0;
	event->sym = symbol ? symbol->name : NULL;
	return symbol;
}

static void send_slow_call(struct decoder *decoder, struct tep_event *type,
			   struct tep_record *record, struct tep_record *stack, struct event event,
			   const struct event_sink *sink)
{
	u64 site = get_field(type, record, "caller");

	char *caller __free(free) = name_site(decoder, site);
	const struct kernel_symbol *function = set_place(decoder, &event,
							 get_field(type, record, "func"));
	char comm[COMM_SIZE + 1];
	const struct slow_call slow = {
		.function = event.sym,
		.module = function ? function->module ?: "vmlinux" : NULL,
		.caller = caller,
		.duration_ns = get_field(type, record, "duration_ns"),
		.sleep_ns = get_field(type, record, "sleep_ns"),
		.runq_ns = get_field(type, record, "runq_ns"),
		.irq_ns = get_field(type, record, "irq_ns"),
		.retval = get_field(type, record, "retval"),
		.retval_type = get_field(type, record, "retval_type"),
	};

	event.comm = get_comm(type, record, "comm", comm);
	if (stack)
		read_stack(decoder, stack, site, &event);
	event.slow = &slow;
	sink->event(sink->data, &event);
	funcprof_strings_free(&event.stack);
}

void funcprof_decode(struct decoder *decoder, struct tep_record *record, struct tep_record *stack,
		     const struct event_sink *sink)
{
	struct tep_event *type = tep_find_event_by_record(decoder->tep, record);
	struct event event = { .time_ns = record->ts, .cpu = record->cpu };
	const struct task_name *task;
	char name[256];

	/* There is no type if somebody else has written to our instance. */
	if (!type || note_naming(decoder, type, record))
		return;
	snprintf(name, sizeof(name), "%s:%s", type->system, type->name);
	event.name = name;
	event.tid = tep_data_pid(decoder->tep, record);
	task = funcprof_task_name(&decoder->tasks, event.tid);
	event.comm = task->comm;
	event.pid = task->pid;
	if (decoder->details & DETAIL_TEXT)
		event.text = format_text(decoder, record);
	if (type == decoder->slow_call) {
		send_slow_call(decoder, type, record, stack, event, sink);
		return;
	}
	if (stack)
		set_place(decoder, &event, read_stack(decoder, stack, 0, &event));
	sink->event(sink->data, &event);
	funcprof_strings_free(&event.stack);
}

void funcprof_decoder_free(struct decoder *decoder)
{
	funcprof_task_names_free(&decoder->tasks);
	funcprof_kallsyms_free(&decoder->symbols);
	trace_seq_destroy(&decoder->text);
	tep_free(decoder->tep);
}
