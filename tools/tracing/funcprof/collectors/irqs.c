// SPDX-License-Identifier: GPL-2.0
/* Interrupt dispatch: each handler's delay and run time. */
#include "collectors/collectors.h"

#define HANDLERS .text = "name", .newer = "unhandled", .order = ORDER_BY_KEY, \
	.durations = { { "delay", "hits", "untimed" }, { "run", "hits", NULL } }

/* The titles are those that get a mark in the histograms. */
#define FIGURES(of) "avg_ns=" #of "_avg_ns p50_ns=" #of "_p50_ns p99_ns=" #of "_p99_ns " \
		    "max_ns=" #of "_max_ns"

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
	.pages = {
		{
			.file = "handlers",
			.title = "from the entry to the handler",
			.columns = "irq name hits " FIGURES(delay) " cpu call_time",
			.sort = "max_ns",
			.durations = "delay",
		}, {
			.file = "handlers",
			.title = "in the handler",
			.columns = "irq name hits unhandled " FIGURES(run) " total_ns=run_total_ns",
			.sort = "max_ns",
			.durations = "run",
		},
	},
};

FUNCPROF_DESCRIPTOR(funcprof_irqs);
