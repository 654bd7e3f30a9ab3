// The reader's case: showing it, changing it, and keeping it in the address.

import { addressOf, caseAt } from "./address.mjs";
import { Bars } from "./bars.mjs";
import { blame } from "./blame.mjs";
import { setUpDiagram } from "./diagram.mjs";
import { showFindings } from "./findings.mjs";
import { attempt, byId, findingText, isOpening, model, opening, variables } from "./model.mjs";
import { probabilityText } from "./numbers.mjs";
import { Slider } from "./sliders.mjs";

// --- Pasted from here

const MOST_UNDONE = 200;
const MOST_FAULTS_LISTED = 5;
const NO_BLAME = { variables: [], sliders: [], text: "" };

// The case on the page, and the one in the address. They differ while a value is being
// typed or dragged.
let current = opening;
let recorded = opening;
// The addresses that Undo returns to. The browser keeps them over a reload.
let earlier = history.state ?? [];

const bars = new Bars(choose, () => show(current));
const sliders = [...document.querySelectorAll(".slider")].map(
    (element, at) => new Slider(element, model.sliders[at], (value) => tryValue(at, value), keepValue),
);

/** The position of the slider whose field holds no number, or -1. */
const unreadable = () => current.values.findIndex(Number.isNaN);
/** What the next change starts from. Text that is no number is dropped then. */
const settled = () => (unreadable() < 0 ? current : recorded);

// Showing

function show(next) {
    current = next;
    const { rows, error } = unreadable() < 0 ? attempt(current) : {};
    const blamed = error ? blame(current, error) : NO_BLAME;
    let problem = blamed.text;
    if (unreadable() >= 0) problem = `There are no answers until ${model.sliders[unreadable()].name} is a number.`;
    byId("problem").firstChild.textContent = problem;
    byId("problem").hidden = !problem;

    bars.show(rows, current.findings, blamed.variables);
    sliders.forEach((slider, at) => slider.show(current.values[at], blamed.sliders.includes(at)));
    showFindings(current.findings, blamed.variables, retract);
    byId("headline").textContent = rows ? headline(rows) : "";

    const canUndo = earlier.length > 0 || addressOf(current) !== addressOf(recorded);
    for (const button of document.querySelectorAll(".undo")) button.setAttribute("aria-disabled", !canUndo);
    byId("restart").setAttribute("aria-disabled", isOpening(current));
    byId("analysis")?.classList.toggle("outdated", !isOpening(current));
}

/** For a screen reader, a line for each target: its one summarised state, or its likeliest. */
function headline(rows) {
    const lines = [...document.querySelectorAll("#answers .card:not(.observed)")].map((card) => {
        const at = Number(card.dataset.variable);
        const [row, { summarised }] = [rows[at], variables[at]];
        const state = summarised.length === 1 ? summarised[0] : row.indexOf(Math.max(...row));
        return `${findingText(at, state)}: ${probabilityText(row, state)}`;
    });
    return lines.join("\n");
}

function showFaults(faults) {
    const more = faults.length - MOST_FAULTS_LISTED;
    const listed = faults.slice(0, MOST_FAULTS_LISTED).join("; ") + (more > 0 ? `; and ${more} more` : "");
    byId("ignored").textContent = faults.length ? `Part of this link was not used: ${listed}.` : "";
}

// Changing

/** A second click retracts a finding. A decision can only be changed. */
function choose(at, state) {
    const { findings, values } = settled();
    if (findings.get(at) === state && !variables[at].isDecision) retract(at);
    else change({ findings: new Map(findings).set(at, state), values });
}

function retract(...positions) {
    const { findings, values } = settled();
    const kept = [...findings].filter(([at]) => variables[at].isDecision || !positions.includes(at));
    change({ findings: new Map(kept), values });
}

function tryValue(at, value) {
    const { findings, values } = settled();
    document.body.classList.add("trying");
    show({ findings, values: values.map((old, other) => (other === at ? value : old)) });
}

function keepValue() {
    document.body.classList.remove("trying");
    if (unreadable() < 0 && current !== recorded) change(current);
}

function change(next) {
    if (addressOf(next) === addressOf(recorded)) {
        recorded = next;
        show(next);
        return;
    }
    earlier = [...earlier, addressOf(recorded)].slice(-MOST_UNDONE);
    record(next);
}

function undo() {
    if (addressOf(current) !== addressOf(recorded)) show(recorded);
    else if (earlier.length) record(caseAt(earlier.pop()).found);
}

// The address

/** Each change is a step in the browser's history too, so Back undoes it. */
function record(next) {
    recorded = next;
    show(next);
    showFaults([]);
    const [page] = location.href.split("#");
    history.pushState(earlier, "", isOpening(next) ? page : page + addressOf(next));
}

function showAddress() {
    const { found, faults } = caseAt(location.hash);
    recorded = found;
    show(found);
    showFaults(faults);
}

addEventListener("popstate", ({ state }) => {
    // An address that the reader has pasted has no state, and is one more change.
    earlier = state ?? [...earlier, addressOf(recorded)];
    history.replaceState(earlier, "");
    showAddress();
});
for (const button of document.querySelectorAll(".undo")) button.addEventListener("click", undo);
for (const id of ["restart", "return"]) byId(id)?.addEventListener("click", () => change(opening));
byId("clear").addEventListener("click", () => retract(...current.findings.keys()));
// Following this link would replace the case in the address.
byId("to-analysis")?.addEventListener("click", () => byId("analysis").scrollIntoView());

bars.suitScale(attempt(opening).rows ?? []);
showAddress();
setUpDiagram();
history.replaceState(earlier, "");
