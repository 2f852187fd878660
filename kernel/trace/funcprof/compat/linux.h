/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What differs between the versions of Linux. The rest of funcprof uses the names in these
 * files, and never asks for the version. Documentation/trace/funcprof/porting.rst has more.
 */
#ifndef _FUNCPROF_COMPAT_H
#define _FUNCPROF_COMPAT_H

#include <linux/version.h>

/* The nearer of the two, as scripts/apply chooses the patches. */
#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 18, 0)
#include "linux-6.12.h"
#else
#include "linux-7.3.h"
#endif

#endif /* _FUNCPROF_COMPAT_H */
