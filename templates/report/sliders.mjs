// A slider and a field for each parameter.

import { numberIn, rounded, valueText } from "./numbers.mjs";

export { Slider };

// --- Pasted from here

const STEPS = 200;

class Slider {
    #element;
    #model;
    #field;
    #range;
    #remark;

    /** `tryOut` gets each value on the way, or NaN. `keep` is called when the reader is done. */
    constructor(element, model, tryOut, keep) {
        this.#element = element;
        this.#model = model;
        this.#field = element.querySelector("[type=text]");
        this.#range = element.querySelector("[type=range]");
        this.#remark = element.querySelector(".remark");
        this.#field.addEventListener("input", () => tryOut(numberIn(this.#field.value)));
        this.#range?.setAttribute("max", STEPS);
        this.#range?.addEventListener("input", () => tryOut(this.#valueAt(this.#range.value / STEPS)));

        // A key that is held down makes one change, as a drag does.
        let isHeld = false;
        this.#range?.addEventListener("keydown", (event) => (isHeld = event.repeat));
        const release = () => {
            isHeld = false;
            keep();
        };
        this.#range?.addEventListener("keyup", release);
        element.addEventListener("focusout", release);
        element.addEventListener("change", () => {
            if (!isHeld) keep();
        });
    }

    show(value, isAtFault) {
        const { low, high } = this.#model;
        this.#element.classList.toggle("clash", isAtFault);
        if (Number.isNaN(value)) {
            this.#remark.textContent = "Type a number such as 0.25 or 3e-7.";
            return;
        }
        // What the reader is typing stays as it is spelt.
        if (numberIn(this.#field.value) !== value) this.#field.value = valueText(value);
        this.#remark.textContent = value < low || value > high ? "Outside its range." : "";
        if (!this.#range) return;
        this.#range.setAttribute("aria-valuetext", valueText(value));
        // Rounding may give neighbouring steps one value, and a key must get past them.
        if (this.#valueAt(this.#range.value / STEPS) !== value)
            this.#range.value = STEPS * this.#shareOf(Math.min(Math.max(value, low), high));
    }

    #valueAt(share) {
        const { low, high, scale, nearest } = this.#model;
        if (share === 0 || share === 1) return share ? high : low;
        let value;
        if (scale === "log") {
            value = rounded(nearest * (high / nearest) ** share);
        } else if (scale === "log-complement") {
            value = 1 - rounded(nearest * ((1 - low) / nearest) ** (1 - share));
        } else {
            const unit = 10 ** Math.floor(Math.log10((high - low) / STEPS));
            value = Math.round((low + share * (high - low)) / unit) * unit;
        }
        return Math.min(Math.max(rounded(value, 15), low), high);
    }

    #shareOf(value) {
        const { low, high, scale, nearest } = this.#model;
        const logShare = (distance, furthest) =>
            Math.log(Math.max(distance / nearest, 1)) / Math.log(furthest / nearest);
        if (scale === "log") return logShare(value, high);
        if (scale === "log-complement") return 1 - logShare(1 - value, 1 - low);
        return (value - low) / (high - low);
    }
}
