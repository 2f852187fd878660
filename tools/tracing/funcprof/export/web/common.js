// SPDX-License-Identifier: GPL-2.0
/* Elements and number formats, for both pages. */
"use strict";

const XHTML = "http://www.w3.org/1999/xhtml";
const SVG = "http://www.w3.org/2000/svg";

/* A string among the children becomes a text node: no name is ever parsed as markup. */
function elementIn(namespace, tag, attributes, children) {
	const node = document.createElementNS(namespace, tag);

	for (const [key, value] of Object.entries(attributes))
		node.setAttribute(key, value);
	node.append(...children);
	return node;
}

function html(tag, attributes = {}, ...children) {
	return elementIn(XHTML, tag, attributes, children);
}

function svg(tag, attributes = {}, ...children) {
	return elementIn(SVG, tag, attributes, children);
}

function button(label, action) {
	const node = html("button", { type: "button" }, label);

	node.addEventListener("click", action);
	return node;
}

/*
 * A box for a regular expression. @changed gets a test for a name, or null when
 * the box is empty. What does not parse, such as "[task:", is taken literally.
 */
function searchBox(label, changed) {
	const box = html("input", {
		type: "search", placeholder: label, "aria-label": label, spellcheck: "false",
	});

	box.addEventListener("input", () => {
		const text = box.value;
		let pattern;

		try {
			pattern = new RegExp(text, "i");
		} catch {
			pattern = { test: () => false };
		}
		changed(text ? name => name.includes(text) || pattern.test(name) : null);
	});
	return box;
}

const grouped = new Intl.NumberFormat("en-US");

function formatCount(count) {
	return grouped.format(count);
}

/* Three digits and a unit. */
function formatTime(ns) {
	if (ns < 1000)
		return `${Math.round(ns)} ns`;
	for (const [unit, size] of [["µs", 1e3], ["ms", 1e6], ["s", 1e9]]) {
		if (ns / size < 999.5)
			return `${(ns / size).toPrecision(3)} ${unit}`;
	}
	return `${formatCount(Math.round(ns / 1e9))} s`;
}

function formatValue(value, unit) {
	if (value < 0)
		return `-${formatValue(-value, unit)}`;
	if (unit === "percent")
		return formatPercent(value, 100);
	return unit === "ns" ? formatTime(value) : formatCount(value);
}

function formatPercent(part, whole) {
	const percent = whole ? 100 * part / whole : 0;

	return percent > 0 && percent < 0.005 ? "<0.01%" : `${percent.toFixed(2)}%`;
}
