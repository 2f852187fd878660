/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Malta's boot polls the RTC for two seconds, to measure the CPU's clock. While
 * QEMU counts instructions that takes minutes, so pad each poll with no-ops,
 * which it counts without running. scripts/build-kernel includes this in
 * arch/mips/mti-malta/malta-time.c, of the stock kernel too.
 */
#include <linux/mc146818rtc.h>

static noinline void pass_ten_microseconds(void)
{
	int i;

	for (i = 0; i < 40; i++)
		asm volatile(".rept 250; nop; .endr");
}

#define CMOS_READ(address)	(pass_ten_microseconds(), CMOS_READ(address))
