// SPDX-License-Identifier: GPL-2.0
/* Student's t distribution. GSL has it too, but under a licence that Linux's does not go with. */
#include <math.h>

#include "base/student.h"

/* Past this, the normal distribution is within 3% of it. */
#define MAX_FREEDOM 200
#define HALVINGS 50

/* The chance of straying by over sqrt(@freedom) * tan(@angle). Abramowitz and Stegun, 26.7.3. */
static double tail(double angle, int freedom)
{
	double cosine = cos(angle), term = freedom % 2 ? cosine : 1, sum = 0;

	for (int power = freedom % 2; power < freedom - 1; power += 2) {
		sum += term;
		term *= cosine * cosine * (power + 1) / (power + 2);
	}
	sum *= sin(angle);
	return 1 - (freedom % 2 ? M_2_PI * (angle + sum) : sum);
}

double funcprof_student_limit(double chance, double freedom)
{
	int whole = fmin(fmax(freedom, 1), MAX_FREEDOM + 1);
	double low = 0, high = M_PI_2;

	for (int i = 0; i < HALVINGS; i++) {
		double angle = (low + high) / 2;

		if ((whole > MAX_FREEDOM ? erfc(sqrt(whole / 2.0) * tan(angle)) :
					   tail(angle, whole)) > chance)
			low = angle;
		else
			high = angle;
	}
	return sqrt(whole) * tan(high);
}
