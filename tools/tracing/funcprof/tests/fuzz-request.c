// SPDX-License-Identifier: GPL-2.0
/* What people ask funcprof list for, and the paths in it. */
#include <stdlib.h>
#include <string.h>

#include "symbols/image.h"
#include "tests/fuzz.h"

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size)
{
	char *text = funcprof_strndup((const char *)data, min_u64(size, 100));
	char *once = funcprof_tidy_path(text), *twice = funcprof_tidy_path(once);
	struct request request;

	funcprof_mute(true);
	if (strcmp(once, twice) || strstr(once, "//") || strstr(once, "/./"))
		abort();
	if (!funcprof_parse_request(text, &request) &&
	    (request.first > request.last || (!request.function && !request.file)))
		abort();
	funcprof_request_free(&request);
	free(twice);
	free(once);
	free(text);
	return 0;
}
