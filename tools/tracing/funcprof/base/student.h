/* SPDX-License-Identifier: GPL-2.0 */
/* Student's t distribution. */
#ifndef FUNCPROF_STUDENT_H
#define FUNCPROF_STUDENT_H

/*
 * How many standard errors a mean strays, up or down, with only this @chance. The error was
 * estimated with @freedom degrees of freedom, at least 1.
 */
double funcprof_student_limit(double chance, double freedom);

#endif
