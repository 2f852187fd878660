// SPDX-License-Identifier: GPL-2.0
/* A monitor's intervals: a line of bars for each figure, over one axis of time. */

/* Year first, in the reader's time zone. */
const clockTime = new Intl.DateTimeFormat("sv-SE", { dateStyle: "short", timeStyle: "medium" });

function perSecond(interval, index) {
	return interval.ns ? interval.values[index] * 1e9 / interval.ns : 0;
}

/* A bar is as wide as its interval, so a time with no profile stays empty. */
function lineOverTime(line, index, intervals, span, readout) {
	const peak = intervals.reduce((most, each) => Math.max(most, perSecond(each, index)), 0);
	const outline = intervals.map(interval => {
		const left = 1000 * (interval.start - intervals[0].start) / span;

		return `M${left} 100v${-100 * perSecond(interval, index) / (peak || 1)}` +
		       `h${interval.ns / 1e3 / span}V100z`;
	});
	const chart = svg("svg", {
		viewBox: "0 0 1000 100", preserveAspectRatio: "none", role: "img", tabindex: 0,
		"aria-label": `${line.name} over time`,
	}, svg("path", { d: outline.join("") }));
	const describe = interval => `${clockTime.format(interval.start)}, ` +
		`for ${formatTime(interval.ns)}: ` +
		`${line.name} ${formatValue(Math.round(perSecond(interval, index)), line.unit)}/s`;

	onArrows(chart, intervals.length, at => readout.textContent = describe(intervals[at]));
	chart.addEventListener("pointermove", event => {
		const box = chart.getBoundingClientRect();
		const time = intervals[0].start + span * (event.clientX - box.left) / box.width;
		const interval = intervals.findLast(each => each.start <= time) ?? intervals[0];

		readout.textContent = time > interval.start + interval.ns / 1e6 ?
			`${clockTime.format(time)}: no profile` : describe(interval);
	});
	return [html("span", { class: "name", title: line.name }, line.name), chart,
		html("span", { class: "peak" }, `${formatValue(Math.round(peak), line.unit)}/s`)];
}

function addOverTime({ lines, intervals }) {
	const last = intervals.at(-1);
	const span = last.start + last.ns / 1e6 - intervals[0].start || 1;
	const readout = html("span", { class: "readout" });

	sectionId();
	document.currentScript.replaceWith(html("div", { class: "over-time" },
		...lines.flatMap((line, index) => lineOverTime(line, index, intervals, span, readout)),
		html("span"),
		html("div", { class: "axis" }, html("span", {}, clockTime.format(intervals[0].start)),
		     readout, html("span", {}, clockTime.format(intervals[0].start + span))),
		html("span", { class: "peak" }, "peak")));
}
