// SPDX-License-Identifier: GPL-2.0
/* Interrupt dispatch: each handler's delay and run time. */
#include "collectors/collectors.h"

#define HANDLERS .text = "name", .newer = "unhandled", .order = ORDER_BY_KEY, \
	.durations = { { "delay", "hits", "untimed" }, { "run", "hits", NULL } }

const struct descriptor funcprof_irqs = {
	.folder = "irqs",
	.prefix = "irqs",
	.title = "Interrupt dispatch",
	.needs = "CONFIG_FUNCPROF_IRQS",
	.record_help = "Also save each interrupt handler's delay and run time",
	.defaults = { { "threshold", "0ns" }, { "max_memory_kb", "32768" } },
	.losses = {
		{ "lost_no_entry", "handlers have no delay: no interrupt entry came before them" },
		{ "lost_depth", "handlers were not counted: they were nested too deeply" },
		{ "lost_unseen", "interrupts were not timed: their handlers have no tracepoint" },
	},
	.tables = {
		{
			.file = "handlers", HANDLERS,
			.keys = "irq name position",
			.example = "cpu entry_time call_time",
			.histograms = "histograms",
		}, {
			.file = "per_cpu", HANDLERS,
			.keys = "irq name position cpu",
			.example = "entry_time call_time",
			.minor = true,
		},
		{ .file = "histograms", .text = "name" },
	},
	/* The titles are those that get a mark in the histograms. */
	.pages = {
		{
			.file = "handlers",
			.title = "from the entry to the handler",
			.columns = "irq name hits avg_ns=delay_avg_ns p50_ns=delay_p50_ns "
				   "p99_ns=delay_p99_ns max_ns=delay_max_ns cpu call_time",
			.sort = "max_ns",
			.durations = "delay",
		}, {
			.file = "handlers",
			.title = "in the handler",
			.columns = "irq name hits unhandled avg_ns=run_avg_ns p50_ns=run_p50_ns "
				   "p99_ns=run_p99_ns max_ns=run_max_ns total_ns=run_total_ns",
			.sort = "max_ns",
			.durations = "run",
		},
	},
};

FUNCPROF_DESCRIPTOR(funcprof_irqs);
