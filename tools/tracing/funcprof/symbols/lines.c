// SPDX-License-Identifier: GPL-2.0
/*
 * A unit's files, and which of their lines have code, from .debug_line.
 *
 * libdw decodes, stores and sorts a unit's whole line program before it names
 * even one file. Neither question needs an address, and both are put to hundreds
 * of units at a time, so they are answered here in one pass that stores nothing.
 */
#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

#include "symbols/image.h"

/* A read past @end gives zeroes and leaves @at there. */
struct cursor {
	const unsigned char *at, *end;
	bool big_endian;
};

struct entry {
	const char *name;
	u64 folder;
	const struct source_file *file;
};

struct entries {
	struct entry *items;
	size_t count;
};

struct line_table {
	const char *build_dir;
	struct entries folders, files;
	struct cursor program;
	const unsigned char *operand_counts;
	bool statements;		/* what a row is until the program says otherwise */
	int line_base;
	u32 line_range, opcode_base, offset_size;
	const Elf_Data *strings, *line_strings;
};

static void skip(struct cursor *in, u64 size)
{
	in->at += min_u64(size, in->end - in->at);
}

static u64 read_fixed(struct cursor *in, u32 size)
{
	u64 value = 0;

	for (u32 i = 0; i < size && in->at < in->end; i++)
		value |= (u64)*in->at++ << 8 * (in->big_endian ? size - 1 - i : i);
	return value;
}

static u64 read_leb128(struct cursor *in, bool is_signed)
{
	u64 value = 0, byte = 0x80;
	u32 shift;

	for (shift = 0; byte & 0x80 && shift < 64; shift += 7) {
		byte = read_fixed(in, 1);
		value |= (byte & 0x7f) << shift;
	}
	return is_signed && byte & 0x40 && shift < 64 ? value | U64_MAX << shift : value;
}

static const char *read_string(struct cursor *in)
{
	const unsigned char *start = in->at, *nul = memchr(start, 0, in->end - start);

	in->at = nul ? nul + 1 : in->end;
	return nul ? (const char *)start : "";
}

static const char *string_at(const Elf_Data *section, u64 offset)
{
	struct cursor in;

	if (!section)
		return "";
	in.at = section->d_buf;
	in.end = in.at + section->d_size;
	skip(&in, offset);
	return read_string(&in);
}

static void add_entry(struct entries *entries, const char *name, u64 folder)
{
	entries->items = funcprof_grow(entries->items, entries->count, sizeof(*entries->items));
	entries->items[entries->count++] = (struct entry){ .name = name, .folder = folder };
}

/* Reads a number or a string. An unknown form ends the header. */
static u64 read_form(const struct line_table *table, struct cursor *in, u64 form, const char **text)
{
	switch (form) {
	case DW_FORM_string:
		*text = read_string(in);
		return 0;
	case DW_FORM_strp:
	case DW_FORM_line_strp:
		*text = string_at(form == DW_FORM_strp ? table->strings : table->line_strings,
				  read_fixed(in, table->offset_size));
		return 0;
	case DW_FORM_udata:
		return read_leb128(in, false);
	case DW_FORM_data1:
		return read_fixed(in, 1);
	case DW_FORM_data2:
		return read_fixed(in, 2);
	case DW_FORM_data4:
		return read_fixed(in, 4);
	case DW_FORM_data8:
		return read_fixed(in, 8);
	case DW_FORM_data16:
		skip(in, 16);
		return 0;
	}
	in->at = in->end;
	return 0;
}

static void read_entries_v5(const struct line_table *table, struct cursor *in,
			    struct entries *entries)
{
	u32 nr_fields = read_fixed(in, 1);
	struct cursor fields = *in;

	for (u32 i = 0; i < 2 * nr_fields; i++)
		read_leb128(in, false);
	for (u64 left = read_leb128(in, false); left && nr_fields && in->at < in->end; left--) {
		struct cursor field = fields;
		const char *name = "";
		u64 folder = 0;

		for (u32 i = 0; i < nr_fields; i++) {
			const char *text = "";
			u64 content = read_leb128(&field, false);
			u64 number = read_form(table, in, read_leb128(&field, false), &text);

			if (content == DW_LNCT_path)
				name = text;
			else if (content == DW_LNCT_directory_index)
				folder = number;
		}
		add_entry(entries, name, folder);
	}
}

/* Before DWARF 5 both lists count from 1, and folder 0 is that of the build. */
static void read_entries_v4(struct line_table *table, struct cursor *in)
{
	const char *name;

	add_entry(&table->folders, "", 0);
	while (*(name = read_string(in)))
		add_entry(&table->folders, name, 0);
	add_entry(&table->files, "", 0);
	while (*(name = read_string(in))) {
		add_entry(&table->files, name, read_leb128(in, false));
		read_leb128(in, false);		/* time */
		read_leb128(in, false);		/* size */
	}
}

/* Splits off the next @size bytes. */
static struct cursor take(struct cursor *in, u64 size)
{
	struct cursor part = *in;

	skip(in, size);
	part.end = in->at;
	return part;
}

static void read_header(struct line_table *table, struct cursor *section)
{
	u64 size = read_fixed(section, 4), version;
	struct cursor in;

	table->offset_size = size == DWARF3_LENGTH_64_BIT ? 8 : 4;
	table->program = take(section, table->offset_size == 8 ? read_fixed(section, 8) : size);
	version = read_fixed(&table->program, 2);
	if (version < 2 || version > 5)
		return;
	skip(&table->program, version == 5 ? 2 : 0);	/* address and selector sizes */
	in = take(&table->program, read_fixed(&table->program, table->offset_size));
	skip(&in, version >= 4 ? 2 : 1);		/* the sizes of instructions */
	table->statements = read_fixed(&in, 1);
	table->line_base = (int)(read_fixed(&in, 1) ^ 0x80) - 0x80;
	table->line_range = read_fixed(&in, 1);
	table->opcode_base = read_fixed(&in, 1);
	table->operand_counts = in.at;
	/* If this runs out there are no files, and so the program is never run. */
	skip(&in, table->opcode_base - 1);
	if (version == 5) {
		read_entries_v5(table, &in, &table->folders);
		read_entries_v5(table, &in, &table->files);
	} else {
		read_entries_v4(table, &in);
	}
}

static struct line_table *table_of(struct unit *unit)
{
	struct line_table *table = unit->lines;
	Dwarf_Attribute attribute;
	const Elf_Data *data;
	struct cursor section;
	Dwarf_Word offset;
	Dwarf_Die die;

	if (table)
		return table;
	table = funcprof_calloc(1, sizeof(*table));
	unit->lines = table;
	table->build_dir = "";
	data = unit->image->debug_line;
	if (!data || !funcprof_unit_die(unit, &die) ||
	    dwarf_formudata(dwarf_attr(&die, DW_AT_stmt_list, &attribute), &offset))
		return table;
	table->build_dir = dwarf_formstring(dwarf_attr(&die, DW_AT_comp_dir, &attribute)) ?: "";
	table->strings = unit->image->debug_str;
	table->line_strings = unit->image->debug_line_str;
	section.at = data->d_buf;
	section.end = section.at + data->d_size;
	section.big_endian = unit->image->big_endian;
	skip(&section, offset);
	read_header(table, &section);
	return table;
}

void funcprof_line_table_free(struct line_table *table)
{
	if (!table)
		return;
	free(table->folders.items);
	free(table->files.items);
	free(table);
}

/* Relative to the build's folder, unless it is absolute. */
static char *entry_name(const struct line_table *table, const struct entry *entry)
{
	bool known = entry->folder && entry->folder < table->folders.count;

	return funcprof_join_path(known ? table->folders.items[entry->folder].name : "",
				  entry->name);
}

/* The top of the tree is where include/linux is. */
static char *root_of(const struct line_table *table)
{
	char *root = NULL;

	for (size_t i = 0; i < table->files.count && !root; i++) {
		char *name __free(free) = entry_name(table, &table->files.items[i]);
		char *built __free(free) = funcprof_join_path(table->build_dir, name);
		char *path __free(free) = funcprof_tidy_path(built);
		const char *include = strstr(path, "/include/linux/");

		if (include)
			root = funcprof_strndup(path, include - path);
	}
	return root;
}

const struct source_file *funcprof_unit_file_named(struct unit *unit, const char *name)
{
	struct image *image = unit->image;

	for (size_t i = 0; i < image->nr_units && !image->root; i++)
		image->root = root_of(table_of(&image->units[i]));
	if (!image->root)
		image->root = funcprof_tidy_path(table_of(unit)->build_dir);
	return funcprof_intern_file(image, table_of(unit)->build_dir, name);
}

size_t funcprof_unit_nr_files(struct unit *unit)
{
	return table_of(unit)->files.count;
}

const char *funcprof_unit_basename(struct unit *unit, u64 index)
{
	return basename(table_of(unit)->files.items[index].name);
}

const struct source_file *funcprof_unit_file(struct unit *unit, u64 index)
{
	struct line_table *table = table_of(unit);
	struct entry *entry = index < table->files.count ? &table->files.items[index] : NULL;

	if (entry && !entry->file && *entry->name) {
		char *name __free(free) = entry_name(table, entry);

		entry->file = funcprof_unit_file_named(unit, name);
	}
	return entry ? entry->file : NULL;
}

struct row {
	u64 file, line;
	bool statement;
	bool moved;			/* the address has changed since the last row */
	bool ends;			/* it only ends a sequence */
};

/* Carries out one instruction. Returns whether @row is now complete. */
static bool step(const struct line_table *table, struct cursor *in, struct row *row)
{
	u32 opcode = *in->at++;
	struct cursor operands;

	if (opcode >= table->opcode_base) {
		opcode -= table->opcode_base;
		row->line += table->line_base + (int)(opcode % table->line_range);
		row->moved |= opcode >= table->line_range;
		return true;
	}
	switch (opcode) {
	case 0:
		operands = take(in, read_leb128(in, false));
		opcode = read_fixed(&operands, 1);
		row->moved |= opcode == DW_LNE_set_address;
		row->ends = opcode == DW_LNE_end_sequence;
		return row->ends;
	case DW_LNS_copy:
		return true;
	case DW_LNS_advance_line:
		row->line += read_leb128(in, true);
		break;
	case DW_LNS_set_file:
		row->file = read_leb128(in, false);
		break;
	case DW_LNS_negate_stmt:
		row->statement = !row->statement;
		break;
	case DW_LNS_const_add_pc:
		row->moved = true;
		break;
	case DW_LNS_advance_pc:
		row->moved |= read_leb128(in, false) != 0;
		break;
	case DW_LNS_fixed_advance_pc:
		row->moved |= read_fixed(in, 2) != 0;
		break;
	default:
		for (u32 i = 0; i < table->operand_counts[opcode - 1]; i++)
			read_leb128(in, false);
	}
	return false;
}

struct marks {
	bool *files;			/* by index: those that are the wanted one */
	size_t nr_files;
	struct line *lines;
	u32 last;
};

static void mark(const struct marks *marks, const struct row *row)
{
	if (row->file < marks->nr_files && marks->files[row->file] && row->line <= marks->last)
		marks->lines[row->line].code = true;
}

/*
 * gcc gives a row even to a declaration, so many can share an address. Two of
 * them count: the last, whose instructions follow, and the first statement,
 * which is where a probe or a breakpoint there is said to be.
 */
static void run_sequence(const struct line_table *table, struct cursor *in,
			 const struct marks *marks)
{
	struct row row = { .file = 1, .line = 1, .statement = table->statements };
	struct row previous = { .file = U64_MAX };
	bool had_statement = false;

	while (in->at < in->end && !row.ends) {
		if (!step(table, in, &row))
			continue;
		if (row.moved) {
			mark(marks, &previous);
			had_statement = false;
		}
		if (row.statement && !had_statement && !row.ends)
			mark(marks, &row);
		had_statement |= row.statement;
		row.moved = false;
		previous = row;
	}
}

void funcprof_mark_lines(struct unit *unit, const struct source_file *file, struct line *lines,
			 u32 last)
{
	const struct line_table *table = table_of(unit);
	struct marks marks = { .nr_files = table->files.count, .lines = lines, .last = last };
	struct cursor in = table->program;
	bool any = false;

	marks.files = funcprof_calloc(marks.nr_files + 1, sizeof(*marks.files));
	for (size_t i = 0; i < marks.nr_files; i++) {
		marks.files[i] = !strcmp(funcprof_unit_basename(unit, i), basename(file->path)) &&
				 funcprof_unit_file(unit, i) == file;
		any |= marks.files[i];
	}
	while (any && table->line_range && in.at < in.end)
		run_sequence(table, &in, &marks);
	free(marks.files);
}
