// The list of findings, each with a button that retracts it.

import { byId, findingText, variables } from "./model.mjs";

export { showFindings };

// --- Pasted from here

/** `retract` gets the position of a variable. */
function showFindings(findings, clashing, retract) {
    const items = [...findings].map(([at, state]) => {
        const item = document.createElement("li");
        item.textContent = findingText(at, state);
        item.classList.toggle("clash", clashing.includes(at));
        if (!variables[at].isDecision) item.append(retractButton(item.textContent, () => retract(at)));
        return item;
    });
    byId("findings").replaceChildren(...items);
    byId("no-findings").hidden = items.length > 0;
    byId("clear").setAttribute("aria-disabled", retractButtons().length === 0);
}

function retractButtons() {
    return [...byId("findings").querySelectorAll("button")];
}

function retractButton(text, retract) {
    const button = document.createElement("button");
    button.className = "screen";
    button.textContent = "×";
    button.setAttribute("aria-label", `Retract ${text}`);
    button.addEventListener("click", () => {
        const place = retractButtons().indexOf(button);
        retract();
        // The focus never lands on "Retract all", where one more press would lose the rest.
        const left = retractButtons();
        const next = left[place] ?? left.at(-1) ?? byId("no-findings");
        next.focus({ preventScroll: true });
    });
    return button;
}
