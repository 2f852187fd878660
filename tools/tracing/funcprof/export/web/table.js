// SPDX-License-Identifier: GPL-2.0
/*
 * A table to sort and filter, whose rows open. It knows nothing of what the rows are. It never
 * scrolls sideways: columns give way instead. The data comes from html-section.c:
 *   columns[]   {name, help, unit}; the unit is "text", or one that formatValue() takes
 *   sort        the column to sort by at first; past the last to leave the rows as they come
 *   rows[]      {c: cells, null if missing; h: histogram; w: a warning about the row}
 */

const PAGE_ROWS = 50;
/* The first of these that a table has is what names a row, and always stays in view. */
const NAMES = ["function", "caller", "origin", "start", "name", "lock", "task", "owner", "cgroup"];
/* These give way first, in this order, and then the others from the right. */
const MINOR = ["offset", "lock_id", "stddev", "min", "p90", "untimed", "open", "below", "inside",
	"above", "module", "irq", "runq", "p50", "hits_before", "hits_after"];

class Table {
	/* @id names its keys in the address. @more gives further elements for an open row. */
	constructor({ columns, sort, rows }, id, more) {
		const find = name => columns.findIndex(column => column.name === name);

		Object.assign(this, { columns, id, more, usual: sort, all: rows });
		rows.forEach((row, index) => row.index = index);
		this.key = NAMES.map(find).find(i => i >= 0) ?? 0;
		this.module = find("module");
		/* The numbers of the columns that are drawn, the name first. */
		this.drawn = [this.key, ...[...columns.keys()].filter(i =>
			i !== this.key && !STACKS.test(columns[i].name))];
		this.range = this.commonRange();
		this.build();
	}

	build() {
		const { columns, id } = this;

		this.heads = this.drawn.map(i =>
			html("th", { class: columns[i].unit === "text" ? "text" : "", title: columns[i].help },
				button(columns[i].name, () => this.sortBy(i))));
		this.body = html("tbody", { class: "rows" });
		this.count = html("output", { class: "matched" });
		this.footnotes = html("p", { class: "footnotes" });
		this.box = searchBox("Filter by names or globs", id, "filter");
		this.menu = html("select", { "aria-label": "Sort by" }, ...this.drawn.map(i =>
			html("option", { value: i }, `Sort by ${columns[i].name}`)));
		this.menu.addEventListener("change", () => this.sortBy(Number(this.menu.value)));
		this.further = button("Show more", () => address.set(id, { rows: 4 * this.limit }));
		this.table = html("table", {},
			html("thead", {}, html("tr", {}, ...this.heads, ...this.sparkHead())), this.body);
		this.element = html("div", { class: "table" },
			html("div", { class: "toolbar" }, this.count, this.menu, this.box),
			this.table, this.footnotes, this.further);
	}

	/* Once it is in the document. */
	start() {
		address.add(this.id, view => this.show(view));
		window.addEventListener("resize", () => this.fit());
	}

	named(name) {
		this.byName ??= this.all.reduce((map, row) =>
			map.set(row.c[this.key], [...map.get(row.c[this.key]) ?? [], row]), new Map());
		return this.byName.get(name) ?? [];
	}

	/* An offset follows where two functions share a name. */
	moduleOf(row) {
		return row.c[this.module]?.split("+")[0] ?? "";
	}

	/* All sparklines share one axis, in whole decades. Null if there are none. */
	commonRange() {
		let [from, to] = [Infinity, -Infinity];

		for (const row of this.all.filter(row => row.h)) {
			const range = histogramRange(decodeBuckets(row.h));

			from = Math.min(from, range[0]);
			to = Math.max(to, range[1]);
		}
		return from < to ? [Math.max(-1, Math.floor(from)), Math.ceil(to)] : null;
	}

	sparkHead() {
		const ends = this.range?.map(decade => formatTime(10 ** decade).replace(/\.0+ /, " "));

		return ends ? [html("th", { class: "axis", title: "Durations, on a logarithmic axis" },
			html("div", {}, ...ends.map(end => html("span", {}, end))))] : [];
	}

	/* Numbers start with the largest, text with the first; a second click turns it round. */
	sortBy(column) {
		address.set(this.id, {
			sort: this.columns[column].name,
			reverse: column === this.sorted && !this.reversed ? 1 : "",
		});
	}

	/* A module is matched only by ":mod:", or every row would match "vm". */
	passes(row, test) {
		return this.columns.some(({ unit, name }, i) => unit === "text" && i !== this.module &&
			row.c[i].split(";").some(text => test(text, this.moduleOf(row)) ||
				(name !== "function" && test(text.split(/[\s+]/)[0], this.moduleOf(row)))));
	}

	show({ sort, reverse, filter = "", open = "", rows }) {
		const column = this.columns.findIndex(each => each.name === sort);
		const test = nameTest(filter);

		this.sorted = column < 0 ? this.usual : column;
		this.reversed = Boolean(reverse);
		this.falling = this.columns[this.sorted]?.unit === "text" === this.reversed;
		this.limit = Math.max(PAGE_ROWS, Number(rows) || 0);
		this.opened = open.split("-").filter(Boolean).map(Number);
		this.kept = this.all.filter(row => !test || this.passes(row, test));
		this.filtered = Boolean(test);

		const sign = this.falling ? -1 : 1;

		/* Missing values go last either way. */
		this.kept.sort(({ c: { [this.sorted]: a } }, { c: { [this.sorted]: b } }) =>
			(a === null) - (b === null) || sign * ((a > b) - (a < b)));
		this.heads.forEach((head, at) => head.setAttribute("aria-sort",
			this.drawn[at] !== this.sorted ? "none" : this.falling ? "descending" : "ascending"));
		this.menu.value = this.sorted;
		if (this.box.value !== filter)
			this.box.value = filter;
		this.draw();
	}

	cell(value, i, most) {
		const node = exactCell(value, this.columns[i].unit);

		if (i === this.sorted && typeof value === "number" && value > 0) {
			node.classList.add("ranked");
			node.style.backgroundSize = `${100 * value / most}% 70%`;
		}
		return node;
	}

	toggle({ index }) {
		const others = this.opened.filter(each => each !== index);

		address.set(this.id, {
			open: (others.length < this.opened.length ? others : [...others, index]).join("-"),
		});
		this.body.querySelector(`[data-row="${index}"]`)?.focus({ preventScroll: true });
	}

	rowElements(row, most, width) {
		const open = this.opened.includes(row.index);
		const line = html("tr", { tabindex: 0, "aria-expanded": open, "data-row": row.index },
			...this.drawn.map(i => this.cell(row.c[i], i, most)));

		line.classList.toggle("latest", row.index === this.opened.at(-1));
		if (row.w)
			line.firstChild.append(html("abbr", { title: row.w }, "*"));
		if (this.range)
			line.append(html("td", {}, row.h ? sparkline(decodeBuckets(row.h), this.range) : ""));
		line.addEventListener("click", () => this.toggle(row));
		line.addEventListener("keydown", event => {
			if (event.key === "Enter" || event.key === " ") {
				event.preventDefault();
				this.toggle(row);
			}
		});
		return !open ? [line] : [line, html("tr", { class: "detail" }, html("td", {},
			html("div", {}, ...rowDetails(this.columns, row, width), ...this.more(row))))];
	}

	/* Hides columns, but never the name or the one that is sorted by, until the rest fit. */
	fit() {
		const heads = [...this.table.tHead.rows[0].cells];
		const lines = [...this.table.rows].filter(line => line.className !== "detail");
		const name = at => this.columns[this.drawn[at]]?.name;
		const rank = at => MINOR.includes(name(at)) ? MINOR.indexOf(name(at)) :
			MINOR.length + heads.length - at;
		const spare = [...heads.keys()].filter(at => at && this.drawn[at] !== this.sorted)
			.sort((a, b) => rank(a) - rank(b));
		const hide = (at, hidden) => lines.forEach(line => line.cells[at].hidden = hidden);
		const span = () => this.body.querySelectorAll(".detail > td").forEach(cell =>
			cell.colSpan = heads.filter(head => !head.hidden).length);

		heads.forEach((head, at) => hide(at, false));
		span();
		this.table.classList.add("measured");
		for (let excess = this.table.offsetWidth - this.element.clientWidth,
		     widths = heads.map(head => head.offsetWidth); excess > 0 && spare.length;) {
			excess -= widths[spare[0]];
			hide(spare.shift(), true);
		}
		this.table.classList.remove("measured");
		span();
		this.menu.hidden = !heads.some(head => head.hidden);
		this.drawFootnotes();
	}

	drawFootnotes() {
		this.footnotes.replaceChildren(
			...new Set(this.shown.filter(row => row.w).map(row => `* ${row.w} `)),
			this.menu.hidden ? "" : "Open a row for the columns that do not fit.");
	}

	draw() {
		const { kept } = this;
		const most = kept.reduce((max, row) => Math.max(max, Number(row.c[this.sorted])), 0);
		const width = this.element.clientWidth;
		const lines = document.createDocumentFragment();

		/* An open row is shown wherever it ranks. */
		this.shown = kept.filter((row, at) => at < this.limit || this.opened.includes(row.index));
		for (const row of this.shown)
			lines.append(...this.rowElements(row, most, width));
		this.body.replaceChildren(lines);
		this.further.hidden = this.shown.length === kept.length;
		this.count.textContent =
			`${formatCount(this.shown.length)} of ${formatCount(kept.length)} rows` +
			(this.filtered ? `, filtered from ${formatCount(this.all.length)}` : "");
		this.fit();
	}
}
