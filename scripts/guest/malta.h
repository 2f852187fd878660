/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a kernel, stock or patched, needs to run on QEMU's Malta board.
 * scripts/build-kernel includes this in arch/mips/mti-malta/malta-time.c.
 */
#include <linux/delay.h>
#include <linux/mc146818rtc.h>
#include <linux/pci.h>

/*
 * The boot polls the RTC for two seconds, to measure the CPU's clock. While QEMU
 * counts instructions each poll is so slow that this takes minutes: poll less.
 */
#define CMOS_READ(address)	(__delay(500), CMOS_READ(address))

#define PIIX4_PIRQ_ROUTES	0x60

/* The board's firmware routes the PCI interrupts, and QEMU 7.2 does not. */
static void route_pci_interrupts(struct pci_dev *bridge)
{
	pci_write_config_dword(bridge, PIIX4_PIRQ_ROUTES, 0x0b0b0a0a);
}
DECLARE_PCI_FIXUP_EARLY(PCI_VENDOR_ID_INTEL, PCI_DEVICE_ID_INTEL_82371AB_0, route_pci_interrupts);
