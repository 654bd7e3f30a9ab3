// The cards: a variable's states, each with its bar and its number.

import { byId, variables } from "./model.mjs";
import { probabilityText } from "./numbers.mjs";

export { Bars };

// --- Pasted from here

// Linear bars cannot tell smaller probabilities apart.
const RARE = 1e-3;
const FEWEST_DECADES = 3;
// A target with more states has the likeliest first.
const MOST_UNSORTED = 8;

class Bars {
    #cards = [...document.querySelectorAll(".card:has(.state)")];
    #scale = byId("scale");

    /** `choose` gets the positions of the variable and of the state that was clicked. */
    constructor(choose, redraw) {
        this.#scale.addEventListener("change", redraw);
        for (const card of this.#cards) {
            const buttons = [...card.querySelectorAll("button")];
            buttons.forEach((button, state) => {
                button.tabIndex = state ? -1 : 0;
                button.addEventListener("click", () => choose(Number(card.dataset.variable), state));
                button.addEventListener("keydown", (event) => moveWithin(buttons, state, event));
            });
        }
    }

    /** Logarithmic where most variables have a rare state. */
    suitScale(rows) {
        const shown = rows.filter((row) => row.length);
        const rare = shown.filter((row) => row.some((p) => p > 0 && p < RARE));
        this.#scale.value = 2 * rare.length > shown.length ? "log" : "linear";
    }

    /** `rows` holds each variable's probabilities, or is undefined when there are none. */
    show(rows, findings, clashing) {
        const isLog = this.#scale.value === "log";
        let decades = FEWEST_DECADES;
        for (const p of rows?.flat() ?? []) if (p > 0) decades = Math.max(decades, Math.ceil(-Math.log10(p)));
        byId("scale-note").textContent = isLog ? `Logarithmic bars, from 1e-${decades} to 1` : "";
        const share = (p) => (isLog ? 1 + Math.log10(p) / decades : p);

        for (const card of this.#cards) {
            const at = Number(card.dataset.variable);
            const isObserved = findings.has(at);
            card.classList.toggle("observed", isObserved);
            card.classList.toggle("clash", clashing.includes(at));
            card.querySelectorAll(".state").forEach((line, state) => {
                const isChosen = findings.get(at) === state;
                const p = isObserved ? Number(isChosen) : rows?.[at][state];
                let text = rows ? probabilityText(rows[at], state) : "–";
                if (isObserved && !isChosen) text = "";
                if (isChosen) text = variables[at].isDecision ? "chosen" : "observed";
                line.querySelector(".value").textContent = text;
                line.querySelector(".value").title = p ?? "";
                // Whatever is possible keeps a sliver.
                line.querySelector(".bar").style.width = p ? `max(2px, ${100 * share(p)}%)` : 0;
                if (line.matches("button")) line.setAttribute("aria-pressed", isChosen);
            });
            if (rows && card.closest("#answers")) putLikeliestFirst(card, rows[at]);
        }
    }
}

function putLikeliestFirst(card, row) {
    if (row.length <= MOST_UNSORTED) return;
    const lines = card.querySelectorAll(".state");
    const ranked = [...row.keys()].sort((one, other) => row[other] - row[one]);
    ranked.forEach((state, rank) => (lines[state].style.order = rank));
}

/** A card is one stop for the Tab key, and the arrow keys move inside it. */
function moveWithin(buttons, at, event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const next = buttons.at((at + step) % buttons.length);
    for (const button of buttons) button.tabIndex = button === next ? 0 : -1;
    next.focus();
}
