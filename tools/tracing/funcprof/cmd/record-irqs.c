// SPDX-License-Identifier: GPL-2.0
/* funcprof record --irqsoff, --preemptoff and --irqs: save interrupt latency with the profile. */
#include "capture/irqs.h"
#include "cmd/capture.h"
#include "symbols/sections.h"

#define OPTION_FIRST_KIND 0x1700

static bool wanted[NR_IRQ_KINDS];

static error_t parse(int key, char *arg __maybe_unused, struct argp_state *state __maybe_unused)
{
	if (key < OPTION_FIRST_KIND || key >= OPTION_FIRST_KIND + NR_IRQ_KINDS)
		return ARGP_ERR_UNKNOWN;
	wanted[key - OPTION_FIRST_KIND] = true;
	return 0;
}

static const struct argp argp = {
	.options = (const struct argp_option[]){
		{ "irqsoff", OPTION_FIRST_KIND + IRQ_IRQSOFF, NULL, 0,
		  "Also save the sections with interrupts off", 0 },
		{ "preemptoff", OPTION_FIRST_KIND + IRQ_PREEMPTOFF, NULL, 0,
		  "Also save the sections with preemption off", 0 },
		{ "irqs", OPTION_FIRST_KIND + IRQ_DISPATCH, NULL, 0,
		  "Also save each interrupt handler's delay and run time", 0 },
		{}
	},
	.parser = parse,
};

static int start(void)
{
	for (int kind = 0; kind < NR_IRQ_KINDS; kind++)
		if (wanted[kind] && (funcprof_irq_find(kind) || funcprof_irq_claim(kind) ||
				     funcprof_irq_configure(kind, &(struct irq_settings){})))
			return -1;
	return 0;
}

static int set_running(bool running)
{
	for (int kind = 0; kind < NR_IRQ_KINDS; kind++)
		if (wanted[kind] && (running ? funcprof_irq_start(kind) : funcprof_irq_stop(kind)))
			return -1;
	return 0;
}

static int save(struct profile *profile)
{
	int result = 0;

	for (int kind = 0; kind < NR_IRQ_KINDS; kind++) {
		struct strings losses = {};

		if (!wanted[kind])
			continue;
		if (funcprof_irq_find(kind) || funcprof_irq_read(kind, profile))
			return -1;
		result |= funcprof_add_section_sources(profile, kind, &(struct debug_options){});
		funcprof_irq_losses(profile, kind, &losses);
		for (size_t i = 0; i < losses.count; i++)
			funcprof_warn("%s", losses.items[i]);
		funcprof_strings_free(&losses);
	}
	return result;
}

static const struct collector interrupts = { &argp, start, save, set_running, NULL };

FUNCPROF_COLLECTOR(interrupts);
