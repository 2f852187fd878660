// SPDX-License-Identifier: GPL-2.0
/* One ELF file: its build id, sections, symbols and compilation units. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "symbols/image.h"

/* search.c finds separate debug files, and checks them. libdw would also ask the network. */
static int find_nothing(struct Dwfl_Module *module __maybe_unused, void **data __maybe_unused,
			const char *name __maybe_unused, Dwarf_Addr base __maybe_unused,
			const char *file __maybe_unused, const char *link __maybe_unused,
			GElf_Word crc __maybe_unused, char **found __maybe_unused)
{
	return -1;
}

const char *funcprof_image_open(struct image *image, const char *file)
{
	static const Dwfl_Callbacks callbacks = {
		.find_debuginfo = find_nothing,
		.section_address = dwfl_offline_section_address,
	};
	const unsigned char *bits;
	GElf_Addr address;
	int length;

	image->file = funcprof_strdup(file);
	/* libdw does not always tell a lack of memory from a fault of the file, but errno does. */
	errno = 0;
	image->dwfl = dwfl_begin(&callbacks);
	if (image->dwfl)
		image->dwfl_module = dwfl_report_offline(image->dwfl, image->module, file, -1);
	if (!image->dwfl_module || dwfl_report_end(image->dwfl, NULL, NULL)) {
		funcprof_check_memory();
		return dwfl_errmsg(-1);
	}

	length = dwfl_module_build_id(image->dwfl_module, &bits, &address);
	if (length <= 0)
		funcprof_check_memory();
	else
		image->build_id = funcprof_calloc(length + 1, 2);
	for (int i = 0; i < length; i++)
		sprintf(image->build_id + 2 * i, "%02x", bits[i]);
	return NULL;
}

bool funcprof_image_read_dwarf(struct image *image)
{
	unsigned char offset_size;
	GElf_Ehdr elf;
	Dwarf_Off next;
	size_t header;

	errno = 0;
	funcprof_relocate_mips(image->dwfl_module);
	image->dwarf = dwfl_module_getdwarf(image->dwfl_module, &image->bias);
	if (!image->dwarf || !gelf_getehdr(dwarf_getelf(image->dwarf), &elf)) {
		funcprof_check_memory();
		return false;
	}
	dwarf_new_oom_handler(image->dwarf, funcprof_out_of_memory);
	image->debug_line = funcprof_debug_section(image, ".debug_line");
	image->debug_str = funcprof_debug_section(image, ".debug_str");
	image->debug_line_str = funcprof_debug_section(image, ".debug_line_str");
	image->big_endian = elf.e_ident[EI_DATA] == ELFDATA2MSB;
	image->delay_slot = elf.e_machine == EM_MIPS ? 4 : 0;
	image->entry_padding = elf.e_machine == EM_AARCH64 ? 12 : 0;
	for (Dwarf_Off at = 0;
	     !dwarf_nextcu(image->dwarf, at, &next, &header, NULL, NULL, &offset_size) && next > at;
	     at = next) {
		image->units = funcprof_grow(image->units, image->nr_units, sizeof(*image->units));
		image->units[image->nr_units++] = (struct unit){
			.image = image, .die = at + header, .end = next, .offset_size = offset_size
		};
	}
	return image->nr_units;
}

void funcprof_image_close(struct image *image)
{
	for (size_t i = 0; i < image->nr_units; i++) {
		free(image->units[i].functions.items);
		funcprof_line_table_free(image->units[i].lines);
	}
	free(image->units);
	free(image->unit_spans.items);
	free(image->sections);
	free(image->symbols);
	free(image->by_name);
	free(image->root);
	free(image->file);
	free(image->build_id);
	dwfl_end(image->dwfl);
	*image = (struct image){
		.debug = image->debug,
		.module = image->module,
		.problem = image->problem,
		.mismatch = image->mismatch,
	};
}

static const char *section_name(Elf *elf, Elf_Scn *section, GElf_Shdr *header)
{
	size_t names;

	if (!gelf_getshdr(section, header) || elf_getshdrstrndx(elf, &names))
		return NULL;
	return elf_strptr(elf, names, header->sh_name);
}

static Elf_Scn *find_section(Elf *elf, const char *name, GElf_Shdr *header)
{
	Elf_Scn *section = NULL;

	while ((section = elf_nextscn(elf, section)))
		if (!strcmp(section_name(elf, section, header) ?: "", name))
			break;
	return section;
}

bool funcprof_image_has_dwarf(const struct image *image)
{
	GElf_Shdr header;
	GElf_Addr bias;

	return find_section(dwfl_module_getelf(image->dwfl_module, &bias), ".debug_info", &header);
}

/* As libdw left it: uncompressed and relocated. */
Elf_Data *funcprof_debug_section(const struct image *image, const char *name)
{
	GElf_Shdr header = {};
	Elf_Scn *section = find_section(dwarf_getelf(image->dwarf), name, &header);
	Elf_Data *data = header.sh_flags & SHF_COMPRESSED ? NULL : elf_getdata(section, NULL);

	return data && data->d_buf ? data : NULL;
}

/* The module loader packs the text sections in order, and the init ones apart. */
static void read_sections(struct image *image)
{
	Elf *elf = dwarf_getelf(image->dwarf);
	Elf_Scn *scn = NULL;
	u64 sizes[2] = {};
	GElf_Shdr header;

	if (elf_getshdrnum(elf, &image->nr_sections))
		image->nr_sections = 0;
	image->sections = funcprof_calloc(image->nr_sections + 1, sizeof(*image->sections));
	while ((scn = elf_nextscn(elf, scn)) && elf_ndxscn(scn) < image->nr_sections) {
		struct text_section *section = &image->sections[elf_ndxscn(scn)];
		const char *name = section_name(elf, scn, &header);
		u64 align;

		if (!name || !(header.sh_flags & SHF_ALLOC) || !(header.sh_flags & SHF_EXECINSTR))
			continue;
		align = header.sh_addralign ?: 1;
		section->code = true;
		section->init = !strncmp(name, ".init", strlen(".init"));
		section->address = header.sh_addr;
		section->offset = (sizes[section->init] + align - 1) / align * align;
		sizes[section->init] = section->offset + header.sh_size;
	}
}

static bool is_function(const struct image *image, const char *name, const GElf_Sym *symbol,
			GElf_Word section)
{
	int type = GELF_ST_TYPE(symbol->st_info);

	/* Entry code has no type. "$x" and the like mark instruction sets; __pfx_ is padding. */
	return name && *name && *name != '$' && strncmp(name, "__pfx_", strlen("__pfx_")) &&
	       (type == STT_FUNC || type == STT_NOTYPE) && section < image->nr_sections &&
	       image->sections[section].code;
}

void funcprof_read_symbols(struct image *image)
{
	bool is_kernel = !strcmp(image->module, VMLINUX);
	u64 stext = 0;
	int count;

	if (image->sections)
		return;
	read_sections(image);
	errno = 0;
	count = dwfl_module_getsymtab(image->dwfl_module);
	if (count < 0)
		funcprof_check_memory();
	image->symbols = funcprof_calloc(count > 0 ? count : 1, sizeof(*image->symbols));
	for (int i = 1; i < count; i++) {
		GElf_Word section;
		GElf_Addr address;
		GElf_Sym symbol;
		const char *name = dwfl_module_getsym_info(image->dwfl_module, i, &symbol, &address,
							   &section, NULL, NULL);

		if (name && !strcmp(name, "_stext"))
			stext = address - image->bias;
		else if (is_function(image, name, &symbol, section))
			image->symbols[image->nr_symbols++] = (struct symbol){
				.name = name,
				.address = address - image->bias,
				.size = symbol.st_size,
				.section = section,
			};
	}
	for (size_t i = 0; i < image->nr_symbols; i++) {
		struct symbol *symbol = &image->symbols[i];
		const struct text_section *section = &image->sections[symbol->section];

		symbol->offset = symbol->address -
				 (is_kernel ? stext : section->address - section->offset);
	}
}

bool funcprof_is_clone_of(const char *symbol, const char *name)
{
	size_t length = strlen(name);

	return !strncmp(symbol, name, length) && (!symbol[length] || symbol[length] == '.');
}

const struct symbol *funcprof_symbol_at(struct image *image, u64 address, const char *name)
{
	const struct symbol *alias = NULL;

	funcprof_read_symbols(image);
	for (size_t i = 0; i < image->nr_symbols; i++) {
		const struct symbol *symbol = &image->symbols[i];

		if (symbol->address != address)
			continue;
		if (funcprof_is_clone_of(symbol->name, name))
			return symbol;
		if (symbol->size)
			alias = symbol;
	}
	return alias;
}
