// SPDX-License-Identifier: GPL-2.0
/* Waits for 5 ms in read(), under main(), outer() and reads_timer(). */
#pragma GCC optimize("no-omit-frame-pointer,no-optimize-sibling-calls")

#include <stdint.h>
#include <sys/timerfd.h>
#include <unistd.h>

#define WAIT_NS 5000000

static __attribute__((noipa)) int reads_timer(int timer)
{
	uint64_t ticks;

	return read(timer, &ticks, sizeof(ticks)) != sizeof(ticks);
}

static __attribute__((noipa)) int outer(int timer)
{
	const struct itimerspec once = { .it_value.tv_nsec = WAIT_NS };

	return timerfd_settime(timer, 0, &once, NULL) || reads_timer(timer);
}

int main(void)
{
	return outer(timerfd_create(CLOCK_MONOTONIC, 0));
}
