/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How a test drives a known-answer module. Writing "NAME [A [B [C]]]" to the
 * file /sys/kernel/debug/<module> runs a command in the writer's task, and
 * reading the file gives the last command's result.
 */
#ifndef _FUNCPROF_TEST_COMMANDS_H
#define _FUNCPROF_TEST_COMMANDS_H

#include <linux/debugfs.h>
#include <linux/device/driver.h>
#include <linux/module.h>
#include <linux/timekeeping.h>
#include <linux/uaccess.h>

/* A table of these ends with an empty one. @run returns a result, or an errno. */
struct fpw_command {
	const char	*name;
	s64		(*run)(u64 a, u64 b, u64 c);
};

struct fpw_driver {
	const struct fpw_command * const	*tables;	/* ends with NULL */
	s64					result;
	struct dentry				*file;
};

/* The time, from a clock that works in any context and cannot be profiled. */
static __always_inline u64 fpw_now(void)
{
	return ktime_get_mono_fast_ns();
}

/* Let @ns go by, however much of it interrupts take. */
static __always_inline void fpw_spin(u64 ns)
{
	u64 end = fpw_now() + ns;

	while (fpw_now() < end)
		barrier();
}

static inline ssize_t fpw_write(struct file *file, const char __user *buffer, size_t count,
				loff_t *pos)
{
	struct fpw_driver *driver = file->private_data;
	const struct fpw_command * const *table, *command;
	char text[128] = "", name[32];
	u64 a = 0, b = 0, c = 0;

	if (count >= sizeof(text) || copy_from_user(text, buffer, count) ||
	    sscanf(text, "%31s %llu %llu %llu", name, &a, &b, &c) < 1)
		return -EINVAL;

	for (table = driver->tables; *table; table++) {
		for (command = *table; command->name; command++) {
			s64 result;

			if (strcmp(command->name, name))
				continue;
			result = command->run(a, b, c);
			driver->result = result;
			return result < 0 ? result : count;
		}
	}
	return -ENOENT;
}

static inline ssize_t fpw_read(struct file *file, char __user *buffer, size_t count, loff_t *pos)
{
	struct fpw_driver *driver = file->private_data;
	char text[24];

	return simple_read_from_buffer(buffer, count, pos, text,
				       scnprintf(text, sizeof(text), "%lld\n", driver->result));
}

static inline int fpw_register(struct fpw_driver *driver)
{
	static const struct file_operations fops = {
		.owner	= THIS_MODULE,
		.open	= simple_open,
		.read	= fpw_read,
		.write	= fpw_write,
	};

	driver->file = debugfs_create_file(KBUILD_MODNAME, 0600, NULL, driver, &fops);
	return PTR_ERR_OR_ZERO(driver->file);
}

static inline void fpw_unregister(struct fpw_driver *driver)
{
	debugfs_remove(driver->file);
}

#endif /* _FUNCPROF_TEST_COMMANDS_H */
