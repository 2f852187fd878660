/* SPDX-License-Identifier: GPL-2.0 */
/* vmlinux and modules, opened with libdw. Private to this folder. */
#ifndef FUNCPROF_IMAGE_H
#define FUNCPROF_IMAGE_H

#include <elfutils/libdwfl.h>

#include "symbols/listing.h"

#define VMLINUX "vmlinux"

/* Every address here is as the DWARF has it. */
struct symbol {
	const char *name;
	u64 address, size;
	u64 offset;			/* as a profile would give it */
	u32 section;
};

struct span {
	u64 low, high;
	Dwarf_Off die;
};

struct spans {
	struct span *items;		/* rising */
	size_t count;
	bool ready;
};

/* A compilation unit. */
struct unit {
	struct image *image;
	Dwarf_Off die, end;
	u32 offset_size;
	struct spans functions;
	struct line_table *lines;
};

struct text_section {
	u64 offset, address;		/* where the kernel puts it, and where libdw has */
	bool code, init;
	u64 shift;			/* from symbol->offset to the profile's offsets */
	bool anchored;			/* @shift was seen in the profile */
};

struct image {
	struct debug *debug;
	char *module, *file, *build_id;
	char *problem;			/* why it cannot be used; or NULL */
	bool mismatch;			/* the problem is its build id */
	bool warned;			/* the user has been told of it */

	Dwfl *dwfl;
	Dwfl_Module *dwfl_module;
	Dwarf *dwarf;
	Dwarf_Addr bias;
	const Elf_Data *debug_line, *debug_str, *debug_line_str;
	bool big_endian;
	u32 delay_slot;			/* bytes between a call and its return address */
	u32 entry_padding;		/* ftrace's no-ops, at most, that DWARF leaves out */

	struct unit *units;
	size_t nr_units;
	/* The rest is filled in when first needed. */
	struct spans unit_spans;
	struct text_section *sections;
	size_t nr_sections;
	struct symbol *symbols;
	size_t nr_symbols;
	const struct symbol **by_name;
	char *root;			/* the top of the source tree that it was built from */
};

struct module_file {
	char *module, *file;
	bool named;			/* by the user, or in a folder that was */
};

struct debug {
	const struct debug_options *options;
	const struct profile *profile;
	enum debug_target target;
	char *source_dir;		/* absolute; or NULL */
	struct image **images;
	size_t nr_images;
	struct module_file *module_files;
	size_t nr_module_files;
	bool listed_usual;
	void *files;			/* a tsearch() tree of struct source_file */
	void *prototypes;		/* a tsearch() tree of the functions that were typed */
	struct btf_file *btf_files;
	size_t nr_btf_files;
};

/* search.c: never NULL, but see image->problem. */
struct image *funcprof_image(struct debug *debug, const char *module);
/* Frees an image that nothing points into, if it is the one opened last. */
void funcprof_drop_image(struct image *image);
/* Adds to debug->module_files, which starts with only those that the user named. */
void funcprof_list_usual_modules(struct debug *debug);

/* image.c: opens an ELF file and reads its build id; else returns the reason. */
const char *funcprof_image_open(struct image *image, const char *file);
bool funcprof_image_read_dwarf(struct image *image);
/* After that has failed: whether the file has DWARF all the same. */
bool funcprof_image_has_dwarf(const struct image *image);
/* Back to how it was before the open. */
void funcprof_image_close(struct image *image);
Elf_Data *funcprof_debug_section(const struct image *image, const char *name);
void funcprof_read_symbols(struct image *image);
/* The symbol that starts at @address; of several, the one most like @name. */
const struct symbol *funcprof_symbol_at(struct image *image, u64 address, const char *name);
/* Whether @symbol is @name, or a clone of it such as name.isra.0. */
bool funcprof_is_clone_of(const char *symbol, const char *name);

/* mips.c: does nothing for any other file. */
void funcprof_relocate_mips(Dwfl_Module *module);

/* dies.c */
bool funcprof_unit_die(const struct unit *unit, Dwarf_Die *die);
/* Steps through the functions that @unit defines. @die starts zeroed. */
bool funcprof_next_function(const struct unit *unit, Dwarf_Die *die);
struct unit *funcprof_unit_at(struct image *image, u64 address);
bool funcprof_function_at(struct image *image, u64 address, Dwarf_Die *die);
/* The file is NULL if the DIE does not say. */
struct place funcprof_declared_at(struct image *image, Dwarf_Die *die);
struct place funcprof_called_at(struct image *image, Dwarf_Die *die);
struct place funcprof_line_at(struct image *image, u64 address);
/* The DIE that all copies of a function have in common. */
Dwarf_Off funcprof_origin(Dwarf_Die *die);

/* A function, or something in one; @parent is the function or inlined copy around it. */
struct scope {
	Dwarf_Die die;
	struct scope *parent;
};

/* Calls @visit for each inlined copy and call site in @function, at any depth. */
void funcprof_walk(Dwarf_Die *function, void (*visit)(struct scope *scope, void *data), void *data);

/* lines.c */
const struct source_file *funcprof_unit_file(struct unit *unit, u64 index);
size_t funcprof_unit_nr_files(struct unit *unit);
/* The last part of that file's name, which costs far less. */
const char *funcprof_unit_basename(struct unit *unit, u64 index);
/* Sets lines[N].code for each line N of @file, up to @last, that @unit has code for. */
void funcprof_mark_lines(struct unit *unit, const struct source_file *file, struct line *lines,
			 u32 last);
/* @name is as libdw gives it for that unit. */
const struct source_file *funcprof_unit_file_named(struct unit *unit, const char *name);
void funcprof_line_table_free(struct line_table *table);

/* mentions.c: by unit index, false for those that cannot hold a DIE called @name. */
bool *funcprof_units_mentioning(struct image *image, const char *name);
/* False if nothing in @function can refer to @origin, which is in the same unit. */
bool funcprof_may_refer_to(const struct image *image, Dwarf_Die *function, Dwarf_Die *origin);

/* paths.c */
char *funcprof_join_path(const char *folder, const char *name);
char *funcprof_tidy_path(const char *path);
const struct source_file *funcprof_intern_file(struct image *image, const char *build_dir,
					       const char *name);
void funcprof_free_files(struct debug *debug);
/* 0 if @pattern does not name @file. Of several files, the user means those that score most. */
size_t funcprof_match_file(const struct debug *debug, const char *pattern,
			   const struct source_file *file);
bool funcprof_is_file(const char *path);
bool funcprof_looks_like_file(const char *word);

/* locate.c: the symbol of one of the profile's functions; NULL if @image has none. */
const struct symbol *funcprof_locate(struct image *image, const struct function *function);
/* Of the images that have been asked for. */
int funcprof_report_debug_problems(const struct debug *debug, bool needed);

/* definitions.c: adds the functions called @name. Returns whether there was one. */
bool funcprof_find_definitions(struct image *image, const char *name, struct listings *found);
/* Finds that listing, or adds it. */
struct listing *funcprof_listing_at(struct listings *found, struct debug *debug,
				    const char *function, struct place start);
bool funcprof_listing_has_unit(const struct listing *listing, const struct unit *unit);
void funcprof_listing_add_unit(struct listing *listing, struct unit *unit);

/* source.c: sets the listing's path, lines and end. */
int funcprof_read_source(struct listing *listing);

/* calls.c: sets its rows, and the calls of its lines. */
void funcprof_add_figures(struct listing *listing);

#endif
