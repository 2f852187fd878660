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

/* Lets the left and right arrows step through @count things, each of which @read is called for. */
function onArrows(element, count, read) {
	let at = -1;

	element.addEventListener("keydown", event => {
		const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];

		if (step && !event.altKey) {
			event.preventDefault();
			at = Math.max(0, Math.min(count - 1, at + step));
			read(at);
		}
	});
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

/* A unit that begins with "+" is that of a change, which always has a sign. */
function formatValue(value, unit) {
	if (unit === "moment")
		return `${value / 1000000000n}.${String(value % 1000000000n).padStart(9, "0")}`;
	if (unit[0] === "+")
		return (value > 0 ? "+" : "") + formatValue(value, unit.slice(1));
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
