// SPDX-License-Identifier: GPL-2.0
/* Finding names: by a part of one, by a glob as -f takes it, or by a regular expression. */

const SEARCH_HELP = "Part of a name; globs as for -f, such as ext4_* or :mod:ext4; " +
	"or a regular expression with ^, $, | or .*";

function escapeForPattern(text) {
	return text.replace(/[^\w]/g, "\\$&");
}

/* What does not parse matches nothing. */
function patternOf(source, flags) {
	try {
		return new RegExp(source, flags);
	} catch {
		return /$./;
	}
}

function globPattern(glob) {
	const parts = { "*": ".*", "?": "." };

	return patternOf(`^${glob.replace(/\[[!^]?[^\]]+\]|./g, part => parts[part] ??
		(part.length > 1 ? part.replace("[!", "[^") : escapeForPattern(part)))}$`);
}

function wordTest(word) {
	const [glob, moduleGlob] = word.split(":mod:");
	const names = globPattern(glob || "*");
	const modules = globPattern(moduleGlob?.replaceAll("-", "_") ?? "*");
	/* A label has brackets of its own: "[task:*]". */
	const labels = patternOf(`^${glob.split("*").map(escapeForPattern).join(".*")}$`);

	return (name, module) => modules.test(module) && (names.test(name) || labels.test(name) ||
		(moduleGlob === undefined && name.toLowerCase().includes(word.toLowerCase())));
}

/* A test of a name and its module; or null for no text. */
function nameTest(typed = "") {
	const text = typed.trim();

	if (!text)
		return null;
	if (/[$|\\(+]|(^|[^[])\^|\.\*/.test(text)) {
		const pattern = patternOf(text, "i");

		return name => name.includes(text) || pattern.test(name);
	}

	const tests = (text[0] === "[" ? [text] : text.split(/[\s,]+/)).filter(Boolean).map(wordTest);

	return (name, module = "") => tests.some(test => test(name, module));
}

/* Its text is the key @key of the part @id. All that is typed in one go is one step for Back. */
function searchBox(label, id, key) {
	const box = html("input", {
		type: "search", placeholder: label, "aria-label": label, title: SEARCH_HELP,
		spellcheck: "false", autocapitalize: "off",
	});
	let typedAt = null;

	box.addEventListener("input", () => {
		address.set(id, { [key]: box.value }, typedAt === location.hash);
		typedAt = location.hash;
	});
	return box;
}
