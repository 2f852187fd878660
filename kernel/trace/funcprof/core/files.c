// SPDX-License-Identifier: GPL-2.0
/*
 * The two kinds of file that a collector has in tracefs: views and controls.
 */
#include <linux/tracefs.h>

#include "../../trace.h"
#include "core/files.h"
#include "lib/memory.h"

/* A list of subtree roots, or a cgroup's path, is the longest that can be written. */
#define MAX_WRITE	4096

struct reader {
	const struct funcprof_view	*view;
	struct funcprof_snapshot	snapshot;
};

/* Position 0 is the header. */
static void *view_start(struct seq_file *m, loff_t *pos)
{
	struct reader *reader = m->private;

	if (!*pos)
		return SEQ_START_TOKEN;
	return *pos <= reader->snapshot.nr_rows ? reader->snapshot.rows[*pos - 1] : NULL;
}

static void *view_next(struct seq_file *m, void *row, loff_t *pos)
{
	++*pos;
	return view_start(m, pos);
}

static void view_stop(struct seq_file *m, void *row)
{
}

static int view_show(struct seq_file *m, void *row)
{
	struct reader *reader = m->private;

	if (row == SEQ_START_TOKEN)
		seq_puts(m, reader->snapshot.header ?: reader->view->header);
	else
		reader->view->show(m, &reader->snapshot, row);
	return 0;
}

static const struct seq_operations view_seq_ops = {
	.start	= view_start,
	.next	= view_next,
	.stop	= view_stop,
	.show	= view_show,
};

static int view_release(struct inode *inode, struct file *file)
{
	struct reader *reader = ((struct seq_file *)file->private_data)->private;

	funcprof_symtab_free(&reader->snapshot.symtab);
	return seq_release_private(inode, file);
}

static int view_open(struct inode *inode, struct file *file)
{
	struct reader *reader;
	int err;

	err = tracing_check_open_get_tr(NULL);
	if (err)
		return err;
	reader = __seq_open_private(file, &view_seq_ops, sizeof(*reader));
	if (!reader)
		return -ENOMEM;

	reader->view = inode->i_private;
	err = reader->view->take(&reader->snapshot, reader->view);
	if (err)
		view_release(inode, file);
	return err;
}

static const struct file_operations view_fops = {
	.open		= view_open,
	.read		= seq_read,
	.llseek		= seq_lseek,
	.release	= view_release,
};

static int control_show(struct seq_file *m, void *unused)
{
	const struct funcprof_control *control = m->private;

	guard(mutex)(&control->collector->mutex);
	return control->show ? control->show(m, control) : 0;
}

int funcprof_number_show(struct seq_file *m, const struct funcprof_control *control)
{
	unsigned int value = *(unsigned int *)control->value;

	if (control->names)
		seq_printf(m, "%s\n", control->names[value]);
	else
		seq_printf(m, "%u\n", value);
	return 0;
}

static bool is_frozen(const struct funcprof_control *control)
{
	return control->collector->running && !control->any_time;
}

static int refuse_busy(const struct funcprof_control *control, const char *text)
{
	return __funcprof_refuse(control, text, 0, -EBUSY, &control->collector->busy);
}

/* The value that a number has already can be written at any time. */
int funcprof_number_store(const struct funcprof_control *control, const char *text)
{
	unsigned int *setting = control->value, value;

	if (control->names)
		value = match_string(control->names, -1, text);
	else if (kstrtouint(text, 10, &value))
		value = UINT_MAX;
	if (value < control->min || value > control->max)
		return __funcprof_refuse(control, text, 0, -EINVAL, &control->remedy);

	if (is_frozen(control) && value != *setting)
		return refuse_busy(control, text);
	WRITE_ONCE(*setting, value);
	return 0;
}

static int control_store(const struct funcprof_control *control, const char *text)
{
	int err;

	guard(mutex)(&control->collector->mutex);
	if (is_frozen(control) && control->store != funcprof_number_store)
		return refuse_busy(control, text);
	err = control->store(control, text);
	if (!err && control->changed)
		control->changed(control->collector);
	return err;
}

static int control_open(struct inode *inode, struct file *file)
{
	return tracing_check_open_get_tr(NULL) ?: single_open(file, control_show, inode->i_private);
}

static ssize_t control_write(struct file *file, const char __user *buffer, size_t count,
			     loff_t *pos)
{
	char *text __free(kvfree) = NULL;
	const struct funcprof_control *control = file_inode(file)->i_private;
	int err;

	if (!control->store)
		return funcprof_refuse(control, "", -EINVAL, "This file can only be read");
	if (count >= MAX_WRITE)
		return funcprof_refuse(control, "", -EINVAL, "Too long; write under 4096 bytes");
	if (!count)
		return 0;

	text = funcprof_alloc(count + 1);
	if (!text)
		return -ENOMEM;
	if (copy_from_user(text, buffer, count))
		return -EFAULT;
	if (strlen(text) != count)
		err = funcprof_refuse(control, text, -EINVAL, "Not text: it holds a NUL byte");
	else
		err = control_store(control, strim(text));
	return err ?: count;
}

static const struct file_operations control_fops = {
	.open		= control_open,
	.read		= seq_read,
	.write		= control_write,
	.llseek		= seq_lseek,
	.release	= single_release,
};

int __funcprof_refuse(const struct funcprof_control *control, const char *text, size_t position,
		      int err, const char * const *reason)
{
	char where[64];

	snprintf(where, sizeof(where), "funcprof: %s", control->name);
	tracing_log_err(NULL, where, text, (const char **)reason, 0, position);
	return err;
}

/* The files are for good, and so are the copies. */
int __init funcprof_add_views(struct funcprof_collector *collector, struct dentry *dir,
			      const struct funcprof_view *view)
{
	for (; view && view->name; view++) {
		struct funcprof_view *copy = kmemdup(view, sizeof(*view), FUNCPROF_GFP);

		if (!copy)
			return -ENOMEM;
		copy->collector = collector;
		trace_create_file(view->name, view->mode ?: TRACE_MODE_READ, dir, copy, &view_fops);
	}
	return 0;
}

int __init funcprof_add_controls(struct funcprof_collector *collector, struct dentry *dir,
				 const struct funcprof_control *control)
{
	for (; control && control->name; control++) {
		struct funcprof_control *copy = kmemdup(control, sizeof(*control), FUNCPROF_GFP);

		if (!copy)
			return -ENOMEM;
		copy->collector = collector;
		trace_create_file(copy->name, copy->store ? TRACE_MODE_WRITE : TRACE_MODE_READ, dir,
				  copy, &control_fops);
	}
	return 0;
}
