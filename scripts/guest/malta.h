/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a Malta kernel needs where QEMU counts instructions. scripts/build-kernel
 * includes this in arch/mips/mti-malta/malta-time.c, of the stock kernel too.
 */
#include <linux/mc146818rtc.h>
#include <linux/sched.h>

#include <asm/idle.h>

/* QEMU counts no-ops without running them, so this is a fast way to let time pass. */
static noinline notrace void pass_time(unsigned int microseconds, bool until_woken)
{
	unsigned int i;

	for (i = 0; i < 4 * microseconds && !(until_woken && need_resched()); i++)
		asm volatile(".rept 240; nop; .endr");
}

/* The boot polls the RTC for two seconds to measure the CPU's clock, which would take minutes. */
#define CMOS_READ(address)	(pass_time(10, false), CMOS_READ(address))

/* When the timer ends a "wait", QEMU 7.2 first skips to the next wrap of it, and hangs there. */
static notrace void idle_without_wait(void)
{
	raw_local_irq_enable();
	pass_time(1000, true);
	raw_local_irq_disable();
}

static int __init choose_idle(void)
{
	if (strstr(saved_command_line, "funcprof_icount"))
		cpu_wait = idle_without_wait;
	return 0;
}
early_initcall(choose_idle);
