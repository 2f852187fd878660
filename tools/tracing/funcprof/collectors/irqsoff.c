// SPDX-License-Identifier: GPL-2.0
/* Sections with interrupts off, and those with preemption off. */
#include "collectors/collectors.h"

#define SECTIONS \
	.defaults = { \
		{ "threshold", "0ns" }, { "limits", "" }, { "range", "" }, { "top", "8" }, \
		{ "max_memory_kb", "512" }, \
	}, \
	.losses = { \
		{ "lost_no_start", "sections were not timed: their start was not seen" }, \
		{ "lost_no_end", "sections were not timed: their end was not seen" }, \
	}, \
	.tables = { \
		{ \
			.file = "worst", \
			.keys = "start start_module end end_module", \
			.example = "start_offset end_offset cpu pid task start_time end_time " \
				   "start_source end_source", \
			.text = "task", \
			.places = "start end", \
			.id = "rank", \
			.durations = { { .name = "", .count = "count" } }, \
			.order = ORDER_BY_MAX, \
			.details = "stacks", \
		}, { \
			.file = "summary", \
			.keys = "cpu", \
			.durations = { { .name = "", .count = "samples" } }, \
			.order = ORDER_BY_KEY, \
			.histograms = "histogram", \
			.fixed_limits = true, \
			.series = "sections", \
		}, \
		{ .file = "histogram" }, \
		{ .file = "stacks", .places = "frame" }, \
	}, \
	.pages = { \
		{ "summary", "all sections", SUMMARY_COLUMNS, "samples", "" }, \
		{ "worst", "the worst sections", WORST_COLUMNS, "max_ns", NULL }, \
	}

const struct descriptor funcprof_irqsoff = {
	.folder = "irqsoff",
	.prefix = "irqsoff",
	.title = "Interrupts off",
	.needs = "CONFIG_FUNCPROF_IRQSOFF",
	.record_help = "Also save the sections with interrupts off",
	SECTIONS,
};

const struct descriptor funcprof_preemptoff = {
	.folder = "preemptoff",
	.prefix = "preemptoff",
	.title = "Preemption off",
	.needs = "CONFIG_FUNCPROF_IRQSOFF and CONFIG_PREEMPT_TRACER",
	.record_help = "Also save the sections with preemption off",
	SECTIONS,
};

FUNCPROF_DESCRIPTOR(funcprof_irqsoff);
FUNCPROF_DESCRIPTOR(funcprof_preemptoff);
