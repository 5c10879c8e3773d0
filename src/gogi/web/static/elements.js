// Builds the page's elements. All text becomes text nodes, so nothing in a dictionary is ever parsed as HTML.
import { getMessage } from "./messages.js";

const MAX_DIFF_CELLS = 1_000_000;
const MAX_SHOWN_SPELLINGS = 6;

/** An attribute whose value is a function is an event listener. Null and false children are omitted. */
export function createElement(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child !== false && child != null));
  return element;
}

export function createNote(key, parameters) {
  return createElement("p", { class: "muted" }, getMessage(key, parameters));
}

export function createError(error) {
  return createElement("p", { class: "error", role: "alert" }, error.message);
}

export function createSenseLink({ sense_id, headword }) {
  const spellings = headword.split(", ");
  const text = spellings.slice(0, MAX_SHOWN_SPELLINGS).join(", ") + (spellings.length > MAX_SHOWN_SPELLINGS ? ", …" : "");
  return createElement("a", { href: `#sense?${new URLSearchParams({ id: sense_id })}`, title: headword }, text || getMessage("noHeadword"));
}

export function createSense(sense, definition = sense.definition) {
  const id = createElement("span", { class: "sense-id" }, sense.sense_id);
  return createElement("div", { class: "sense" }, createSenseLink(sense), id, createElement("p", {}, definition));
}

export function createSenseList(senses) {
  if (!senses.length) return createNote("none");
  const createScore = ({ score }) => score != null && createElement("span", { class: "score" }, score.toFixed(3));
  return createElement("ol", { class: "senses" }, senses.map((sense) => createElement("li", {}, createScore(sense), createSense(sense))));
}

export function createField(key, name, parameters, attributes = {}) {
  const input = createElement("input", { name, value: parameters.get(name), autocomplete: "off", ...attributes });
  return createElement("label", { class: "required" in attributes ? "wide" : null }, getMessage(key), input);
}

/** Submitting the form puts its values in the URL, so that Back and Reload work. */
export function createForm(page, submitKey, ...fields) {
  function submitForm(event) {
    event.preventDefault();
    const hash = `#${page}?${new URLSearchParams(new FormData(event.target))}`;
    if (location.hash === hash) dispatchEvent(new Event("hashchange"));
    else location.hash = hash;
  }
  return createElement("form", { submit: submitForm }, fields, createElement("button", { class: "primary" }, getMessage(submitKey)));
}

/** Replace the content of `container` by the result of the async function `createContent`, or by its error. */
export function fillContainer(container, createContent) {
  const placeholder = createNote("loading");
  container.replaceChildren(placeholder);
  createContent().catch(createError).then((content) => placeholder.replaceWith(createElement("div", {}, content)));
  return container;
}

export function createAsyncSection(createContent) {
  return fillContainer(createElement("section", { "aria-live": "polite" }), createContent);
}

/** A button that is disabled while the async function `runAction` runs. An error appears in `status`. */
export function createActionButton(key, status, runAction, attributes = {}) {
  async function handleClick({ currentTarget: button }) {
    button.disabled = true;
    status.replaceChildren(createNote("loading"));
    await runAction().then(() => status.replaceChildren(), (error) => status.replaceChildren(createError(error)));
    button.disabled = false;
  }
  return createElement("button", { type: "button", click: handleClick, ...attributes }, getMessage(key));
}

/** Return text nodes, <del> and <ins> elements, from the longest common subsequence of words and characters. */
export function createDiff(before, after) {
  const [old, next] = [before, after].map((text) => text.match(/[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d]+|[^]/gu) ?? []);
  if (old.length * next.length > MAX_DIFF_CELLS) return [createElement("del", {}, before), createElement("ins", {}, after)];
  const lengths = Array.from({ length: old.length + 1 }, () => new Uint16Array(next.length + 1));
  for (let row = old.length - 1; row >= 0; row--) {
    for (let column = next.length - 1; column >= 0; column--) {
      const isEqual = old[row] === next[column];
      lengths[row][column] = isEqual ? lengths[row + 1][column + 1] + 1 : Math.max(lengths[row + 1][column], lengths[row][column + 1]);
    }
  }
  const runs = [];
  for (let row = 0, column = 0; row < old.length || column < next.length; ) {
    const isDeleted = column === next.length || (row < old.length && lengths[row + 1][column] >= lengths[row][column + 1]);
    const tag = old[row] === next[column] ? "span" : isDeleted ? "del" : "ins";
    if (runs.at(-1)?.tag !== tag) runs.push({ tag, text: "" });
    runs.at(-1).text += tag === "ins" ? next[column] : old[row];
    if (tag !== "ins") row++;
    if (tag !== "del") column++;
  }
  return runs.map(({ tag, text }) => createElement(tag, {}, text));
}
