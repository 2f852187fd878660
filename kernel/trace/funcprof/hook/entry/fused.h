/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the fused path and its front end, funcprof_64.S or fused_generic.h, pass
 * each other. Every @retp here points to the @ret of one of these structures,
 * which on x86-64 are the stack itself, as the trampolines leave it.
 */
#ifndef _FUNCPROF_FUSED_H
#define _FUNCPROF_FUSED_H

#include <linux/container_of.h>
#include <linux/ftrace.h>

/**
 * struct funcprof_entry - a function that is being entered
 * @flags: its interrupt state
 * @site: its ftrace site, plus FUNCPROF_SITE_BIAS
 * @ret: its return address; a trampoline's once the call is timed
 * @key: what unwinders find its frame by, where that is not the address of @ret
 */
struct funcprof_entry {
	unsigned long	flags;
	unsigned long	site;
	unsigned long	ret;
#ifndef CONFIG_FUNCPROF_TRAMPOLINES
	unsigned long	*key;
#endif
};

/**
 * struct funcprof_return - a function that has returned
 * @flags: its interrupt state
 * @value: what it returned
 * @ret: gets its real return address
 */
struct funcprof_return {
	unsigned long	flags;
	unsigned long	value;
	unsigned long	ret;
};

#define to_entry(retp)		container_of(retp, struct funcprof_entry, ret)
#define to_return(retp)		container_of(retp, struct funcprof_return, ret)

#ifdef CONFIG_FUNCPROF_TRAMPOLINES
#define FUNCPROF_SITE_BIAS	MCOUNT_INSN_SIZE
#define funcprof_entry_key(retp) (retp)
#else
#define FUNCPROF_SITE_BIAS	0
#define funcprof_entry_key(retp) (to_entry(retp)->key)
#endif

static __always_inline unsigned long funcprof_entry_ip(unsigned long *retp)
{
	return to_entry(retp)->site - FUNCPROF_SITE_BIAS;
}

/* Call these with interrupts off. */
void funcprof_fused_enter(unsigned long *retp);
void funcprof_fused_sample(unsigned long *retp);
void funcprof_fused_return(unsigned long *retp);

/* For the calls that funcprof_fused_enter() cannot take; it gets here by the next. */
void funcprof_fused_enter_other(unsigned long *retp);

#ifdef CONFIG_FUNCPROF_FIXED_REGS
/* funcprof_64.S: saves the registers that the trampoline did not. */
void funcprof_fused_miss(unsigned long *retp);
#else
#define funcprof_fused_miss funcprof_fused_enter_other
#endif

#endif /* _FUNCPROF_FUSED_H */
