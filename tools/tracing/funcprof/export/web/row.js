// SPDX-License-Identifier: GPL-2.0
/* A table's cells, and what any open row shows: all its figures, its stacks and its histogram. */

const MARKS = /^(p\d+|avg)$/;
/* The columns that hold names between semicolons. */
const STACKS = /^(\w+_)?stack$|^chain$|^frames$/;

/* Pointing at a figure gives its exact value. */
function exactCell(value, unit, tag = "td") {
	if (value === null)
		return html(tag, { class: "zero" }, "-");
	if (unit === "text")
		return html(tag, { class: unit }, value);
	return html(tag, {
		class: value ? "figure" : "figure zero",
		title: formatCount(value) + (/ns|moment/.test(unit) ? " ns" : ""),
	}, value ? formatValue(value, unit) : "0");
}

/* Also those of the columns that a narrow window has no room for. */
function allFigures(columns, row) {
	return html("dl", {}, ...columns.flatMap(({ name, unit }, i) => {
		const value = exactCell(row.c[i], unit, "dd");

		if (unit === "text" && name !== "module")
			value.replaceChildren(row.c === functions?.all[row.index]?.c ? row.c[i] :
				linkToPlace(row.c[i]));
		return STACKS.test(name) ? [] : html("div", {}, html("dt", {}, name), value);
	}));
}

function stacksOf(columns, row) {
	return columns.flatMap(({ name }, i) => !STACKS.test(name) || row.c[i] === "-" ? [] :
		html("div", {}, html("h3", {}, name === "frames" ? "stack" : name.replace("_", " ")),
			html("ol", { class: "stack" },
				...row.c[i].split(";").map(frame => html("li", {}, linkToPlace(frame))))));
}

/* @width is the room that there is, in pixels. */
function rowDetails(columns, row, width) {
	const marks = columns.map((column, i) => [column.name, row.c[i]])
		.filter(([name, ns]) => MARKS.test(name) && ns !== null)
		.sort((a, b) => a[1] - b[1]);

	return [
		allFigures(columns, row),
		html("div", { class: "pair" }, ...stacksOf(columns, row)),
		row.h ? new Histogram(decodeBuckets(row.h), marks, width).element : "",
	];
}
