// SPDX-License-Identifier: GPL-2.0
/*
 * Whether a caller looks at what a call has returned.
 *
 * The kernel need not know its functions' types, so this reads the caller's next instructions.
 * The result is ignored only if every way on overwrites its register, or makes another call,
 * before anything can read it. Whatever is not understood counts as a use.
 */
#include <linux/bitfield.h>

#include <asm/insn.h>
#ifdef CONFIG_X86_64
#include <asm/nospec-branch.h>
#endif

#include "collectors/errors/errors.h"

#define MAX_INSTRUCTIONS	32
#define MAX_BRANCHES		4

enum effect {
	MAY_USE,
	OVERWRITES,
	GOES_ON,
	JUMPS,
	BRANCHES,
};

/* An instruction. @target is set if it jumps or branches. */
struct instruction {
	enum effect	effect;
	unsigned long	next;
	unsigned long	target;
};

#ifdef CONFIG_X86_64

/* The two-byte opcodes are 0x0fNN here. */
static unsigned int opcode_of(const struct insn *insn)
{
	if (insn->opcode.nbytes > 2 || insn->vex_prefix.nbytes)
		return UINT_MAX;
	return insn->opcode.nbytes == 1 ? insn->opcode.bytes[0] : 0x0f00 | insn->opcode.bytes[1];
}

/* Whether the operand that may be in memory is %rax, or is found through it. */
static bool rm_uses_ax(const struct insn *insn)
{
	u8 modrm = insn->modrm.bytes[0], sib = insn->sib.bytes[0], rex = insn->rex_prefix.bytes[0];

	if (!insn->sib.nbytes)
		return !X86_MODRM_RM(modrm) && !X86_REX_B(rex);
	return (!X86_SIB_BASE(sib) && !X86_REX_B(rex)) || (!X86_SIB_INDEX(sib) && !X86_REX_X(rex));
}

static enum effect effect_of(const struct insn *insn)
{
	u8 modrm = insn->modrm.bytes[0], rex = insn->rex_prefix.bytes[0];
	bool in_reg = !X86_MODRM_REG(modrm) && !X86_REX_R(rex), in_rm = rm_uses_ax(insn);
	bool direct = X86_MODRM_MOD(modrm) == 3, wide = insn->opnd_bytes >= 4;
	unsigned int opcode = opcode_of(insn);

	/* xor %eax, %eax */
	if ((opcode == 0x31 || opcode == 0x33) && wide && direct && in_reg && in_rm)
		return OVERWRITES;
	/* add, or, adc, sbb, and, sub, xor and cmp */
	if (opcode < 0x40 && (opcode & 7) < 4)
		return in_reg || in_rm ? MAY_USE : GOES_ON;

	switch (opcode) {
	case 0xe8:			/* call */
		return OVERWRITES;
	case 0xe9: case 0xeb:		/* jmp */
		return JUMPS;
	case 0x70 ... 0x7f: case 0x0f80 ... 0x0f8f:
		return BRANCHES;
	case 0x90: case 0x0f1f:		/* nop */
		return GOES_ON;
	case 0x50:			/* push */
		return X86_REX_B(rex) ? GOES_ON : MAY_USE;
	case 0x58: case 0xb8:		/* pop, and mov of a constant */
		return X86_REX_B(rex) ? GOES_ON : wide ? OVERWRITES : MAY_USE;
	case 0x51 ... 0x57: case 0x59 ... 0x5f: case 0xb9 ... 0xbf:
		return GOES_ON;
	case 0x63: case 0x8b: case 0x8d: case 0x0fb6: case 0x0fb7: case 0x0fbe: case 0x0fbf:
		/* mov, lea and the like, to the register operand */
		return in_rm || (in_reg && !wide) ? MAY_USE : in_reg ? OVERWRITES : GOES_ON;
	case 0x89:			/* mov, to the other operand */
		if (in_reg)
			return MAY_USE;
		fallthrough;
	case 0xc7:			/* mov of a constant */
		return !in_rm ? GOES_ON : direct && wide ? OVERWRITES : MAY_USE;
	case 0x84: case 0x85: case 0x88: case 0x0f40 ... 0x0f4f:	/* test, mov and cmov */
		return in_reg || in_rm ? MAY_USE : GOES_ON;
	case 0x80: case 0x81: case 0x83: case 0xc0: case 0xc1: case 0xc6:
		/* arithmetic, shifts and mov, with a constant */
		return in_rm ? MAY_USE : GOES_ON;
	}
	return MAY_USE;
}

static struct instruction decode(unsigned long address)
{
	struct instruction found = { MAY_USE };
	struct insn insn;

	if (insn_decode_kernel(&insn, (void *)address))
		return found;
	found.effect = effect_of(&insn);
	found.next = address + insn.length;
	found.target = found.next + insn.immediate.value;
#ifdef CONFIG_MITIGATION_RETHUNK
	/* That is a return, though some of the thunks begin with a call. */
	if (found.effect == JUMPS && found.target == (unsigned long)x86_return_thunk)
		found.effect = MAY_USE;
#endif
	return found;
}

#else /* arm64 */

#define RD	GENMASK(4, 0)
#define RN	GENMASK(9, 5)
#define RT2	GENMASK(14, 10)
#define RM	GENMASK(20, 16)

/* For an instruction that writes the registers in the fields @written, and reads @read. */
static enum effect using(u32 insn, u32 written, u32 read)
{
	static const u32 fields[] = { RD, RN, RT2, RM };
	enum effect effect = GOES_ON;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(fields); i++) {
		if (insn & fields[i])
			continue;
		if (read & fields[i])
			return MAY_USE;
		if (written & fields[i])
			effect = OVERWRITES;
	}
	return effect;
}

static enum effect effect_of(u32 insn)
{
	if (aarch64_insn_is_bl(insn))
		return OVERWRITES;
	if (aarch64_insn_is_b(insn))
		return JUMPS;
	if (aarch64_insn_is_bcond(insn))
		return BRANCHES;
	if (aarch64_insn_is_cbz(insn) || aarch64_insn_is_cbnz(insn) || aarch64_insn_is_tbz(insn) ||
	    aarch64_insn_is_tbnz(insn))
		return insn & RD ? BRANCHES : MAY_USE;
	if (aarch64_insn_is_hint(insn))
		return GOES_ON;
	if (aarch64_insn_is_movz(insn) || aarch64_insn_is_movn(insn) ||
	    aarch64_insn_is_adrp(insn) ||
	    aarch64_insn_is_mrs(insn))
		return using(insn, RD, 0);
	if (aarch64_insn_is_add_imm(insn) || aarch64_insn_is_sub_imm(insn) ||
	    aarch64_insn_is_subs_imm(insn) || aarch64_insn_is_load_imm(insn))
		return using(insn, RD, RN);
	if (aarch64_insn_is_orr(insn) || aarch64_insn_is_add(insn) || aarch64_insn_is_subs(insn))
		return using(insn, RD, RN | RM);
	if (aarch64_insn_is_ldp(insn) || aarch64_insn_is_ldp_post(insn))
		return using(insn, RD | RT2, RN);
	if (aarch64_insn_is_store_imm(insn))
		return using(insn, 0, RD | RN);
	return MAY_USE;
}

static struct instruction decode(unsigned long address)
{
	u32 insn = le32_to_cpu(READ_ONCE(*(__le32 *)address));
	struct instruction found = { effect_of(insn), address + AARCH64_INSN_SIZE };

	if (found.effect == JUMPS || found.effect == BRANCHES)
		found.target = address + aarch64_get_branch_offset(insn);
	return found;
}

#endif

/* @ret is a return address. A branch that is never taken may lead to text that has been freed. */
bool funcprof_result_is_ignored(unsigned long ret)
{
	unsigned long ways[MAX_BRANCHES + 1] = { ret };
	unsigned int count = 1, left = MAX_INSTRUCTIONS;

	while (count && left--) {
		struct instruction found = decode(ways[--count]);

		if (found.effect == MAY_USE)
			return false;
		if (found.effect == JUMPS || found.effect == BRANCHES) {
			if (count + 2 > ARRAY_SIZE(ways) || !kernel_text_address(found.target))
				return false;
			ways[count++] = found.target;
		}
		if (found.effect == GOES_ON || found.effect == BRANCHES)
			ways[count++] = found.next;
	}
	return !count;
}
