/* SPDX-License-Identifier: GPL-2.0 */
/* The files in web/, built in as strings by rules.mk. */
#ifndef FUNCPROF_ASSETS_H
#define FUNCPROF_ASSETS_H

extern const char funcprof_svg_style[], funcprof_svg_script[];
extern const char funcprof_html_style[], funcprof_html_script[];

#endif
