// The pages that browse the dictionary. Each takes the URL's parameters and the run, and returns its elements.
import { fetchJson } from "./client.js";
import {
  createActionButton, createAsyncSection, createDiff, createElement, createField, createForm, createNote, createSense,
  createSenseLink, createSenseList,
} from "./elements.js";
import { getMessage } from "./messages.js";

export function createSearchPage(parameters, run) {
  const text = parameters.get("text");
  async function createResults() {
    const { senses } = await fetchJson("search", { text });
    return senses.length ? createSenseList(senses) : createNote("noMatches");
  }
  return [
    createNote("searchHelp", { count: run.sense_count }),
    createForm("search", "search", createField("description", "text", parameters, { required: "", type: "search" })),
    text && createAsyncSection(createResults),
  ];
}

export function createHierarchyPage() {
  return [createNote("hierarchyHelp"), createAsyncSection(() => createTree({}, "noHierarchy"))];
}

export function createSensePage(parameters) {
  const query = { sense_id: parameters.get("id") };
  const createHeading = (key) => createElement("h2", {}, getMessage(key));
  return createAsyncSection(async () => {
    const [sense, children] = await Promise.all([fetchJson("sense", query), createTree(query, "none")]);
    const createRow = ([setting, text]) => {
      const cell = createElement("td", {}, text === null ? createNote("dropped") : createDiff(sense.notation, text));
      return createElement("tr", {}, createElement("th", { scope: "row" }, setting), cell);
    };
    return [
      createElement("p", { class: "path" }, sense.path.map((item) => createSenseLink({ ...item, headword: item.headword.split(", ")[0] }))),
      createElement("h1", {}, sense.headword || getMessage("noHeadword")),
      createElement("p", { class: "muted" }, [sense.reading, sense.sense_id].filter(Boolean).join(" · ")),
      createElement("p", {}, sense.definition),
      createHeading("parents"), createSenseList(sense.parents),
      createHeading("children"), children,
      createHeading("underEachSetting"), createElement("table", {}, sense.cleaned.map(createRow)),
      createHeading("neighbors"), createSenseList(sense.neighbors),
    ];
  });
}

export function createEditPage(parameters, run) {
  const edit = Object.fromEntries(parameters);
  const options = run.settings.map((name) => createElement("option", { selected: name === edit.setting && "" }, name));
  async function createResults() {
    const preview = await fetchJson("edit", {}, edit);
    const createExample = (sense) => createElement("li", {}, createSense(sense, createDiff(sense.before, sense.after)));
    return [
      createElement("h2", {}, getMessage("changedCount", { changed: preview.changed_count, total: preview.sense_count })),
      createElement("details", {}, createElement("summary", {}, getMessage("configSnippet")), createElement("pre", {}, formatConfig(edit))),
      preview.examples.length < preview.changed_count && createNote("sampleNote", { count: preview.examples.length }),
      createElement("ol", { class: "senses" }, preview.examples.map(createExample)),
    ];
  }
  const fields = [
    createElement("label", {}, getMessage("setting"), createElement("select", { name: "setting" }, options)),
    createField("pattern", "pattern", parameters, { required: "", spellcheck: "false" }),
    createField("replacement", "replacement", parameters),
  ];
  return [createNote("editHelp"), createForm("edit", "preview", fields), edit.pattern && createAsyncSection(createResults)];
}

function formatConfig(edit) {
  const [setting, pattern, replacement] = [edit.setting, edit.pattern, edit.replacement ?? ""].map((text) => JSON.stringify(text));
  return `cleaning:
  run: [${setting}, mine]
  settings:
    mine: {base: ${setting}, edits: [my_edit]}
  edits:
    my_edit: {pattern: ${pattern}, replacement: ${replacement}}`;
}

/** List the children that `query` selects, a page at a time. `emptyKey` is the message for none. */
async function createTree(query, emptyKey) {
  const list = createElement("ul", { class: "tree" });
  const status = createElement("div");
  const moreButton = createActionButton("showMore", status, appendPage);
  async function appendPage() {
    const { senses, total } = await fetchJson("children", { ...query, offset: list.children.length });
    list.append(...senses.map(createTreeItem));
    moreButton.hidden = list.children.length >= total;
  }
  await appendPage();
  return list.children.length ? [list, moreButton, status] : createNote(emptyKey);
}

function createTreeItem(sense) {
  function loadChildren({ currentTarget: details }) {
    if (details.children.length === 1) details.append(createAsyncSection(() => createTree({ sense_id: sense.sense_id }, "none")));
  }
  const summary = createElement("summary", {}, getMessage("childCount", { count: sense.child_count }));
  return createElement("li", {}, createSense(sense), sense.child_count > 0 && createElement("details", { toggle: loadChildren }, summary));
}
