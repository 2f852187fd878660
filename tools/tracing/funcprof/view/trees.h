/* SPDX-License-Identifier: GPL-2.0 */
/* The trees of slow calls, with their short calls folded away. */
#ifndef FUNCPROF_VIEW_TREES_H
#define FUNCPROF_VIEW_TREES_H

#include "profile/trees.h"
#include "view/stream.h"

/* In place of a duration to fold below: a hundredth of each tree's for people, else none. */
#define FOLD_USUAL U64_MAX

/* Before the first tree. */
void funcprof_begin_trees(const struct stream *stream);
/* Prints the tree that begins at @root. */
void funcprof_print_tree(const struct stream *stream, const struct step *root, u64 fold_ns);
/* Each of them. */
void funcprof_print_trees(const struct stream *stream, const struct steps *steps, u64 fold_ns);

#endif
