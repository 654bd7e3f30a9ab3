// A case as the end of the page's address: #case&e.Vibration=raised&set.wear_rate=0.2

import { model, opening, variables } from "./model.mjs";
import { numberIn, valueText } from "./numbers.mjs";

export { addressOf, caseAt };

// --- Pasted from here

// It tells a case without findings from the opening one, whose address has no ending.
const CASE_MARK = "case";
const [FINDING, VALUE] = ["e.", "set."];
const LONGEST_QUOTE = 60;

/** It holds every finding, and the values that differ from the opening ones. */
function addressOf({ findings, values }) {
    const items = new URLSearchParams();
    for (const [at, state] of findings) items.append(FINDING + variables[at].name, variables[at].states[state]);
    model.sliders.forEach(({ name, value }, at) => {
        if (values[at] !== value) items.append(VALUE + name, valueText(values[at]));
    });
    return items.size ? `#${CASE_MARK}&${items}` : `#${CASE_MARK}`;
}

/** The case in an address, and why each part that was left out of it could not be used. */
function caseAt(address) {
    if (address.length <= 1) return { found: opening, faults: [] };
    const decisions = [...opening.findings].filter(([at]) => variables[at].isDecision);
    const found = { findings: new Map(decisions), values: [...opening.values] };
    const faults = [];
    for (const [key, text] of new URLSearchParams(address.slice(1))) {
        let fault;
        if (key.startsWith(FINDING)) fault = takeFinding(found, key.slice(FINDING.length), text);
        else if (key.startsWith(VALUE)) fault = takeValue(found, key.slice(VALUE.length), text);
        else if (key !== CASE_MARK) fault = `${quoted(key)} starts with neither ${FINDING} nor ${VALUE}`;
        if (fault) faults.push(fault);
    }
    return { found, faults };
}

function takeFinding({ findings }, name, state) {
    const at = variables.findIndex((variable) => variable.name === name);
    if (at < 0) return `there is no variable ${quoted(name)}`;
    const { title, states, takesFindings } = variables[at];
    if (!takesFindings) return `${title} takes no findings on this page`;
    if (!states.includes(state)) return `${title} has no state ${quoted(state)}`;
    findings.set(at, states.indexOf(state));
}

function takeValue({ values }, name, text) {
    const at = model.sliders.findIndex((slider) => slider.name === name);
    if (at < 0) return `there is no slider for ${quoted(name)}`;
    if (Number.isNaN(numberIn(text))) return `${name} needs a number, not ${quoted(text)}`;
    values[at] = numberIn(text);
}

/** Anyone can write a link, so its text is cut short and has no control characters. */
function quoted(text) {
    const shown = text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text;
    return `“${shown.replace(/\p{C}/gu, "�")}”`;
}
