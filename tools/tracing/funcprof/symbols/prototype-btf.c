// SPDX-License-Identifier: GPL-2.0
/* A function's prototype from BTF, which a kernel can carry with it. */
#include <string.h>

#include <bpf/btf.h>
#include <bpf/libbpf.h>

#include "symbols/prototype.h"

struct btf_file {
	char *module;
	struct btf *btf;
};

/* A module's types go on from those of its @base. */
static struct btf *load(struct debug *debug, const char *module, struct btf *base)
{
	char *name __free(free) = NULL;
	struct btf_file *file;

	for (size_t i = 0; i < debug->nr_btf_files; i++)
		if (!strcmp(debug->btf_files[i].module, module))
			return debug->btf_files[i].btf;

	libbpf_set_print(NULL);
	name = funcprof_asprintf("/sys/kernel/btf/%s", module);
	debug->btf_files = funcprof_grow(debug->btf_files, debug->nr_btf_files, sizeof(*file));
	file = &debug->btf_files[debug->nr_btf_files++];
	*file = (struct btf_file){ funcprof_strdup(module), btf__parse_raw_split(name, base) };
	if (!file->btf)
		funcprof_check_memory();
	return file->btf;
}

const struct btf *funcprof_running_btf(struct debug *debug, const char *module)
{
	struct btf *base = load(debug, VMLINUX, NULL);

	return base ? load(debug, module, base) : NULL;
}

void funcprof_free_btf(struct debug *debug)
{
	for (size_t i = debug->nr_btf_files; i--;) {
		btf__free(debug->btf_files[i].btf);
		free(debug->btf_files[i].module);
	}
	free(debug->btf_files);
}

static struct value_type value_type_of(const struct btf *btf, u32 id)
{
	int resolved = btf__resolve_type(btf, id);
	s64 size = btf__resolve_size(btf, id);
	const struct btf_type *type;

	if (resolved < 0 || size < 0)
		return (struct value_type){};
	type = btf__type_by_id(btf, resolved);
	/* The flag of an enum says that it is signed. */
	return (struct value_type){
		.size = size,
		.is_integer = btf_is_int(type) || btf_is_any_enum(type),
		.is_signed = btf_is_int(type) ? btf_int_encoding(type) & BTF_INT_SIGNED :
						btf_kflag(type),
	};
}

__printf(2, 0) static void print(void *out, const char *format, va_list arguments)
{
	vfprintf(out, format, arguments);
}

static char *declaration_of(const struct btf *btf, const struct btf_param *parameter)
{
	LIBBPF_OPTS(btf_dump_emit_type_decl_opts, options, .strip_mods = true,
		    .field_name = btf__name_by_offset(btf, parameter->name_off));
	char *text = NULL;
	FILE *out = funcprof_open_text(&text, NULL);
	struct btf_dump *dump = btf_dump__new(btf, print, out, NULL);

	if (!dump)
		funcprof_out_of_memory();
	btf_dump__emit_type_decl(dump, parameter->type, &options);
	btf_dump__free(dump);
	fclose(out);
	return text;
}

bool funcprof_btf_prototype(const struct btf *btf, const char *name, struct prototype *prototype)
{
	int id = btf ? btf__find_by_name_kind(btf, name, BTF_KIND_FUNC) : -1;
	const struct btf_type *type;

	if (id < 0)
		return false;
	type = btf__type_by_id(btf, btf__type_by_id(btf, id)->type);
	prototype->result = value_type_of(btf, type->type);
	/* A last parameter without a type stands for "...". */
	for (int i = 0; i < btf_vlen(type) && btf_params(type)[i].type; i++)
		funcprof_add_parameter(prototype, declaration_of(btf, &btf_params(type)[i]),
				       value_type_of(btf, btf_params(type)[i].type));
	return true;
}
