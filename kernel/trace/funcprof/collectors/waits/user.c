// SPDX-License-Identifier: GPL-2.0
/*
 * A waiter's user frames, and the files that they are in.
 *
 * The scheduler may not look at a task's mappings, and the task may be gone when the table is
 * read. So a task that waits at a new place is asked to name it on its way back to user space.
 */
#include <linux/mm.h>
#include <linux/sched/mm.h>
#include <linux/stacktrace.h>
#include <linux/task_work.h>

#include "collectors/waits/waits.h"
#include "compat/linux.h"
#include "core/format.h"

#ifdef CONFIG_USER_STACKTRACE_SUPPORT

#define MAX_REQUESTS	256
#define UNKNOWN		";[unknown]"

/* A task can take any time to get to one, so they outlast the collections. */
static struct request {
	struct callback_head		work;
	struct funcprof_wait_item	*stack;
	unsigned int			run;
} requests[MAX_REQUESTS];

static DECLARE_BITMAP(requests_in_use, MAX_REQUESTS);

/* The text must fit in a pool's page. */
struct naming {
	struct funcprof_user_key	key;
	char				path[PATH_MAX];
	char				text[3 * SZ_1K];
};

/* The current task is leaving the CPU. */
void funcprof_user_walk(struct funcprof_frames *frames)
{
	frames->count = 0;
	if (current->mm && !(current->flags & (PF_KTHREAD | PF_USER_WORKER | PF_EXITING)))
		frames->count = stack_trace_save_user(frames->items, ARRAY_SIZE(frames->items));
}

/* Append ";0xOFFSET[PATH#INODE]". Returns false if @address is in no code, or for lack of room. */
static bool name_frame(struct naming *naming, struct seq_buf *out, unsigned long address)
{
	struct vm_area_struct *vma = vma_lookup(current->mm, address);
	const char *path;
	size_t size;
	char *room;

	if (!vma || !(vma->vm_flags & VM_EXEC))
		return false;
	path = vma->vm_file ? d_path(file_user_path(vma->vm_file), naming->path, PATH_MAX) : NULL;
	if (IS_ERR_OR_NULL(path))
		return !seq_buf_puts(out, UNKNOWN);

	/* Committing to a buffer that has overflowed is a BUG(). */
	if (seq_buf_printf(out, ";%#llx[",
			   ((u64)vma->vm_pgoff << PAGE_SHIFT) + address - vma->vm_start))
		return false;
	size = seq_buf_get_buf(out, &room);
	seq_buf_commit(out, min_t(size_t, size, string_escape_str(path, room, size,
								  FUNCPROF_ESCAPE_FLAGS,
								  FUNCPROF_ESCAPED)));
	return !seq_buf_printf(out, "#%llu]", (u64)file_user_inode(vma->vm_file)->i_ino);
}

/* Without frame pointers, a walk soon meets a word that is no return address. It ends there. */
static void name_frames(struct naming *naming)
{
	const struct funcprof_user_key *key = &naming->key;
	size_t length = 0;
	struct seq_buf out;
	unsigned int i;

	if (!current->mm || current->self_exec_id != key->exec_id ||
	    mmap_read_lock_killable(current->mm))
		return;
	seq_buf_init(&out, naming->text, sizeof(naming->text) - 1);
	for (i = 0; i < key->nr_frames && name_frame(naming, &out, key->frames[i]); i++)
		length = seq_buf_used(&out);
	mmap_read_unlock(current->mm);
	naming->text[length] = '\0';
}

/* This CPU's store, if the collection that made @request is still recording. */
static struct funcprof_wait_store *store_for(const struct request *request)
{
	struct funcprof_wait_store *store = funcprof_recording_store();

	return store && funcprof_waits_of(store)->run == request->run ? store : NULL;
}

/* With no @text, the stack stays unknown. */
static void set_text(struct funcprof_wait_store *store, struct funcprof_wait_item *stack,
		     const char *text)
{
	size_t size = text ? strlen(text) + 1 : 0;
	char *copy = size ? funcprof_pool_alloc(&store->keyed.base.cursor, size) : NULL;

	if (!copy)
		funcprof_count(store->keyed.base.collection, FUNCPROF_OFF_CPU_LOST_USER_STACKS);
	/* Pairs with the acquire in put_user_stack(). */
	smp_store_release(&stack->text, copy ? memcpy(copy, text, size) : UNKNOWN);
}

/* In the task that was asked, which may sleep now. */
static void answer(struct callback_head *work)
{
	struct naming *naming __free(kvfree) = funcprof_alloc(sizeof(*naming));
	struct request *request = container_of(work, struct request, work);
	struct funcprof_wait_store *store;

	scoped_guard(irqsave) {
		store = store_for(request);
		if (store && naming)
			memcpy(&naming->key, &request->stack->user_key,
			       request->stack->item.key_size);
	}
	if (store && naming)
		name_frames(naming);

	guard(irqsave)();
	store = store_for(request);
	if (store) {
		set_text(store, request->stack, naming ? naming->text : NULL);
		funcprof_store_refill(&store->keyed.base);
	}
	clear_bit_unlock(request - requests, requests_in_use);
}

static bool ask(struct task_struct *task, struct funcprof_wait_item *stack, unsigned int run)
{
	unsigned long i;

	for_each_clear_bit(i, requests_in_use, MAX_REQUESTS) {
		if (test_and_set_bit_lock(i, requests_in_use))
			continue;
		requests[i] = (struct request){ .work.func = answer, .stack = stack, .run = run };
		if (!task_work_add(task, &requests[i].work, FUNCPROF_TWA_RESUME_NO_ALLOC))
			return true;
		clear_bit_unlock(i, requests_in_use);
		break;
	}
	return false;
}

/* The item for these @frames of @task, which is about to run; or NULL for lack of memory. */
const struct funcprof_wait_item *funcprof_user_stack(struct funcprof_wait_store *store,
						     struct task_struct *task,
						     const struct funcprof_frames *frames)
{
	struct funcprof_user_key *key = &store->user_key;
	size_t size = frames->count * sizeof(long);
	struct funcprof_wait_item *stack;

	key->kind = FUNCPROF_USER_STACK;
	key->nr_frames = frames->count;
	key->tgid = task->tgid;
	key->exec_id = task->self_exec_id;
	memcpy(key->frames, frames->items, size);
	stack = funcprof_item_get(&store->keyed, offsetof(struct funcprof_wait_item, user_key), key,
				  offsetof(struct funcprof_user_key, frames) + size);
	if (!stack) {
		funcprof_count(store->keyed.base.collection, FUNCPROF_OFF_CPU_LOST_USER_STACKS);
	} else if (!stack->asked) {
		stack->asked = true;
		if (!ask(task, stack, funcprof_waits_of(store)->run))
			set_text(store, stack, NULL);
	}
	return stack;
}

#endif /* CONFIG_USER_STACKTRACE_SUPPORT */
