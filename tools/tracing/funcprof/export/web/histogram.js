// SPDX-License-Identifier: GPL-2.0
/*
 * Histograms of durations, on a logarithmic time axis.
 *
 * A histogram arrives as three numbers a bucket: the gap since the bucket
 * before, its width and its count. A width of null means that it has no upper limit.
 */

function decodeBuckets(packed) {
	const buckets = [];
	let at = 0;

	for (let i = 0; i < packed.length; i += 3) {
		const low = at + packed[i];
		let count = packed[i + 2];

		at = low + (packed[i + 1] ?? Infinity);
		/* Buckets narrower than a nanosecond are drawn as one. */
		if (buckets.at(-1)?.low === low)
			count += buckets.pop().count;
		buckets.push({ low, high: Math.max(at, low + 1), count });
	}
	return buckets;
}

/* A bucket's edges in decades. One that reaches 0 or infinity is drawn one doubling wide. */
function bucketEdges({ low, high }) {
	const right = high === Infinity ? 2 * Math.max(low, 1) : high;

	return [Math.log10(low || right / 2), Math.log10(right)];
}

function histogramRange(buckets) {
	return [bucketEdges(buckets[0])[0], bucketEdges(buckets.at(-1))[1]];
}

/* The outline of a histogram, to fit in a table's cell, between two decades. */
function sparkline(buckets, [from, to]) {
	const [width, height, bins] = [144, 16, 48];
	const counts = new Array(bins).fill(0);

	for (const bucket of buckets) {
		const [left, right] = bucketEdges(bucket);

		counts[Math.floor(((left + right) / 2 - from) / (to - from) * bins)] += bucket.count;
	}

	const most = Math.max(...counts);
	const bar = (count, bin) => !count ? "" :
		`M${bin * width / bins} ${height}h2.5v${-Math.max(1.5, height * count / most)}h-2.5z`;

	return svg("svg", { class: "spark", width, height },
		svg("line", { x2: width, y1: height, y2: height }),
		svg("path", { d: counts.map(bar).join("") }));
}

class Histogram {
	/* @marks are [label, ns] pairs, such as percentiles, to draw as lines. @room is in pixels. */
	constructor(buckets, marks, room) {
		const width = Math.max(300, Math.min(980, room - 24));
		const [from, to] = histogramRange(buckets);
		const margin = Math.max(0.08, (1 - (to - from)) / 2);
		const scale = html("input", { type: "checkbox" });

		this.buckets = buckets;
		this.marks = marks;
		this.range = [from - margin, to + margin];
		this.area = { left: 64, right: width - 30, top: 22, bottom: 150 };
		this.sum = buckets.reduce((sum, bucket) => sum + bucket.count, 0);
		this.most = buckets.reduce((most, bucket) => Math.max(most, bucket.count), 0);
		this.plot = svg("svg", { viewBox: `0 0 ${width} 174`, role: "img", tabindex: 0,
			"aria-label": "Histogram. The left and right arrows read its bars." });
		this.readout = html("output", {}, `${formatCount(this.sum)} in all`);
		this.element = html("figure", { class: "histogram" }, this.plot,
			html("figcaption", {}, this.readout,
				html("label", {}, scale, " logarithmic counts")));
		scale.addEventListener("change", () => this.draw(scale.checked));
		onArrows(this.plot, buckets.length, at => this.read(at));
		this.draw(false);
	}

	x(decades) {
		const [from, to] = this.range;

		return this.area.left + (decades - from) / (to - from) * (this.area.right - this.area.left);
	}

	timeAxis() {
		const [from, to] = this.range;
		const { top, bottom } = this.area;
		const ticks = [];

		for (let decade = Math.max(0, Math.floor(from)); decade < to; decade++) {
			for (const step of this.x(1) - this.x(0) < 160 ? [1] : [1, 2, 5]) {
				const at = decade + Math.log10(step);
				const x = this.x(at);

				if (at < from || at > to || (this.x(1) - this.x(0) < 50 && decade % 2))
					continue;
				ticks.push(svg("line", { x1: x, x2: x, y1: top, y2: bottom + 4 }),
					svg("text", { x, y: bottom + 18, "text-anchor": "middle" },
						formatTime(step * 10 ** decade).replace(/\.0+ /, " ")));
			}
		}
		return ticks;
	}

	countAxis() {
		const { left, right, top, bottom } = this.area;

		return [[0, bottom], [this.most, top]].flatMap(([count, y]) => [
			svg("line", { x1: left, x2: right, y1: y, y2: y }),
			svg("text", { x: left - 6, y: y + 4, "text-anchor": "end" },
				count.toLocaleString("en-US", { notation: count < 1e6 ? "standard" : "compact" })),
		]);
	}

	/* A single outlier keeps a bar that can be seen, and a whole column to point at. */
	bar(bucket, at, scale) {
		const { top, bottom } = this.area;
		const [x, right] = bucketEdges(bucket).map(edge => this.x(edge));
		const width = Math.max(1, right - x - 1);
		const height = Math.max(2, (bottom - top) * scale(bucket.count) / scale(this.most));
		const node = svg("g", { class: "bar" },
			svg("rect", { x, width: right - x, y: top, height: bottom - top }),
			svg("rect", { x, width, y: bottom - height, height }));

		node.addEventListener("pointerenter", () => this.read(at));
		return node;
	}

	read(at) {
		const { low, high, count } = this.buckets[at];
		const soFar = this.buckets.slice(0, at + 1).reduce((sum, each) => sum + each.count, 0);

		this.plot.querySelectorAll(".bar").forEach((bar, i) => bar.classList.toggle("read", i === at));
		this.readout.textContent =
			`${formatTime(low)} ${high === Infinity ? "or more" : `to ${formatTime(high)}`}: ` +
			`${formatCount(count)} (${formatPercent(count, this.sum)}), ` +
			`${formatPercent(soFar, this.sum)} up to here`;
	}

	/* Marks too close to be labelled apart share a label. */
	markLines() {
		const { left, top, bottom } = this.area;
		const nodes = [];
		let label, taken = -Infinity;

		for (const [name, ns] of this.marks) {
			const x = Math.max(left, this.x(Math.log10(ns)));

			nodes.push(svg("line", { class: "mark", x1: x, x2: x, y1: top - 5, y2: bottom }));
			if (x - 12 < taken) {
				label.append(` ${name}`);
			} else {
				label = svg("text", { class: "mark", x: x - 10, y: top - 9 }, name);
				nodes.push(label);
			}
			taken = Number(label.getAttribute("x")) + 7 * label.textContent.length;
		}
		return nodes;
	}

	draw(logarithmic) {
		const scale = logarithmic ? Math.log1p : Number;
		const bars = this.buckets.map((bucket, at) => this.bar(bucket, at, scale));

		this.plot.replaceChildren(...this.timeAxis(), ...this.countAxis(), ...bars,
			...this.markLines());
	}
}
