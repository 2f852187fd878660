// SPDX-License-Identifier: GPL-2.0
/* pprof's format: a gzipped Profile message, as its profile.proto defines it. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "export/export.h"
#include "export/protobuf.h"

/* The field numbers of each message. */
enum {
	PROFILE_SAMPLE_TYPE = 1, PROFILE_SAMPLE, PROFILE_MAPPING, PROFILE_LOCATION,
	PROFILE_FUNCTION, PROFILE_STRING, PROFILE_TIME_NANOS = 9, PROFILE_DURATION_NANOS,
	PROFILE_PERIOD_TYPE, PROFILE_PERIOD, PROFILE_COMMENT, PROFILE_DEFAULT_SAMPLE_TYPE,
};

enum { TYPE_NAME = 1, TYPE_UNIT };
enum { SAMPLE_LOCATIONS = 1, SAMPLE_VALUES };
enum { MAPPING_ID = 1, MAPPING_FILE = 5, MAPPING_BUILD_ID, MAPPING_HAS_FUNCTIONS };
enum { LOCATION_ID = 1, LOCATION_MAPPING, LOCATION_LINE = 4 };
enum { LINE_FUNCTION = 1 };
enum { FUNCTION_ID = 1, FUNCTION_NAME, FUNCTION_SYSTEM_NAME };

struct writer {
	FILE *out;
	/* The Profile's fields not yet written; one of them; a field of that one. */
	struct protobuf pending, message, field;
	u64 nr_strings;
	struct profile *modules;	/* a symbol for each mapping, whose id is index + 1 */
};

static void drain(struct writer *writer)
{
	fwrite(writer->pending.bytes, 1, writer->pending.length, writer->out);
	writer->pending.length = 0;
}

static void end_message(struct writer *writer, u32 field)
{
	funcprof_pb_nest(&writer->pending, field, &writer->message);
	drain(writer);
}

/* Returns its index. Fields may come in any order, so strings go out as they are met. */
static u64 add_string(struct writer *writer, const char *text)
{
	char *valid __free(free) = funcprof_unescape(text);

	funcprof_pb_bytes(&writer->pending, PROFILE_STRING, valid, strlen(valid));
	return writer->nr_strings++;
}

static void add_type(struct writer *writer, u32 field, enum weight weight)
{
	const char *unit = funcprof_weights[weight].is_time ? "nanoseconds" : "count";

	funcprof_pb_number(&writer->message, TYPE_NAME,
			   add_string(writer, funcprof_weight_names[weight]));
	funcprof_pb_number(&writer->message, TYPE_UNIT, add_string(writer, unit));
	end_message(writer, field);
}

static u64 mapping_id(struct writer *writer, const struct profile *profile, const char *module)
{
	size_t known = writer->modules->nr_symbols;
	u64 id = funcprof_intern(writer->modules, module, "", 0)->index + 1;

	if (id > known) {
		funcprof_pb_number(&writer->message, MAPPING_ID, id);
		funcprof_pb_number(&writer->message, MAPPING_FILE, add_string(writer, module));
		funcprof_pb_number(&writer->message, MAPPING_BUILD_ID,
				   add_string(writer, funcprof_build_id(profile, module) ?: ""));
		funcprof_pb_number(&writer->message, MAPPING_HAS_FUNCTIONS, true);
		end_message(writer, PROFILE_MAPPING);
	}
	return id;
}

/* One function and one location for each symbol, both with its index as their id. */
static void add_symbols(struct writer *writer, const struct profile *profile,
			const struct profile *names)
{
	/* pprof takes the first mapping for the program. */
	u64 kernel = mapping_id(writer, profile, "vmlinux");

	for (size_t id = 1; id < names->nr_symbols; id++) {
		const struct function *symbol = names->symbols[id];
		u64 name = add_string(writer, symbol->name), mapping = kernel;

		if (*symbol->module && !funcprof_is_label(symbol))
			mapping = mapping_id(writer, profile, symbol->module);

		funcprof_pb_number(&writer->message, FUNCTION_ID, id);
		funcprof_pb_number(&writer->message, FUNCTION_NAME, name);
		/* Given both names, pprof would take a label's brackets for C++ and trim it. */
		if (!funcprof_is_label(symbol))
			funcprof_pb_number(&writer->message, FUNCTION_SYSTEM_NAME, name);
		end_message(writer, PROFILE_FUNCTION);

		funcprof_pb_number(&writer->message, LOCATION_ID, id);
		funcprof_pb_number(&writer->message, LOCATION_MAPPING, mapping);
		funcprof_pb_number(&writer->field, LINE_FUNCTION, id);
		funcprof_pb_nest(&writer->message, LOCATION_LINE, &writer->field);
		end_message(writer, PROFILE_LOCATION);
	}
}

static void add_samples(struct writer *writer, const struct frames *frames)
{
	u32 *stack __free(free) = funcprof_calloc(PROFILE_MAX_DEPTH + 1, sizeof(*stack));
	static const u64 nothing[NR_WEIGHTS];

	for (size_t i = 1; i < frames->count; i++) {
		const struct frame *frame = &frames->items[i];

		stack[frame->depth] = frame->symbol;
		if (!memcmp(frame->self, nothing, sizeof(frame->self)))
			continue;
		for (u32 depth = frame->depth; depth; depth--)
			funcprof_pb_varint(&writer->field, stack[depth]);
		funcprof_pb_nest(&writer->message, SAMPLE_LOCATIONS, &writer->field);
		for (size_t j = 0; j < frames->nr_series; j++)
			funcprof_pb_varint(&writer->field, min_u64(frame->self[j], LLONG_MAX));
		funcprof_pb_nest(&writer->message, SAMPLE_VALUES, &writer->field);
		end_message(writer, PROFILE_SAMPLE);
	}
}

static void add_comments(struct writer *writer, const struct strings *lines)
{
	for (size_t i = 0; i < lines->count; i++)
		funcprof_pb_number(&writer->pending, PROFILE_COMMENT,
				   add_string(writer, lines->items[i]));
}

static void add_header(struct writer *writer, const struct export *export,
		       const struct frames *frames)
{
	u64 duration = funcprof_get_u64(&export->profile->status, "duration_ns");

	add_string(writer, "");
	for (size_t i = 0; i < frames->nr_series; i++)
		add_type(writer, PROFILE_SAMPLE_TYPE, frames->series[i].weight);
	funcprof_pb_number(&writer->pending, PROFILE_DEFAULT_SAMPLE_TYPE,
			   add_string(writer, funcprof_weight_names[export->weight]));
	/* Nothing is sampled: the period is one unit. */
	add_type(writer, PROFILE_PERIOD_TYPE, frames->series[0].weight);
	funcprof_pb_number(&writer->pending, PROFILE_PERIOD, 1);
	funcprof_pb_number(&writer->pending, PROFILE_TIME_NANOS, export->date * NSEC_PER_SEC);
	funcprof_pb_number(&writer->pending, PROFILE_DURATION_NANOS, min_u64(duration, LLONG_MAX));
	add_comments(writer, &export->losses);
	add_comments(writer, &export->notes);
}

int funcprof_export_pprof(const struct export *export, FILE *out)
{
	struct writer writer = { .out = funcprof_open_gzip(out, false) };
	struct frames frames;

	writer.modules = funcprof_profile_new(export->profile->name);
	funcprof_frames_build(&frames, export->profile, NULL, export->weight);

	add_header(&writer, export, &frames);
	add_symbols(&writer, export->profile, frames.names);
	add_samples(&writer, &frames);
	drain(&writer);
	fclose(writer.out);

	funcprof_frames_free(&frames);
	funcprof_profile_free(writer.modules);
	free(writer.pending.bytes);
	free(writer.message.bytes);
	free(writer.field.bytes);
	return 0;
}
