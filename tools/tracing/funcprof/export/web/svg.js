// SPDX-License-Identifier: GPL-2.0
/* Where scripts run, put the live flame graph in place of the SVG's still picture. */

function startSvg(data) {
	const root = document.documentElement;
	const still = document.getElementById("still");
	const lines = kind => [...still.querySelectorAll(`text.${kind}`)].map(text =>
		html(kind === "title" ? "h1" : "p", { class: kind }, text.textContent));
	const graph = new FlameGraph(data, "flame-graph");

	root.removeAttribute("viewBox");
	root.setAttribute("width", "100%");
	root.setAttribute("height", "100%");
	still.replaceWith(svg("foreignObject", { width: "100%", height: "100%" },
		html("div", { class: "page alone" },
			...["title", "loss", "note", "change"].flatMap(lines), graph.element)));
	graph.start();
}
