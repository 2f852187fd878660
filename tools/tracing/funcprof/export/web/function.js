// SPDX-License-Identifier: GPL-2.0
/*
 * What a function's open row shows besides its histogram. The data is parsed when first needed:
 *   calls       from html-calls.c: for Callers and Callees, lists of [row or name, hits, total,
 *               self, sleep], each of which begins with the function that it is about
 *   sources     from html-source.c: by row, a listing or the reason why there is none
 */

const embedded = new Map();

function embeddedData(id) {
	if (!embedded.has(id))
		embedded.set(id, JSON.parse(document.getElementById(id)?.textContent ?? "null"));
	return embedded.get(id);
}

function linkToRow(row, text = row.c[0]) {
	const link = button(text, () => goTo(functions.id, { filter: row.c[0], open: String(row.index) }));

	link.className = "link";
	return link;
}

/* Null if the table lacks it. @module may be left out. */
function linkToFunction(name, module, text = name) {
	const row = functions?.named(name).find(each =>
		!module || functions.moduleOf(each) === module);

	return row ? linkToRow(row, text) : null;
}

/* @text is a name and then perhaps an offset, a module or a source line. */
function linkToPlace(text) {
	return linkToFunction(text.split(/[\s+[]/)[0], /\[(\w+)\]/.exec(text)?.[1], text) ?? text;
}

function smallTable(kind, heads, rows) {
	return html("table", { class: kind },
		html("thead", {}, html("tr", {}, ...heads.map(head => html("th", {}, head)))),
		html("tbody", {}, ...rows));
}

function callsList(title, lists, row) {
	const [own, ...others] = lists.find(list => list[0]?.[0] === row.index) ?? [];
	const line = ([who, hits, total, self, sleep]) => html("tr", {},
		html("td", {}, typeof who === "string" ? who : linkToRow(functions.all[who])),
		html("td", {}, formatPercent(total, own[2])),
		...[total, self, sleep].map(ns => exactCell(ns, "ns")),
		exactCell(hits || null, "count"));

	return html("div", { class: title.toLowerCase() }, html("h3", {}, title), others.length ?
		html("div", { class: "list", tabindex: 0 },
			smallTable("calls", ["function", "share", "total", "self", "sleep", "hits"],
				others.map(line))) :
		html("p", { class: "note" }, "None was profiled."));
}

function sourceListing(source) {
	if (typeof source === "string")
		return html("p", { class: "note" }, `No source: ${source}`);

	const most = Math.max(1, ...Object.values(source.calls).map(([, total]) => total));
	const [hits, total] = source.unplaced;
	const line = (text, i) => {
		const calls = source.calls[source.first + i];

		return html("tr", calls ? { style: `--share: ${100 * calls[1] / most}%` } : {},
			...calls ? [exactCell(calls[0], "count"), exactCell(calls[1], "ns")] :
				[html("td"), html("td")],
			html("td", {}, source.first + i), html("td", {}, text));
	};

	return html("div", { class: "source" }, html("h3", {}, `Source: ${source.file}:${source.first}`),
		html("div", { class: "list", tabindex: 0 },
			smallTable("listing", ["calls", "total", "line", ""], source.lines.map(line))),
		hits ? html("p", { class: "note" }, `From an unknown line: ${formatCount(hits)} calls, ` +
			`${formatTime(total)}.`) : "");
}

function functionDetails(row) {
	const calls = embeddedData("calls");
	const source = embeddedData("sources")?.[row.index];
	const search = `^${escapeForPattern(row.c[0])}$`;

	return [
		calls ? html("div", { class: "pair" },
			...Object.entries(calls).map(([title, lists]) => callsList(title, lists, row))) :
			html("p", { class: "note" }, "For callers and callees, record with --paths or --sample."),
		flameGraph ? button("Show in the flame graph", () =>
			goTo(flameGraph.id, { zoom: 0, search })) : "",
		source ? sourceListing(source) :
			html("p", { class: "note" }, "For its source, export with -k and the kernel's vmlinux."),
	];
}
