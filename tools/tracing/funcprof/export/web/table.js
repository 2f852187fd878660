// SPDX-License-Identifier: GPL-2.0
/*
 * A table to sort and filter, whose rows open to show a histogram. It knows
 * nothing of what the rows are. The data comes from html-section.c:
 *   columns[]   {name, help, unit}; the unit is "text", "count", "ns" or "percent"
 *   sort        the column to sort by at first
 *   rows[]      {c: cells, null if missing; h: histogram; w: a warning about the row}
 */

const PAGE_ROWS = 50;
const MARKS = /^(p\d+|avg)$/;

class Table {
	/* @locate, if given, shows a row's name in the flame graph. */
	constructor({ columns, sort, rows }, locate) {
		this.columns = columns;
		this.rows = rows;
		this.locate = locate;
		this.test = null;
		this.limit = PAGE_ROWS;
		this.range = this.commonRange();

		this.heads = columns.map((column, i) =>
			html("th", { class: column.unit, title: column.help },
				button(column.name, () => this.sortBy(i))));
		this.body = html("tbody");
		this.count = html("output", { class: "matched" });
		this.footnotes = html("span", { class: "footnotes" });
		this.more = button("Show more", () => {
			this.limit *= 4;
			this.draw();
		});
		this.element = html("div", { class: "table" },
			html("div", { class: "toolbar" }, this.count, this.footnotes,
				searchBox("Filter (regular expression)", test => {
					this.test = test;
					this.limit = PAGE_ROWS;
					this.draw();
				})),
			html("div", { class: "scroll" }, html("table", {},
				html("thead", {}, html("tr", {}, ...this.heads, ...this.sparkHead())),
				this.body)),
			this.more);
		this.sortBy(sort);
	}

	/* All sparklines share one axis, in whole decades. Null if there are none. */
	commonRange() {
		let [from, to] = [Infinity, -Infinity];

		for (const row of this.rows.filter(row => row.h)) {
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
		this.falling = column === this.sorted ? !this.falling : this.columns[column].unit !== "text";
		this.sorted = column;

		const sign = this.falling ? -1 : 1;

		/* Missing values go last either way. */
		this.rows.sort(({ c: { [column]: a } }, { c: { [column]: b } }) =>
			(a === null) - (b === null) || sign * ((a > b) - (a < b)));
		this.heads.forEach((head, i) => head.setAttribute("aria-sort",
			i !== column ? "none" : this.falling ? "descending" : "ascending"));
		this.draw();
	}

	cell(value, i, most) {
		const { unit } = this.columns[i];

		if (unit === "text")
			return html("td", { class: unit, title: value }, value);
		if (value === null)
			return html("td", { class: "zero" }, "-");

		const node = html("td", {
			class: value ? unit : `${unit} zero`,
			title: formatCount(value) + (unit === "ns" ? " ns" : ""),
		}, value ? formatValue(value, unit) : "0");

		if (i === this.sorted && value > 0) {
			node.classList.add("ranked");
			node.style.backgroundSize = `${100 * value / most}% 70%`;
		}
		return node;
	}

	detail(row) {
		const marks = this.columns.map((column, i) => [column.name, row.c[i]])
			.filter(([name, ns]) => MARKS.test(name) && ns !== null)
			.sort((a, b) => a[1] - b[1]);
		const cell = html("td", { colspan: this.columns.length + 1 },
			new Histogram(decodeBuckets(row.h), marks).element);

		if (this.locate) {
			cell.querySelector("figcaption").append(
				button("Show in the flame graph", () => this.locate(row.c[0])));
		}
		return html("tr", { class: "detail" }, cell);
	}

	rowElements(row, most) {
		const line = html("tr", {}, ...row.c.map((value, i) => this.cell(value, i, most)));
		const toggle = () => {
			row.open = !row.open;
			line.setAttribute("aria-expanded", row.open);
			if (row.open)
				line.after(this.detail(row));
			else
				line.nextSibling.remove();
		};

		if (row.w)
			line.firstChild.append(html("abbr", { title: row.w }, "*"));
		if (this.range)
			line.append(html("td", {}, row.h ? sparkline(decodeBuckets(row.h), this.range) : ""));
		if (!row.h)
			return [line];
		line.tabIndex = 0;
		line.setAttribute("aria-expanded", Boolean(row.open));
		line.addEventListener("click", toggle);
		line.addEventListener("keydown", event => event.key === "Enter" && toggle());
		return row.open ? [line, this.detail(row)] : [line];
	}

	draw() {
		const passes = row => row.c.some(cell => typeof cell === "string" && this.test(cell));
		const kept = this.test ? this.rows.filter(passes) : this.rows;
		const shown = kept.slice(0, this.limit);
		const most = kept.reduce((max, row) => Math.max(max, row.c[this.sorted]), 0);
		const lines = document.createDocumentFragment();

		for (const row of shown)
			lines.append(...this.rowElements(row, most));
		this.body.replaceChildren(lines);
		this.footnotes.replaceChildren(
			...new Set(shown.filter(row => row.w).map(row => `* ${row.w} `)));
		this.more.hidden = shown.length === kept.length;
		this.count.textContent = `${formatCount(shown.length)} of ${formatCount(kept.length)} rows` +
			(this.test ? `, filtered from ${formatCount(this.rows.length)}` : "");
	}
}
