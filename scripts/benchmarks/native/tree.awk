# SPDX-License-Identifier: GPL-2.0
# Usage: awk [-v stalls=1] -f tree.awk
# Print a workload with the shape of kernel work: 1,000 short functions in layers, each of
# which calls up to four of deeper ones. They compute, or with "stalls" wait on loads that
# depend on each other. The output is the same with any awk.

# From 0 to below n, by Park and Miller's generator.
function draw(n)
{
	seed = seed * 48271 % 2147483647
	return seed % n
}

# Update a field, unless a test for an error that never happens says otherwise.
function work(steps,    field)
{
	while (steps--) {
		field = draw(FIELDS)
		printf "\tif (__builtin_expect(fields[%d] == -1UL, 0))\n\t\treturn 0;\n", draw(FIELDS)
		printf "\tx = (x + fields[%d]) ^ %d;\n\tfields[%d] = x >> 1;\n", field, draw(128), field
	}
}

function define(layer, number,    callees, deeper)
{
	printf "static FUNCTION unsigned long f%d_%d(unsigned long x)\n{\n", layer, number
	if (stalls)
		print "\tx += follow();"
	work(2 + draw(3))
	callees = layer == LAYERS - 1 ? 0 : layer < 3 ? 2 + draw(3) : draw(3)
	while (callees--) {
		deeper = layer + 1 + (draw(4) ? 0 : draw(LAYERS - 1 - layer))
		# Each function of a layer has its turn, so that few are never called.
		printf "\tx += f%d_%d(x);\n", deeper, turn[deeper]++ % size[deeper]
		work(2 + draw(3))
	}
	print "\treturn x;\n}"
}

BEGIN {
	seed = 1
	FIELDS = 2048
	LAYERS = split("40 100 200 260 170 110 70 50", sizes)
	for (layer = 0; layer < LAYERS; layer++)
		size[layer] = sizes[layer + 1]

	print "#include \"tree.h\"\nunsigned long fields[" FIELDS "];"
	for (layer = LAYERS - 1; layer >= 0; layer--)
		for (number = 0; number < size[layer]; number++)
			define(layer, number)
	print "void workload(void)\n{"
	for (number = 0; number < size[0]; number++)
		printf "\tf0_%d(%d);\n", number, number
	print "}"
}
