// SPDX-License-Identifier: GPL-2.0
/*
 * The flame graph, with zoom and search. Only frames wide enough to see are in
 * the document, but every figure is computed from the whole tree.
 *
 * The data comes from flame.c. Frames are in preorder, and frame 0 is the root:
 *   names[], modules[]      by symbol
 *   symbol[], depth[]       by frame
 *   shade[]                 by frame: an index into a series' palette
 *   series[]                {label, unit, palette[] and legend[] by shade, self[] by frame}
 *   differential            series[0] is the base of series[1]
 *   shown                   the series to start with
 */

const ROW_PX = 18;
const MIN_FRAME_PX = 1.5;
const MIN_LABEL_PX = 24;
const KEYS_HELP = "Click or Enter zooms, arrows move, / searches, Esc resets";

class FlameGraph {
	/* @id names its keys in the address. @open, if given, makes a link to a function. */
	constructor(data, id, open) {
		Object.assign(this, { data, id, open });
		this.linkFrames();

		this.switches = data.series.map((series, i) => button(series.label, () =>
			address.set(id, { weight: i === data.shown ? "" : series.label })));
		this.reset = button("Reset zoom", () => this.zoom(0));
		this.matched = html("output", { class: "matched" });
		this.box = searchBox("Search names or globs", id, "search");
		this.frames = html("div", { class: "frames", tabindex: 0, role: "application",
			"aria-label": `Flame graph. ${KEYS_HELP}` });
		this.legend = html("div", { class: "legend" });
		this.chosen = html("div", { class: "chosen", "aria-live": "polite" });
		this.tip = html("div", { class: "tip", hidden: "" });
		this.view = html("div", { class: "view" }, this.frames);
		this.element = html("div", { class: "flame" },
			html("div", { class: "toolbar" },
				html("span", { class: "switch" }, ...this.switches),
				this.reset, this.matched, this.box),
			this.view, this.chosen, this.legend, this.tip);
	}

	/* Once it is in the document. */
	start() {
		address.add(this.id, view => this.show(view));
		this.listen();
		window.addEventListener("resize", () => this.draw());
	}

	/* Give each frame its parent, the end of its subtree, and its totals. */
	linkFrames() {
		const { depth, series } = this.data;
		const last = [];

		this.parent = new Int32Array(depth.length);
		this.end = new Int32Array(depth.length);
		depth.forEach((level, frame) => {
			last[level] = frame;
			this.parent[frame] = level ? last[level - 1] : -1;
			this.end[frame] = frame + 1;
		});
		for (const one of series)
			one.total = Float64Array.from(one.self);
		for (let frame = depth.length - 1; frame > 0; frame--) {
			const parent = this.parent[frame];

			this.end[parent] = Math.max(this.end[parent], this.end[frame]);
			for (const one of series)
				one.total[parent] += one.total[frame];
		}
	}

	listen() {
		const frameOf = event => Number(event.target.dataset.frame ?? -1);

		this.frames.addEventListener("click", event => {
			if (frameOf(event) >= 0)
				this.zoom(frameOf(event));
		});
		this.frames.addEventListener("mousemove", event => this.hover(frameOf(event), event));
		this.frames.addEventListener("mouseleave", () => this.hover(-1));
		this.frames.addEventListener("keydown", event => this.press(event));
		document.addEventListener("keydown", event => {
			const own = event.target.closest?.(".flame") ?? document.querySelector(".flame");

			if (event.target.matches?.("input, select") || own !== this.element)
				return;
			if (event.key === "/") {
				event.preventDefault();
				this.box.focus();
			} else if (event.key === "Escape") {
				address.set(this.id, { search: "", zoom: 0 });
			}
		});
	}

	name(frame) {
		return this.data.names[this.data.symbol[frame]];
	}

	module(frame) {
		return this.data.modules[this.data.symbol[frame]];
	}

	zoom(frame) {
		address.set(this.id, { zoom: frame });
	}

	show({ weight, zoom, search = "" }) {
		const { series, shown, names, modules } = this.data;
		const test = nameTest(search);
		let frame = /^\d+$/.test(zoom) && zoom < this.end.length ? Number(zoom) : 0;

		this.series = series.find(one => one.label === weight) ?? series[shown];
		/* A frame with no width in this series gives way to its nearest caller with some. */
		while (frame && !this.series.total[frame])
			frame = this.parent[frame];
		this.zoomed = this.cursor = frame;
		this.matches = test && names.map((name, i) => i > 0 && test(name, modules[i]));
		if (this.box.value !== search)
			this.box.value = search;
		this.hover(-1);
		this.draw();
		this.view.scrollTop = (this.data.depth[frame] - 3) * ROW_PX;
	}

	/* Those with some width, however little. */
	children(frame) {
		const found = [];

		for (let child = frame + 1; child < this.end[frame]; child = this.end[child]) {
			if (this.series.total[child])
				found.push(child);
		}
		return found;
	}

	/* Down goes to the widest callee. */
	neighbour(key) {
		const { cursor, series: { total } } = this;
		const siblings = cursor ? this.children(this.parent[cursor]) : [0];

		return {
			ArrowUp: Math.max(0, this.parent[cursor]),
			ArrowDown: this.children(cursor).sort((a, b) => total[b] - total[a])[0] ?? cursor,
			ArrowLeft: siblings[siblings.indexOf(cursor) - 1] ?? cursor,
			ArrowRight: siblings[siblings.indexOf(cursor) + 1] ?? cursor,
		}[key];
	}

	press(event) {
		const frame = event.key === "Enter" ? this.cursor : this.neighbour(event.key);

		if (frame === undefined || event.altKey)
			return;
		event.preventDefault();
		/* A frame beside the zoomed one is out of the picture until it is zoomed to itself. */
		if (event.key === "Enter" || this.end[frame] <= this.zoomed ||
		    frame >= this.end[this.zoomed])
			this.zoom(frame);
		this.cursor = frame;
		this.draw();
		this.frames.querySelector(".cursor")?.scrollIntoView({ block: "nearest" });
	}

	/* What lies under the matching frames, within the zoomed one. Nested matches count once. */
	matchedTotal() {
		let sum = 0;

		for (let frame = this.zoomed; frame < this.end[this.zoomed];) {
			if (this.matches[this.data.symbol[frame]]) {
				sum += this.series.total[frame];
				frame = this.end[frame];
			} else {
				frame++;
			}
		}
		return sum;
	}

	describeMatches() {
		const { series, zoomed } = this;
		const sum = this.matchedTotal();

		return `Matched ${formatValue(sum, series.unit)} (${formatPercent(sum, series.total[zoomed])}` +
			`${zoomed ? ` of the zoomed frame, ${this.name(zoomed)}` : ""})`;
	}

	frameElement(frame, left, width, viewPx) {
		const node = html("div", { "data-frame": frame },
			width * viewPx >= MIN_LABEL_PX ? this.name(frame) : "");

		if (this.matches)
			node.className = this.matches[this.data.symbol[frame]] ? "match" : "faded";
		else if (frame < this.zoomed)
			node.className = "faded";
		node.classList.toggle("cursor", frame === this.cursor);
		node.style.cssText = `left:${100 * left}%;width:${100 * width}%;` +
			`top:${this.data.depth[frame] * ROW_PX}px;` +
			`background-color:${this.series.palette[this.data.shade[frame]]}`;
		return node;
	}

	drawFrames() {
		const { total } = this.series;
		const viewPx = this.frames.clientWidth;
		const drawn = document.createDocumentFragment();
		const whole = total[this.zoomed];
		const next = [];	/* by depth: where the next frame starts */
		let rows = 0;

		for (let up = this.parent[this.zoomed]; up >= 0; up = this.parent[up])
			drawn.append(this.frameElement(up, 0, 1, viewPx));
		for (let frame = this.zoomed; whole && frame < this.end[this.zoomed];) {
			const depth = this.data.depth[frame];
			const left = next[depth] ?? 0;
			const width = total[frame] / whole;

			next[depth] = left + width;
			next[depth + 1] = left;
			if (width * viewPx < MIN_FRAME_PX &&
			    !(frame <= this.cursor && this.cursor < this.end[frame])) {
				frame = this.end[frame];
				continue;
			}
			drawn.append(this.frameElement(frame++, left, width, viewPx));
			rows = Math.max(rows, depth + 1);
		}
		if (!whole)
			drawn.append(html("p", { class: "empty" }, "Nothing was recorded to draw here."));
		this.frames.style.height = whole ? `${rows * ROW_PX}px` : "";
		this.frames.replaceChildren(drawn);
	}

	draw() {
		const { legend, palette } = this.series;

		this.drawFrames();
		this.reset.disabled = !this.zoomed;
		this.switches.forEach((node, i) =>
			node.setAttribute("aria-pressed", this.data.series[i] === this.series));
		this.matched.textContent = this.matches ? this.describeMatches() : "";
		this.drawChosen();
		this.legend.replaceChildren(
			...legend.flatMap((label, shade) => label ? html("span", {},
				html("i", { style: `background:${palette[shade]}` }), label) : []),
			html("span", { class: "hint" }, KEYS_HELP));
	}

	/* The figures of the frame with the cursor, for those who have nothing to point with. */
	drawChosen() {
		const { cursor, series } = this;
		const [name, module] = [this.name(cursor), this.module(cursor)];
		const changed = this.data.differential ?
			`, change ${this.change(...this.data.series.map(one => one.total[cursor]))}` : "";

		this.chosen.replaceChildren(this.open?.(name, module) ?? html("b", {}, name),
			` ${this.share(series, series.total[cursor])} with callees, ` +
			`${formatValue(series.self[cursor], series.unit)} self${changed}`);
	}

	share(series, value) {
		return `${formatValue(value, series.unit)} (${formatPercent(value, series.total[0])})`;
	}

	change(before, after) {
		const sign = after < before ? "-" : "+";
		const by = Math.abs(after - before);

		if (!by)
			return "none";
		return `${sign}${formatValue(by, this.series.unit)} ` +
			`(${!before ? "new" : !after ? "gone" : sign + formatPercent(by, before)})`;
	}

	figures(frame) {
		const { series, differential } = this.data;
		const rows = series.map(one => [one.label,
			this.share(one, one.total[frame]), formatValue(one.self[frame], one.unit)]);

		if (differential) {
			rows.push(["Change", ...["total", "self"].map(part =>
				this.change(series[0][part][frame], series[1][part][frame]))]);
		}
		return html("table", {}, ...[["", "with callees", "self"], ...rows].map(row =>
			html("tr", {}, ...row.map(cell => html("td", {}, cell)))));
	}

	hover(frame, event) {
		const { tip } = this;

		tip.hidden = frame < 0;
		if (frame < 0)
			return;
		tip.replaceChildren(html("b", {}, this.name(frame)), " ",
			html("small", {}, this.module(frame)),
			this.figures(frame));

		const beside = (at, size, room) => at + size + 32 < room ? at + 14 : at - size - 14;

		tip.style.left = `${Math.max(0, beside(event.clientX, tip.offsetWidth, innerWidth))}px`;
		tip.style.top = `${Math.max(0, beside(event.clientY, tip.offsetHeight, innerHeight))}px`;
	}
}
