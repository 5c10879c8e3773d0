// The pages that apply the run's models to new text.
import { MAX_UPLOAD_BYTES, downloadFile, fetchJson } from "./client.js";
import {
  createActionButton, createAsyncSection, createElement, createField, createForm, createNote, createSenseList, fillContainer,
} from "./elements.js";
import { getMessage } from "./messages.js";

const MAX_SHOWN_ROWS = 200;

export function createPlacePage(parameters) {
  const query = Object.fromEntries(parameters);
  const results = createElement("section", { "aria-live": "polite" });
  if (query.text) fillContainer(results, async () => (await fetchJson("place", {}, query)).rows.map(createParents));
  function handleUpload({ currentTarget: input }) {
    const [file] = input.files;
    if (file) fillContainer(results, () => createUploadResults(file).finally(() => (input.value = "")));
  }
  const fileInput = createElement("input", { type: "file", accept: ".xlsx,.xls,.csv,.tsv,.txt,.jsonl", change: handleUpload });
  return [
    createNote("placeHelp"),
    createForm("place", "findParents", createField("headword", "word", parameters), createField("definition", "text", parameters, { required: "" })),
    createElement("div", { class: "toolbar" }, createElement("label", {}, getMessage("upload"), fileInput)),
    results,
  ];
}

export function createDisambiguatePage(parameters) {
  const query = Object.fromEntries(parameters);
  async function createResults() {
    const { words } = await fetchJson("disambiguate", {}, query);
    return words.length ? words.map(createWord) : createNote("noWords");
  }
  const fields = [createField("sentence", "text", parameters, { required: "" }), createField("word", "word", parameters)];
  return [createNote("disambiguateHelp"), createForm("disambiguate", "chooseSenses", fields), query.text && createAsyncSection(createResults)];
}

function createWord({ word, senses }) {
  const others = createElement("details", {}, createElement("summary", {}, getMessage("otherSenses")), createSenseList(senses.slice(1)));
  return [createElement("h2", {}, word), createSenseList(senses.slice(0, 1)), senses.length > 1 && others];
}

function createParents(row) {
  return [row.is_uncertain && createElement("p", { class: "warning" }, getMessage("uncertain")), createSenseList(row.parents)];
}

async function createUploadResults(file) {
  if (file.size > MAX_UPLOAD_BYTES) throw new Error(getMessage("error_too_large"));
  const content = new Blob([await file.arrayBuffer()]); // the file may change before the download
  const { rows } = await fetchJson("place-file", { name: file.name }, content);
  const status = createElement("div");
  const downloadTable = () => downloadFile("parents.xlsx", "place-file", { name: file.name, suffix: "xlsx" }, content);
  const createRow = (row) => [
    createElement("h2", {}, row.headword || getMessage("line", { line: row.line })),
    createElement("p", {}, row.definition),
    createParents({ ...row, parents: row.parents.slice(0, 3) }),
  ];
  return [
    createElement("p", {}, `${file.name} · ${getMessage("rowCount", { count: rows.length })}`),
    createActionButton("downloadExcel", status, downloadTable),
    status,
    rows.length > MAX_SHOWN_ROWS && createNote("sampleNote", { count: MAX_SHOWN_ROWS }),
    rows.slice(0, MAX_SHOWN_ROWS).map(createRow),
  ];
}
