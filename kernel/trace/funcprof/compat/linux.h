/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What differs between the versions of Linux. The rest of funcprof uses the names in these
 * files, and never asks for the version. Documentation/trace/funcprof/porting.rst has more.
 */
#ifndef _FUNCPROF_COMPAT_H
#define _FUNCPROF_COMPAT_H

#include <linux/version.h>

/* The nearer of the two, as scripts/apply chooses the patches. */
#if LINUX_VERSION_MAJOR == 6 && LINUX_VERSION_PATCHLEVEL < 18
#include "linux-6.12.h"
#else
#include "linux-7.3.h"
#endif

#endif /* _FUNCPROF_COMPAT_H */
