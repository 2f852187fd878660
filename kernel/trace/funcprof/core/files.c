// SPDX-License-Identifier: GPL-2.0
/*
 * The funcprof folder in tracefs, and the two kinds of file in it.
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
		seq_puts(m, reader->view->header);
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

	funcprof_snapshot_free(&reader->snapshot);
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

	return control->show ? control->show(m, control) : 0;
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
		err = control->store(control, strim(text));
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

void __init funcprof_create_view(const char *name, struct dentry *dir,
				 const struct funcprof_view *view)
{
	trace_create_file(name, view->mode ?: TRACE_MODE_READ, dir, (void *)view, &view_fops);
}

void __init funcprof_create_control(struct dentry *dir, const struct funcprof_control *control)
{
	trace_create_file(control->name, control->store ? TRACE_MODE_WRITE : TRACE_MODE_READ, dir,
			  (void *)control, &control_fops);
}

struct dentry *funcprof_dir __initdata;

static int __init funcprof_files_init(void)
{
	/* It fails under lockdown, and has said so. */
	if (tracing_init_dentry())
		return 0;

	funcprof_dir = tracefs_create_dir("funcprof", NULL);
	if (!funcprof_dir)
		return -ENOMEM;

	funcprof_stat_create();
	funcprof_settings_create(funcprof_dir);
	funcprof_status_create(funcprof_dir);
	funcprof_functions_create(funcprof_dir);
	funcprof_paths_create(funcprof_dir);
	return 0;
}
fs_initcall_sync(funcprof_files_init);
