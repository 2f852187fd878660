// SPDX-License-Identifier: GPL-2.0
/* Each section of the report ends in a script that calls one of these with its data. */

/* The first one, which the table of functions leads to. */
let flameGraph;

function addFlameGraph(data) {
	const graph = new FlameGraph(data);

	flameGraph ??= graph;
	document.currentScript.replaceWith(graph.element);
	graph.draw();
}

function locateFunction(name) {
	flameGraph.zoom(0);
	flameGraph.find(`^${name.replace(/[^\w]/g, "\\$&")}$`);
	flameGraph.element.parentNode.scrollIntoView();
}

/* In a table of functions, the first column names frames of the flame graph. */
function addTable(data) {
	const linked = flameGraph && data.columns[0].name === "function";

	document.currentScript.replaceWith(new Table(data, linked && locateFunction).element);
}
