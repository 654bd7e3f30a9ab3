// What the page was made with, and the answers for any case.

export { attempt, byId, findingText, isOpening, model, opening, variables };

// --- Pasted from here

const byId = (id) => document.getElementById(id);
const model = JSON.parse(byId("model").textContent);
const { variables } = model;

// A case is never changed. Its findings map the position of a variable to that of its
// state, and its values are in the order of the sliders.
const opening = {
    findings: new Map(model.findings),
    values: model.sliders.map(({ value }) => value),
};

function isOpening({ findings, values }) {
    return (
        findings.size === opening.findings.size &&
        [...opening.findings].every(([at, state]) => findings.get(at) === state) &&
        opening.values.every((value, at) => values[at] === value)
    );
}

/** Either `rows`, which holds each variable's probabilities, or the `error`. */
function attempt({ findings, values }) {
    const evidence = [...findings].map(([at, state]) => [variables[at].name, variables[at].states[state]]);
    const parameters = model.sliders.map(({ name }, at) => [name, values[at]]);
    try {
        const marginals = globalThis.networkMarginals(Object.fromEntries(evidence), Object.fromEntries(parameters));
        return { rows: variables.map(({ name, states }) => states.map((state) => marginals[name][state])) };
    } catch (error) {
        return { error };
    }
}

function findingText(at, state) {
    return `${variables[at].title} = ${variables[at].labels[state]}`;
}
