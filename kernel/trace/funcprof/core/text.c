// SPDX-License-Identifier: GPL-2.0
/*
 * Settings that are kept as they were written, such as lists of words.
 */
#include "core/files.h"
#include "lib/memory.h"

int funcprof_text_show(struct seq_file *m, const struct funcprof_control *control)
{
	seq_printf(m, "%s\n", *(char **)control->value ?: "");
	return 0;
}

int funcprof_text_store(const struct funcprof_control *control, const char *text)
{
	char *copy __free(kfree) = kstrdup(text, FUNCPROF_GFP);

	if (!copy)
		return -ENOMEM;
	swap(*(char **)control->value, copy);
	return 0;
}

/*
 * Call @parse for each word of @text, which may be NULL, until it fails. The word at
 * *@position is then the one at fault.
 */
int funcprof_parse_words(const char *text, int (*parse)(void *data, char *word), void *data,
			 size_t *position)
{
	char *copy __free(kfree) = kstrdup(text ?: "", FUNCPROF_GFP);
	char *rest = copy, *word;
	int err = copy ? 0 : -ENOMEM;

	*position = 0;
	while (!err && (word = strsep(&rest, FUNCPROF_SEPARATORS))) {
		*position = word - copy;
		err = *word ? parse(data, word) : 0;
	}
	return err;
}
