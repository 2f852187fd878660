// SPDX-License-Identifier: GPL-2.0
/* Relocating the DWARF of a 32-bit MIPS module, which libdw 0.188 cannot do. */
#include <endian.h>
#include <string.h>

#include "symbols/image.h"

/* The addend is in the word itself. */
static void add_to_word(char *place, u32 value, bool big_endian)
{
	u32 word;

	memcpy(&word, place, sizeof(word));
	word = big_endian ? htobe32(be32toh(word) + value) : htole32(le32toh(word) + value);
	memcpy(place, &word, sizeof(word));
}

static void relocate(Dwfl_Module *module, Elf_Data *relocations, Elf_Data *target, bool big_endian)
{
	GElf_Rel relocation;

	for (int i = 0; gelf_getrel(relocations, i, &relocation); i++) {
		GElf_Addr address;
		GElf_Sym symbol;

		if (GELF_R_TYPE(relocation.r_info) == R_MIPS_32 &&
		    relocation.r_offset + sizeof(u32) <= target->d_size &&
		    dwfl_module_getsym_info(module, GELF_R_SYM(relocation.r_info), &symbol,
					    &address, NULL, NULL, NULL))
			add_to_word((char *)target->d_buf + relocation.r_offset, address,
				    big_endian);
	}
}

/* The contents of a section that is not loaded, or NULL. */
static Elf_Data *debug_data(Elf_Scn *section)
{
	GElf_Shdr header;
	Elf_Data *data;

	if (!gelf_getshdr(section, &header) || header.sh_flags & SHF_ALLOC ||
	    (header.sh_flags & SHF_COMPRESSED && elf_compress(section, 0, 0) < 0))
		return NULL;
	data = elf_getdata(section, NULL);
	return data && data->d_buf ? data : NULL;
}

void funcprof_relocate_mips(Dwfl_Module *module)
{
	Elf_Scn *section = NULL;
	GElf_Shdr header;
	GElf_Ehdr file;
	GElf_Addr bias;
	Elf *elf = dwfl_module_getelf(module, &bias);

	if (!elf || !gelf_getehdr(elf, &file) || file.e_machine != EM_MIPS ||
	    file.e_type != ET_REL || file.e_ident[EI_CLASS] != ELFCLASS32)
		return;
	while ((section = elf_nextscn(elf, section)) && gelf_getshdr(section, &header)) {
		Elf_Data *target = header.sh_type == SHT_REL && header.sh_size ?
				   debug_data(elf_getscn(elf, header.sh_info)) : NULL;

		if (!target)
			continue;
		relocate(module, elf_getdata(section, NULL), target,
			 file.e_ident[EI_DATA] == ELFDATA2MSB);
		/* This is how libdw marks those that are done. The mapping is private. */
		header.sh_size = 0;
		gelf_update_shdr(section, &header);
	}
}
