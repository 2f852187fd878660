/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Linux 7.3.
 */
#include <linux/ftrace.h>
#include <linux/hrtimer.h>
#include <linux/hrtimer_rearm.h>
#include <linux/kernel_stat.h>
#include <linux/semaphore.h>

/* fgraph's own entry, which patches/ renames. An fprobe needs the registers. */
int fgraph_enter_regs(unsigned long ret, unsigned long func, unsigned long frame_pointer,
		      unsigned long *retp, struct ftrace_regs *fregs);

/* The entry that architectures call, and the registers among its arguments. */
#define funcprof_graph_enter		function_graph_enter_regs
#define funcprof_graph_regs(fregs)	(fregs)

/* Whether a tracepoint leaves preemption on for its probes. */
#define FUNCPROF_PROBES_ARE_PREEMPTIBLE	1

/* For task_work_add() under the scheduler's locks. */
#define FUNCPROF_TWA_RESUME_NO_ALLOC	TWA_RESUME

/* options/prof-text-offset; it needs kernel/trace/trace.h. */
#define funcprof_shows_text_offsets() \
	(!!(trace_get_global_array()->trace_flags & TRACE_ITER(PROF_TEXT_OFFSET)))

#define funcprof_cpu_time		kcpustat_field
#define funcprof_unbound_wq		system_dfl_wq

/* Program the timer hardware now, if its interrupt has left that for later. */
#define funcprof_rearm_timer		hrtimer_rearm_deferred

/* The rest is for the tests and the example. This is hrtimer_expire_entry's last argument. */
#define funcprof_expiry_time_t		ktime_t

#define funcprof_timer_function(timer)	ACCESS_PRIVATE(timer, function)
#define funcprof_timer_setup		hrtimer_setup
#define funcprof_timer_setup_on_stack	hrtimer_setup_on_stack

/* The waiters are in a ring with no head, and each begins with its link. Needs the lock. */
static inline size_t funcprof_semaphore_waiters(struct semaphore *sem)
{
	return sem->first_waiter ? 1 + list_count_nodes((struct list_head *)sem->first_waiter) : 0;
}
