// SPDX-License-Identifier: GPL-2.0
/* The files in web/, built in as strings by rules.mk. */
#include "export/assets.h"

const char funcprof_svg_style[] = {
#include "svg-style.inc"
	0
};

const char funcprof_svg_script[] = {
#include "svg-script.inc"
	0
};

const char funcprof_html_style[] = {
#include "html-style.inc"
	0
};

const char funcprof_html_script[] = {
#include "html-script.inc"
	0
};
