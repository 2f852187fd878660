// SPDX-License-Identifier: GPL-2.0
/* Each section of the report ends in a script that calls one of these with its data. */

/* The first one, and the table of functions: other parts lead to these two. */
let flameGraph, functions;
/* A part is first drawn when all are there, so that it can link to a later one. */
const starts = [];

/* Of the section whose script is running. It is made from the heading. */
function sectionId() {
	const section = document.currentScript.parentNode;

	section.id = section.firstElementChild.textContent.toLowerCase().replace(/[^a-z]+/g, "-");
	return section.id;
}

function addPart(part) {
	document.currentScript.replaceWith(part.element);
	starts.push(() => part.start());
	return part;
}

function goTo(id, changes = {}) {
	address.set(id, changes);
	showSection(id);
}

/* Goes to the row that was opened last, or else to the heading. */
function showSection(id) {
	const section = [...document.querySelectorAll("section")].find(each => each.id === id);
	const target = section?.querySelector(".latest") ?? section;

	target?.scrollIntoView();
	target?.focus({ preventScroll: true });
}

function addFlameGraph(data) {
	const graph = addPart(new FlameGraph(data, sectionId(), linkToFunction));

	if (graph.id === "flame-graph")
		flameGraph = graph;
}

function addTable(data) {
	addPart(new Table(data, sectionId(), () => []));
}

function addFunctions(data) {
	functions = addPart(new Table(data, sectionId(), functionDetails));
}

function addTrees() {
	const id = sectionId();
	const trees = [...document.currentScript.parentNode.querySelectorAll("details")];

	for (const tree of trees) {
		tree.firstChild.addEventListener("click", event => {
			event.preventDefault();
			address.set(id, { open: trees.flatMap((each, i) =>
				each.open !== (each === tree) ? i : []).join("-") });
		});
	}
	starts.push(() => address.add(id, ({ open = "" }) => {
		const chosen = new Set(open.split("-"));

		trees.forEach((tree, i) => tree.open = chosen.has(String(i)));
	}));
}

document.addEventListener("DOMContentLoaded", () => {
	const sections = [...document.querySelectorAll("section")];

	for (const section of sections)
		section.tabIndex = -1;
	if (sections.length > 2) {
		sections[0].before(html("nav", {}, ...sections.map(section =>
			button(section.firstElementChild.textContent, () => goTo(section.id)))));
	}
	starts.forEach(start => start());
	showSection(address.values.get("at"));
});
