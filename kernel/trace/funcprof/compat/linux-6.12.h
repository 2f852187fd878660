/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Linux 6.12. linux-7.3.h explains the names.
 */
#include <linux/ftrace.h>
#include <linux/hrtimer.h>
#include <linux/kernel_stat.h>

int fgraph_enter(unsigned long ret, unsigned long func, unsigned long frame_pointer,
		 unsigned long *retp);

/* fgraph's users get no registers. */
#define fgraph_enter_regs(ret, func, frame_pointer, retp, fregs) \
	((void)(fregs), fgraph_enter(ret, func, frame_pointer, retp))

#define funcprof_graph_enter(ret, func, frame_pointer, retp, ...) \
	function_graph_enter(ret, func, frame_pointer, retp)
#define funcprof_graph_regs(...)	NULL

#define FUNCPROF_PROBES_ARE_PREEMPTIBLE	0

#define FUNCPROF_TWA_RESUME_NO_ALLOC	(TWA_RESUME | TWAF_NO_ALLOC)

#define funcprof_shows_text_offsets()	false

static inline u64 funcprof_cpu_time(enum cpu_usage_stat usage, int cpu)
{
	return kcpustat_field(&kcpustat_cpu(cpu), usage, cpu);
}

/* Only late releases of it have system_dfl_wq. */
#define funcprof_unbound_wq		system_unbound_wq

static inline void funcprof_rearm_timer(void) { }

#define funcprof_expiry_time_t		typeof(ktime_t *)
#define funcprof_timer_function(timer)	((timer)->function)

static inline void funcprof_timer_setup(struct hrtimer *timer,
					enum hrtimer_restart (*function)(struct hrtimer *),
					clockid_t clock, enum hrtimer_mode mode)
{
	hrtimer_init(timer, clock, mode);
	timer->function = function;
}

static inline void funcprof_timer_setup_on_stack(struct hrtimer *timer,
						 enum hrtimer_restart (*function)(struct hrtimer *),
						 clockid_t clock, enum hrtimer_mode mode)
{
	hrtimer_init_on_stack(timer, clock, mode);
	timer->function = function;
}

#define funcprof_semaphore_waiters(sem)	list_count_nodes(&(sem)->wait_list)
