/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Hooks around each initcall and each probe of a device. They may sleep, and do nothing
 * unless the kernel is booting with funcprof=.
 */
#ifndef _LINUX_FUNCPROF_BOOT_H
#define _LINUX_FUNCPROF_BOOT_H

#include <linux/init.h>

struct device;
struct device_driver;

#ifdef CONFIG_FUNCPROF_BOOT
void funcprof_initcall_begin(initcall_t function);
void funcprof_probe_begin(const struct device *dev, const struct device_driver *driver);
void funcprof_step_end(int result);
#else
static inline void funcprof_initcall_begin(initcall_t function) { }
static inline void funcprof_probe_begin(const struct device *dev,
					const struct device_driver *driver) { }
static inline void funcprof_step_end(int result) { }
#endif

#endif /* _LINUX_FUNCPROF_BOOT_H */
