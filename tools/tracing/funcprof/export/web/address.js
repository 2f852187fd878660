// SPDX-License-Identifier: GPL-2.0
/*
 * The view lives in the address, after the "#", so that it can be reloaded, sent and gone back to.
 * Each part of a page keeps its own keys there, as "PART.KEY", and draws itself from them alone.
 */

const address = {
	values: new URLSearchParams(location.hash.slice(1)),
	parts: [],

	/* Only a part whose keys have changed is drawn again. */
	update() {
		for (const part of this.parts) {
			const own = [...this.values].filter(([key]) => key.startsWith(`${part.id}.`));

			if (JSON.stringify(own) !== part.shown) {
				part.shown = JSON.stringify(own);
				part.show(Object.fromEntries(own.map(([key, value]) =>
					[key.slice(part.id.length + 1), value])));
			}
		}
	},

	/* @show gets the part's keys, now and whenever they change. Anybody may have written them. */
	add(id, show) {
		this.parts.push({ id, show });
		this.update();
	},

	/* An empty value takes its key out. With @amend, Back does not stop at the view before. */
	set(id, changes, amend = false) {
		for (const [key, value] of Object.entries(changes)) {
			if (value)
				this.values.set(`${id}.${key}`, value);
			else
				this.values.delete(`${id}.${key}`);
		}
		this.values.set("at", id);
		if (`#${this.values}` !== location.hash)
			history[amend ? "replaceState" : "pushState"](null, "", `#${this.values}`);
		this.update();
	},
};

window.addEventListener("popstate", () => {
	address.values = new URLSearchParams(location.hash.slice(1));
	address.update();
});
