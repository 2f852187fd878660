// SPDX-License-Identifier: GPL-2.0
/*
 * The columns of funcprof/waits/waits, and the names of what is in a key.
 */
#include <linux/glob.h>

#include "collectors/waits/waits.h"

static const char * const kind_names[] = {
	[FUNCPROF_WAIT_INTERRUPTIBLE]	= "interruptible",
	[FUNCPROF_WAIT_UNINTERRUPTIBLE]	= "uninterruptible",
	[FUNCPROF_WAIT_IDLE]		= "idle",
	[FUNCPROF_WAIT_PREEMPTED]	= "preempted",
	[FUNCPROF_WAIT_WOKEN]		= "woken",
	[FUNCPROF_WAIT_NEW]		= "new",
};

/* The functions that only carry a wake-up out. The waker's function is the one that calls them. */
static const char * const waking_code[] = {
	"__traceiter_sched_waking", "trace_sched_waking", "try_to_wake_up", "wake_up_*",
	"__wake_up*", "swake_up_*", "*_wake_function", "wake_*_function", "complete",
	"complete_all", "complete_with_flags", "pollwake", "ep_poll_callback", "rcuwait_wake_up",
	"mutex_unlock", "__mutex_unlock_slowpath", "rwsem_wake", "up", "__up", "up_read",
	"up_write", NULL
};

/* Those that only carry a preemption out. The waiter's function is the one that they came upon. */
static const char * const preempting_code[] = {
	"preempt_schedule*", "_raw_*_unlock*", "*irqentry_exit_cond_resched", "irqentry_exit",
	"sysvec_*", "asm_sysvec_*", "common_interrupt", "asm_common_interrupt",
	"arm64_preempt_schedule_irq", "arm64_exit_to_kernel_mode*", "el1_interrupt",
	"el1h_64_irq*", NULL
};

/* Whether @frame is in one of the kernel's functions that @globs match: 1, 0 or -ENOMEM. */
static int is_among(struct funcprof_namer *namer, unsigned long frame, const char * const *globs)
{
	const struct funcprof_place *place = funcprof_symtab_lookup(&namer->symtab, frame - 1);

	if (!place)
		return -ENOMEM;
	if (strcmp(place->symbol->module, "vmlinux"))
		return 0;
	/* Without a suffix of the compiler's, such as .isra.0. */
	strscpy(namer->scratch, place->symbol->name, strcspn(place->symbol->name, ".") + 1);
	while (*globs && !glob_match(*globs, namer->scratch))
		globs++;
	return !!*globs;
}

struct stack {
	const unsigned long	*frames;
	unsigned int		count;
};

/* Drop the innermost frames of @stack that are among @globs, but never its last. */
static int drop_frames(struct funcprof_namer *namer, struct stack *stack, const char * const *globs)
{
	int found = 0;

	while (stack->count > 1 && (found = is_among(namer, *stack->frames, globs)) > 0) {
		stack->frames++;
		stack->count--;
	}
	return min(found, 0);
}

static int put_function(struct funcprof_namer *namer, const struct stack *stack)
{
	const struct funcprof_place *place = NULL;

	if (stack->count) {
		place = funcprof_symtab_lookup(&namer->symtab, *stack->frames - 1);
		if (!place)
			return -ENOMEM;
	}
	seq_buf_printf(&namer->out, " %s", place ? place->symbol->name : "-");
	return 0;
}

/* Until its task has named it, the row has to wait; after the stop it never will. */
static int put_user_stack(struct funcprof_namer *namer, const struct funcprof_wait_item *stack)
{
	/* Pairs with the release in set_text(). */
	const char *text = smp_load_acquire(&stack->text);

	if (!text && namer->collection->collector->running)
		return -EAGAIN;
	seq_buf_puts(&namer->out, text ?: ";[unknown]");
	return 0;
}

static int name_key(struct funcprof_namer *namer, const void *data)
{
	const struct funcprof_wait_key *key = data;
	struct stack waiter = { key->frames, key->nr_frames };
	struct stack waker = { key->frames + key->nr_frames, key->nr_waker_frames };
	int err;

	if (key->kind == FUNCPROF_USER_STACK)
		return 0;
	err = drop_frames(namer, &waiter, preempting_code) ?:
	      drop_frames(namer, &waker, waking_code);
	if (err)
		return err;

	funcprof_name_text(namer, key->task);
	err = put_function(namer, &waiter);
	seq_buf_printf(&namer->out, " %s %s",
		       key->kind < FUNCPROF_WAIT_PREEMPTED ? "blocked" : "runnable",
		       kind_names[key->kind]);
	funcprof_name_text(namer, key->waker);
	return err ?: put_function(namer, &waker) ?:
	       funcprof_name_stack(namer, waiter.frames, waiter.count) ?:
	       (key->user && key->nr_frames ? put_user_stack(namer, key->user) : 0) ?:
	       funcprof_name_stack(namer, waker.frames, waker.count);
}

static const struct funcprof_column columns[] = {
	{ "id",		FUNCPROF_COLUMN_ID },
	{ "count",	FUNCPROF_COLUMN_COUNT },
	{ "",		FUNCPROF_COLUMN_DURATIONS, offsetof(struct funcprof_wait_item, stats) },
	{ "task function state kind waker waker_function stack waker_stack", FUNCPROF_COLUMN_KEY },
	{}
};

const struct funcprof_layout funcprof_wait_layout = {
	.file		= "waits",
	.columns	= columns,
	.key_offset	= offsetof(struct funcprof_wait_item, key),
	.name		= name_key,
};
