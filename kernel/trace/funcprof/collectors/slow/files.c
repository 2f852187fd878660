// SPDX-License-Identifier: GPL-2.0
/*
 * funcprof/slow_threshold and funcprof/slow_missed.
 */
#include "collectors/functions/control.h"
#include "core/files.h"
#include "hook/slow.h"

/* With its unit, so that what is read can be written back. */
static int threshold_show(struct seq_file *m, const struct funcprof_control *control)
{
	u64 ns = funcprof_slow_threshold();

	seq_printf(m, "%llu%s\n", ns, ns ? "ns" : "");
	return 0;
}

static int threshold_store(const struct funcprof_control *control, const char *text)
{
	u64 ns;
	int err = funcprof_store_duration(control, text, &ns);

	if (err)
		return err;

	guard(mutex)(&funcprof_mutex);
	funcprof_slow_set_threshold(ns);
	return 0;
}

static int missed_show(struct seq_file *m, const struct funcprof_control *control)
{
	seq_printf(m, "%lu\n", funcprof_slow_missed());
	return 0;
}

static const struct funcprof_control threshold = {
	"slow_threshold", threshold_show, threshold_store
};

static const struct funcprof_control missed = { "slow_missed", missed_show };

static int __init slow_files_init(void)
{
	if (funcprof_dir) {
		funcprof_create_control(funcprof_dir, &threshold);
		funcprof_create_control(funcprof_dir, &missed);
	}
	return 0;
}
device_initcall(slow_files_init);
