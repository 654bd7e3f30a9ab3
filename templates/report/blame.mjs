// Why a case has no answers: the findings that clash, and the values at fault.

import { attempt, findingText, model, opening, variables } from "./model.mjs";
import { valueText } from "./numbers.mjs";

export { blame };

// --- Pasted from here

// How long a click may wait while every smaller set of findings is tried.
const SEARCH_MILLISECONDS = 300;

const isImpossible = (error) => error instanceof globalThis.ImpossibleEvidence;

/** The positions of the variables and the sliders to mark, and a sentence about them. */
function blame({ findings, values }, error) {
    const decisions = [...findings.keys()].filter((at) => variables[at].isDecision);
    const observed = [...findings.keys()].filter((at) => !variables[at].isDecision);
    const moved = [...values.keys()].filter((at) => values[at] !== opening.values[at]);

    /** The case with only these findings, and with only these sliders moved. */
    const reduced = (someObserved, someMoved) => ({
        findings: new Map([...decisions, ...someObserved].map((at) => [at, findings.get(at)])),
        values: values.map((value, at) => (someMoved.includes(at) ? value : opening.values[at])),
    });
    function failsAlike(smaller) {
        const other = attempt(smaller).error;
        return Boolean(other) && isImpossible(other) === isImpossible(error);
    }
    const clashing = smallest(observed, (some) => failsAlike(reduced(some, moved)));
    const sliders = smallest(moved, (some) => failsAlike(reduced(clashing, some)));
    const core = reduced(clashing, sliders);

    const withChoice = (at, state) => ({ ...core, findings: new Map(core.findings).set(at, state) });
    const matters = (at) => variables[at].states.some((_, state) => !failsAlike(withChoice(at, state)));
    const marked = [...decisions.filter(matters), ...clashing];

    const named = marked.map((at) => findingText(at, findings.get(at)));
    const settings = sliders.map((at) => `${model.sliders[at].name} = ${valueText(values[at])}`);
    return { variables: marked, sliders, text: sentence(attempt(core).error, named, settings) };
}

function sentence(error, findings, settings) {
    const where = settings.length ? ` at ${settings.join(", ")}` : "";
    if (!isImpossible(error)) return `There are no answers${where}, because ${withTitle(error.message)}.`;
    if (findings.length === 1) return `This finding is impossible${where}: ${findings[0]}.`;
    return `These findings are impossible together${where}: ${findings.join(", ")}.`;
}

/** The function's messages quote a variable's name, which readers may not know. */
function withTitle(message) {
    return message.replace(/"(.*)"/s, (whole, name) => {
        const variable = variables.find((one) => one.name === name);
        return variable ? `"${variable.title}"` : whole;
    });
}

/** A part of `items` that fails as they do. It has the fewest members, if time allows. */
function smallest(items, fails) {
    const found = irreducible(items, fails);
    const deadline = performance.now() + SEARCH_MILLISECONDS;
    for (let size = 1; size < found.length; size++) {
        for (const some of subsets(items, size)) {
            if (fails(some)) return some;
            if (performance.now() > deadline) return found;
        }
    }
    return found;
}

/** A part that needs each of its members. Halving finds them one by one, last first. */
function irreducible(items, fails) {
    const needed = [];
    let others = items;
    while (!fails(needed)) {
        let [tooFew, enough] = [0, others.length];
        while (enough - tooFew > 1) {
            const count = Math.floor((tooFew + enough) / 2);
            if (fails([...others.slice(0, count), ...needed])) enough = count;
            else tooFew = count;
        }
        needed.unshift(others[enough - 1]);
        others = others.slice(0, enough - 1);
    }
    return needed;
}

/** Those with the latest item come first, since that is usually the one that clashed. */
function* subsets(items, size) {
    if (size === 0) {
        yield [];
        return;
    }
    for (let last = items.length - 1; last >= size - 1; last--)
        for (const earlier of subsets(items.slice(0, last), size - 1)) yield [...earlier, items[last]];
}
