// SPDX-License-Identifier: GPL-2.0
/* Naming user frames from the symbols of the programs and libraries that they are in. */
#include <search.h>
#include <string.h>
#include <sys/stat.h>

#include "base/text.h"
#include "symbols/image.h"

#define X86_CALL 0xe8
#define X86_CALL_SIZE 5

/* A mapped file. @id is the kernel's "PATH#INODE"; @image is closed if the file is gone. */
struct program {
	char *id, *name;
	struct image image;
};

/* Where a frame is. */
struct spot {
	struct program *program;
	u64 offset, address;
	const char *function;
	u64 delta;			/* from the start of that */
};

static int compare_programs(const void *a, const void *b)
{
	return strcmp(((const struct program *)a)->id, ((const struct program *)b)->id);
}

/* The path may lead to another file by now, or in this container. */
static void open_program(struct program *program)
{
	char *escaped __free(free) = funcprof_strdup(program->id);
	char *mark = strrchr(escaped, '#'), *path __free(free) = NULL;
	u64 inode = mark ? strtoull(mark + 1, NULL, 10) : 0;
	struct stat file;

	if (mark)
		*mark = '\0';
	path = funcprof_unescape(escaped);
	program->name = funcprof_strdup(basename(escaped));
	program->image.module = program->name;
	if (stat(path, &file) || !S_ISREG(file.st_mode) || file.st_ino != inode ||
	    funcprof_image_open(&program->image, path)) {
		funcprof_image_close(&program->image);
		funcprof_warn("%s is gone, or is another file now; its frames have no names", path);
	}
}

static struct program *get_program(void **programs, const char *id, size_t length)
{
	char *copy = funcprof_strndup(id, length);
	struct program *program = funcprof_tree_get(programs, &(struct program){ .id = copy },
						    sizeof(*program), compare_programs);

	if (program->id == copy)
		open_program(program);
	else
		free(copy);
	return program;
}

static void free_program(void *data)
{
	struct program *program = data;

	funcprof_image_close(&program->image);
	free(program->id);
	free(program->name);
	free(program);
}

static Elf *elf_of(const struct spot *spot, GElf_Addr *bias)
{
	Dwfl_Module *module = spot->program->image.dwfl_module;

	return module ? dwfl_module_getelf(module, bias) : NULL;
}

static void look_up(struct spot *spot, u64 address)
{
	GElf_Off delta = 0;
	GElf_Sym symbol;
	const char *name = dwfl_module_addrinfo(spot->program->image.dwfl_module, address, &delta,
						&symbol, NULL, NULL, NULL);

	/* In a stripped file, the nearest symbol may be another function's. */
	spot->function = name && delta < symbol.st_size ? name : NULL;
	spot->delta = delta;
}

/* Reads "0xOFFSET[PATH#INODE]". A return address can be just past its function. */
static bool find_spot(struct spot *spot, void **programs, const char *frame, bool is_return)
{
	GElf_Phdr segment;
	GElf_Addr bias;
	char *rest;
	Elf *elf;

	*spot = (struct spot){ .offset = strtoull(frame, &rest, 16) };
	if (strncmp(frame, "0x", strlen("0x")) || *rest != '[' || !funcprof_ends_with(rest, "]"))
		return false;
	spot->program = get_program(programs, rest + 1, strlen(rest) - strlen("[]"));
	elf = elf_of(spot, &bias);
	for (int i = 0; elf && gelf_getphdr(elf, i, &segment); i++) {
		if (segment.p_type != PT_LOAD ||
		    spot->offset - segment.p_offset >= segment.p_filesz)
			continue;
		spot->address = bias + segment.p_vaddr + spot->offset - segment.p_offset;
		look_up(spot, spot->address - is_return);
		spot->delta += is_return;
	}
	return true;
}

/* The function that the direct call before @spot leads to. It stays NULL if that is not known. */
static struct spot callee_of(const struct spot *spot)
{
	struct spot callee = { .program = spot->program };
	GElf_Addr bias;
	Elf *elf = elf_of(spot, &bias);
	size_t size = 0;
	const char *file = elf ? elf_rawfile(elf, &size) : NULL;
	GElf_Ehdr header;
	int32_t distance;

	if (!file || !gelf_getehdr(elf, &header) || header.e_machine != EM_X86_64 ||
	    spot->offset < X86_CALL_SIZE || spot->offset > size ||
	    (unsigned char)file[spot->offset - X86_CALL_SIZE] != X86_CALL)
		return callee;
	memcpy(&distance, file + spot->offset - sizeof(distance), sizeof(distance));
	look_up(&callee, spot->address + distance);
	if (callee.delta)
		callee.function = NULL;
	return callee;
}

static void add_frame(struct strings *frames, const struct spot *spot)
{
	char *name __free(free) = funcprof_escape(spot->function);

	if (spot->delta)
		funcprof_strings_addf(frames, "%s+%#llx[%s]", name, spot->delta,
				      spot->program->name);
	else
		funcprof_strings_addf(frames, "%s[%s]", name, spot->program->name);
}

/*
 * libc makes its system calls with no frame of its own, so the walk passes over the function
 * that called it. That is the target of the call at the first return address.
 */
static void add_passed_over(struct strings *frames, const struct spot *first,
			    const struct spot *second)
{
	struct spot callee = callee_of(second);

	if (callee.function && callee.function != first->function)
		add_frame(frames, &callee);
}

static char *name_stack(void **programs, const char *stack)
{
	struct strings frames __free(strings) = {}, named __free(strings) = {};
	struct spot first = {}, spot;
	size_t nr_user = 0;

	funcprof_strings_split(&frames, stack, ";");
	for (size_t i = 0; i < frames.count; i++) {
		bool is_user = find_spot(&spot, programs, frames.items[i], nr_user);

		if (is_user && ++nr_user == 1)
			first = spot;
		else if (is_user && nr_user == 2)
			add_passed_over(&named, &first, &spot);
		if (spot.function)
			add_frame(&named, &spot);
		else if (is_user)
			funcprof_strings_addf(&named, "%#llx[%s]", spot.offset, spot.program->name);
		else
			funcprof_strings_add(&named, frames.items[i]);
	}
	return funcprof_strings_join(&named, ";");
}

static char *name_cell(void *programs, const struct rows *rows, size_t row, size_t column)
{
	const char *cell = funcprof_rows_cell(rows, row, column);

	if (strcmp(rows->names[column], "stack") || !strstr(cell, ";0x"))
		return NULL;
	return name_stack(programs, cell);
}

void funcprof_name_user_frames(struct profile *profile, const struct section *section)
{
	void *programs = NULL;

	funcprof_set_section(profile, section->name,
			     funcprof_rows_edited(&section->rows, name_cell, &programs));
	tdestroy(programs, free_program);
}
