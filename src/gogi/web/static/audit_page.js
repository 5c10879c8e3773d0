// The audit queue. The server holds every decision, and the page reloads the queue after each one.
import { downloadFile, fetchJson } from "./client.js";
import { createActionButton, createElement, createError, createNote, createSense } from "./elements.js";
import { getMessage } from "./messages.js";

const PAGE_SIZE = 20;
const CONVERSIONS = { exportTable: "corrected.xlsx", exportCsv: "corrected.csv", exportLmf: "corrected.xml" };

/** `signal` aborts when the user leaves the page. */
export function createAuditPage(parameters, run, signal) {
  const queue = new AuditQueue(parameters.get("kind") ?? "misplaced", signal);
  return [createNote("auditHelp"), createNote("keyHelp"), createExports(run), queue.tabs, queue.status, queue.list];
}

function createExports(run) {
  const status = createElement("div");
  const result = createElement("div", { class: "export-summary" });
  async function exportFile(name, isLmf) {
    result.replaceChildren();
    const summary = JSON.parse((await downloadFile(name, `export/${name}`, { is_lmf: isLmf })).get("X-Export-Summary"));
    if (summary) result.append(createElement("p", {}, getMessage("exportCounts", summary)), ...summary.notices.map((text) => createElement("p", { class: "muted" }, text)));
  }
  const copyName = run.copy_suffixes.length ? `corrected${run.copy_suffixes[0]}` : null;
  const conversions = Object.entries(CONVERSIONS).filter(([key, name]) => name !== copyName || key === "exportLmf");
  const files = [["exportCopy", copyName], ...conversions, ["exportLog", `${copyName ?? "corrected.csv"}.changes.csv`], ["exportDecisions", "decisions.xlsx"]];
  const buttons = files.filter(([, name]) => name).map(([key, name]) => createActionButton(key, status, () => exportFile(name, key === "exportLmf")));
  return createElement("details", {}, createElement("summary", {}, getMessage("export")), createElement("div", { class: "toolbar" }, buttons), status, result);
}

class AuditQueue {
  tabs = createElement("div", { class: "toolbar" });
  status = createElement("div", { class: "status", role: "status" });
  list = createElement("section");
  items = [];
  offset = 0;
  selectedIndex = 0;
  total = 0;
  pendingWork = Promise.resolve();

  constructor(kind, signal) {
    this.kind = kind;
    addEventListener("keydown", (event) => this.handleKey(event), { signal });
    addEventListener("focus", () => this.enqueueAction(() => {}), { signal }); // another tab may have decided something
    this.enqueueAction(() => {});
  }

  /** Run `runAction` after the earlier ones, so that each key applies to the row that is selected by then. Then reload. */
  enqueueAction(runAction) {
    const showError = (error) => this.status.replaceChildren(createError(error));
    this.pendingWork = this.pendingWork.then(runAction).catch(showError).then(() => this.loadItems()).catch(showError);
    return this.pendingWork;
  }

  handleKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    // With a Japanese input method or a non-Latin layout, only `code` names the letter.
    const key = /^([a-z]|Arrow\w+)$/i.test(event.key) ? event.key.toLowerCase() : event.code.replace("Key", "").toLowerCase();
    const step = { j: 1, arrowdown: 1, k: -1, arrowup: -1 }[key];
    const verdict = { a: "accepted", r: "rejected" }[key];
    if (step) this.enqueueAction(() => this.moveSelection(step));
    else if (event.repeat) return;
    else if (verdict) this.enqueueAction(() => this.recordDecision(this.items[this.selectedIndex], verdict));
    else if (key === "u") this.enqueueAction(() => this.undoDecision(this.kind === "decided" ? this.items[this.selectedIndex] : readHistory().at(-1)));
    else return;
    event.preventDefault();
  }

  moveSelection(step) {
    const position = Math.max(0, Math.min(this.offset + this.selectedIndex + step, this.total - 1));
    this.selectedIndex = position % PAGE_SIZE;
    this.offset = position - this.selectedIndex;
    this.needsScroll = true;
  }

  async recordDecision(item, verdict) {
    if (!item || item.verdict) return;
    const texts = [item.sense, item.other, item.parent].map((sense) => sense?.definition ?? "");
    await fetchJson("decide", {}, { key: item.key, verdict, texts });
    writeHistory([...readHistory(), { key: item.key, sense: { headword: item.sense.headword } }]);
    this.status.replaceChildren(`${getMessage(verdict)}: ${item.sense.headword}`);
  }

  async undoDecision(item) {
    if (!item) return;
    await fetchJson("undo", {}, { key: item.key });
    writeHistory(readHistory().filter(({ key }) => !hasEqualKeys(key, item.key)));
    this.status.replaceChildren(`${getMessage("undone")}: ${item.sense.headword}`);
    this.keyToSelect = item.key;
  }

  async loadItems() {
    const selectedKey = this.keyToSelect ?? (this.needsScroll ? null : this.items[this.selectedIndex]?.key);
    const { is_audited, items, counts } = await fetchJson("audit", { kind: this.kind, offset: this.offset });
    this.total = counts[this.kind] ?? 0;
    if (!items.length && this.offset) {
      this.offset -= PAGE_SIZE;
      return this.loadItems();
    }
    const index = items.findIndex(({ key }) => hasEqualKeys(key, selectedKey));
    const content = JSON.stringify([is_audited, items, counts]);
    this.selectedIndex = index >= 0 ? index : Math.max(0, Math.min(this.selectedIndex, items.length - 1));
    if (content !== this.content) { // an unchanged list keeps its buttons, one of which may be under a click
      this.items = items;
      this.content = content;
      this.tabs.replaceChildren(...["misplaced", "duplicate", "decided"].map((kind) => this.createTab(kind, counts[kind] ?? 0)));
      this.list.replaceChildren(createElement("div", {}, is_audited || this.kind === "decided" ? this.createPage() : this.createPrompt()));
    }
    const cards = this.list.querySelectorAll(".finding");
    cards.forEach((card, cardIndex) => card.setAttribute("aria-current", cardIndex === this.selectedIndex));
    if (this.needsScroll || this.keyToSelect) cards[this.selectedIndex]?.scrollIntoView({ block: "nearest" });
    this.needsScroll = this.keyToSelect = undefined;
  }

  createTab(kind, count) {
    const attributes = { "aria-pressed": String(kind === this.kind), click: () => (location.hash = `#audit?kind=${kind}`) };
    return createElement("button", attributes, `${getMessage(kind)} ${count.toLocaleString("en")}`);
  }

  createPrompt() {
    const runAudit = () => fetchJson("audit", {}, {}).then(() => this.loadItems());
    return [createNote("notAudited"), createActionButton("runAudit", this.status, runAudit, { class: "primary" })];
  }

  createPage() {
    const createPageButton = (key, step) => createElement("button", { click: () => this.enqueueAction(() => this.moveSelection(step - this.selectedIndex)) }, getMessage(key));
    const buttons = [this.offset > 0 && createPageButton("previousPage", -PAGE_SIZE), this.offset + PAGE_SIZE < this.total && createPageButton("nextPage", PAGE_SIZE)];
    return this.items.length ? [this.items.map((item) => this.createCard(item)), createElement("div", { class: "toolbar" }, buttons)] : createNote("emptyQueue");
  }

  createCard(item) {
    const createColumn = (key, sense) => createElement("div", {}, createElement("h2", {}, getMessage(key)), createSense(sense));
    const createButton = (key, shortcut, runAction) => createElement("button", { click: () => this.enqueueAction(runAction) }, getMessage(key), createElement("kbd", {}, shortcut));
    const others = item.parent ? [createColumn("currentParent", item.parent), createColumn("suggestedParent", item.other)] : createColumn("original", item.other);
    const actions = item.verdict
      ? [createButton("undo", "U", () => this.undoDecision(item)), createElement("strong", {}, getMessage(item.verdict))]
      : [
          createButton("accept", "A", () => this.recordDecision(item, "accepted")),
          createButton("reject", "R", () => this.recordDecision(item, "rejected")),
          createNote("suspicion", { score: item.score.toFixed(2) }),
        ];
    const selectCard = () => this.enqueueAction(() => (this.selectedIndex = this.items.includes(item) ? this.items.indexOf(item) : this.selectedIndex));
    const columns = createElement("div", { class: "columns", click: selectCard }, createColumn("sense", item.sense), others);
    return createElement("article", { class: "finding" }, columns, createElement("div", { class: "toolbar" }, actions));
  }
}

function hasEqualKeys(first, second) {
  return JSON.stringify(first) === JSON.stringify(second);
}

/** This tab's decisions, oldest first. U undoes the last of them, and never another tab's. */
function readHistory() {
  return JSON.parse(sessionStorage.getItem("history") ?? "[]");
}

function writeHistory(items) {
  sessionStorage.setItem("history", JSON.stringify(items.slice(-1000)));
}
