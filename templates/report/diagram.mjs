// Getting around the network: diagram or list, zoom, search, and a variable's arrows.

import { byId } from "./model.mjs";

export { setUpDiagram };

// --- Pasted from here

// A diagram opens no smaller than this, and scrolls instead.
const READABLE_ZOOM = 0.75;
const LARGEST_OPENING_ZOOM = 1.15;
const ZOOM_STEP = 1.25;
// Room for the border and a scroll bar.
const FRAME = 20;

function setUpDiagram() {
    const [network, viewport, diagram, view, find] = ["network", "viewport", "diagram", "view", "find"].map(byId);
    const cardOf = (at) => diagram.querySelector(`[data-variable="${at}"]`);
    const { width, height } = diagram.querySelector("svg");
    let zoom = 1;

    function setZoom(wanted) {
        const factor = Math.min(Math.max(wanted, 0.02), 2) / zoom;
        const left = (viewport.scrollLeft + viewport.clientWidth / 2) * factor;
        const top = (viewport.scrollTop + viewport.clientHeight / 2) * factor;
        zoom *= factor;
        diagram.style.setProperty("--zoom", zoom);
        viewport.scrollTo(left - viewport.clientWidth / 2, top - viewport.clientHeight / 2);
        byId("more").hidden =
            viewport.scrollWidth <= viewport.clientWidth && viewport.scrollHeight <= viewport.clientHeight;
    }

    const fittingWidth = () => (viewport.offsetWidth - FRAME) / width.baseVal.value;
    const fittingHeight = () => (parseFloat(getComputedStyle(viewport).maxHeight) - 4) / height.baseVal.value;
    const showList = (isListed) => network.classList.toggle("listed", isListed);

    function showView() {
        showList(view.value === "list");
        if (view.value === "list") return;
        const largest = fittingHeight() < 1 ? 1 : Math.min(fittingHeight(), LARGEST_OPENING_ZOOM);
        setZoom(Math.min(Math.max(fittingWidth(), READABLE_ZOOM), largest));
        centre(diagram.querySelector(".target") ?? diagram.querySelector(".card"), viewport);
    }

    /** Brings out the arrows and the neighbours of a card, or of none. */
    function point(card) {
        const at = card?.dataset.variable;
        diagram.classList.toggle("pointed", Boolean(card));
        for (const element of diagram.querySelectorAll(".near")) element.classList.remove("near");
        for (const arrow of diagram.querySelectorAll(`[data-parent="${at}"], [data-child="${at}"]`))
            for (const element of [arrow, cardOf(arrow.dataset.parent), cardOf(arrow.dataset.child)])
                element.classList.add("near");
    }

    for (const type of ["pointerover", "focusin"])
        diagram.addEventListener(type, (event) => point(event.target.closest(".card")));
    for (const type of ["pointerleave", "focusout"]) diagram.addEventListener(type, () => point(null));

    viewport.addEventListener("pointerdown", (event) => {
        const isBackground = event.target.closest("#diagram") && !event.target.closest(".card");
        if (!isBackground || event.pointerType !== "mouse" || event.button) return;
        event.preventDefault();
        viewport.setPointerCapture(event.pointerId);
    });
    viewport.addEventListener("pointermove", (event) => {
        if (viewport.hasPointerCapture(event.pointerId)) viewport.scrollBy(-event.movementX, -event.movementY);
    });

    // Arrow keys change a closed menu at each press, so the focus waits for Enter.
    find.addEventListener("change", () => {
        const card = cardOf(find.value);
        if (view.value === "diagram") centre(card, viewport);
        card?.scrollIntoView({ block: "center" });
        point(card);
        card?.classList.add("near");
    });
    find.addEventListener("keyup", (event) => {
        if (event.key === "Enter") cardOf(find.value)?.querySelector("button[tabindex='0']")?.focus();
    });
    // Otherwise the same variable could not be found twice.
    find.addEventListener("blur", () => (find.value = ""));
    view.addEventListener("change", showView);
    byId("larger").addEventListener("click", () => setZoom(zoom * ZOOM_STEP));
    byId("smaller").addEventListener("click", () => setZoom(zoom / ZOOM_STEP));
    byId("fit").addEventListener("click", () => setZoom(Math.min(fittingWidth(), fittingHeight(), 1)));

    addEventListener("beforeprint", () => {
        point(null);
        if (network.matches(".outlined")) showList(true);
    });
    addEventListener("afterprint", () => showList(view.value === "list"));

    if (matchMedia("screen and (max-width: 760px)").matches && fittingWidth() < READABLE_ZOOM) view.value = "list";
    showView();
}

function centre(element, viewport) {
    if (!element) return;
    const [inner, outer] = [element, viewport].map((one) => one.getBoundingClientRect());
    viewport.scrollBy(
        inner.left - outer.left - (outer.width - inner.width) / 2,
        inner.top - outer.top - Math.max(outer.height - inner.height, 0) / 2,
    );
}
