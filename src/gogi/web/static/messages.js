// Each message is [English, Japanese]. {name} is a parameter.
const MESSAGES = {
  otherLanguage: ["日本語", "English"],
  search: ["Search", "検索"],
  hierarchy: ["Hierarchy", "階層"],
  edit: ["Try an edit", "編集を試す"],
  place: ["Place", "語義の配置"],
  disambiguate: ["Disambiguate", "語義の判定"],
  audit: ["Audit", "点検"],
  report: ["Report", "レポート"],
  loading: ["Working…", "処理中…"],
  showMore: ["Show more", "さらに表示"],
  noHeadword: ["(no headword)", "（見出し語なし）"],
  errorPrefix: ["Error: ", "エラー: "],
  offline: ["The server does not respond. Start gogi serve again.", "サーバーが応答しません。gogi serve を起動し直してください。"],

  searchHelp: ["Describe a meaning, or type a headword. The dictionary has {count} senses.", "意味の説明、または見出し語を入力してください。辞書には {count} 個の語義があります。"],
  description: ["Description or headword", "説明または見出し語"],
  noMatches: ["No word of this description is in the dictionary.", "この説明に含まれる語は辞書にありません。"],

  hierarchyHelp: ["These senses have children and no parent.", "親を持たず、子を持つ語義の一覧です。"],
  noHierarchy: ["This dictionary has no hierarchy.", "この辞書には階層がありません。"],
  childCount: ["Children: {count}", "子 {count} 件"],
  parents: ["Parents", "親"],
  children: ["Children", "子"],
  neighbors: ["Similar senses", "似ている語義"],
  none: ["None.", "ありません。"],
  underEachSetting: ["The definition under each setting", "設定ごとの語釈"],
  dropped: ["This setting drops the sense.", "この設定では語義が除かれます。"],

  editHelp: ["See what a Python regular expression would change after a setting's own edits. Nothing is saved.", "設定の編集を適用した後の語釈に、Python の正規表現を試します。辞書は変更されません。"],
  setting: ["Setting", "設定"],
  pattern: ["Pattern", "パターン"],
  replacement: ["Replacement", "置換後の文字列"],
  preview: ["Preview", "プレビュー"],
  changedCount: ["The edit changes {changed} of {total} definitions.", "{total} 件中 {changed} 件の語釈が変わります。"],
  sampleNote: ["These are {count} of them.", "そのうち {count} 件を表示します。"],
  configSnippet: ["The config that tests whether this edit helps", "この編集の効果を測るための設定"],

  placeHelp: ["Find the likely parents of a new sense. Each score is a probability.", "新しい語義の親の候補を探します。数値は確率です。"],
  headword: ["Headword (optional)", "見出し語（任意）"],
  definition: ["Definition", "語釈"],
  findParents: ["Find parents", "親を探す"],
  upload: ["Or a spreadsheet with the columns headword and definition", "または「見出し語」「語釈」の列がある表"],
  uncertain: ["Low confidence. A headword, or a definition that names the broader term, usually raises it.", "確信度が低い結果です。見出し語や、上位の語を含む語釈を入力すると改善することがあります。"],
  line: ["Line {line}", "{line} 行目"],
  rowCount: ["Definitions placed: {count}", "{count} 件を配置しました"],
  downloadExcel: ["Download for Excel", "Excel 形式で保存"],

  disambiguateHelp: ["Find which sense of each word a sentence uses.", "文中の各語がどの語義で使われているかを判定します。"],
  sentence: ["Sentence", "文"],
  word: ["Word (optional)", "語（任意）"],
  chooseSenses: ["Choose senses", "判定する"],
  otherSenses: ["Other senses", "ほかの語義"],
  noWords: ["No content word of this sentence is in the dictionary.", "この文に含まれる語は辞書にありません。"],

  auditHelp: ["Each decision is saved at once. The source dictionary is never changed.", "判断はすぐに保存されます。元の辞書は変更されません。"],
  keyHelp: ["Keys: J and K (or ↓ and ↑) move, A accepts, R rejects, U undoes.", "キー操作: J・K（↓・↑）で移動、A で承認、R で却下、U で取り消し"],
  notAudited: ["This run has not been audited. That takes about a minute per 40,000 parent links.", "点検はまだ実行されていません。親子関係 4 万件あたり 1 分ほどかかります。"],
  runAudit: ["Run the audit", "点検を実行"],
  misplaced: ["Misplaced", "親の誤り"],
  duplicate: ["Duplicates", "重複"],
  decided: ["Decided", "判断済み"],
  sense: ["Sense", "語義"],
  currentParent: ["Current parent", "現在の親"],
  suggestedParent: ["Suggested parent", "親の候補"],
  original: ["Merge it into", "統合先"],
  suspicion: ["Score {score}", "スコア {score}"],
  accept: ["Accept", "承認"],
  reject: ["Reject", "却下"],
  undo: ["Undo", "取り消し"],
  accepted: ["Accepted", "承認済み"],
  rejected: ["Rejected", "却下済み"],
  undone: ["Undone", "取り消しました"],
  emptyQueue: ["There is nothing here.", "項目はありません。"],
  previousPage: ["Previous", "前へ"],
  nextPage: ["Next", "次へ"],
  export: ["Export", "書き出し"],
  exportDecisions: ["Decisions (Excel)", "判断の一覧（Excel）"],
  exportCopy: ["Corrected copy of the source", "元のファイルの修正版"],
  exportLog: ["Change log (CSV)", "変更履歴（CSV）"],
  exportCounts: ["Accepted changes applied: {applied}. Not applied: {skipped}.", "適用した変更: {applied} 件。適用されなかった変更: {skipped} 件。"],
  exportTable: ["Corrected dictionary (Excel)", "修正後の辞書（Excel）"],
  exportCsv: ["Corrected dictionary (CSV)", "修正後の辞書（CSV）"],
  exportLmf: ["Corrected dictionary (WN-LMF)", "修正後の辞書（WN-LMF）"],

  // By the `reason` of an error response.
  error_token: ["Open the address that gogi serve printed, with its token.", "gogi serve が表示したトークン付きのアドレスを開いてください。"],
  error_changed_text: ["The text has changed since this page was loaded. Decide again.", "ページの表示後に語釈が変わりました。もう一度判断してください。"],
  error_cycle: ["This change would make a cycle, so it was not saved.", "階層が循環するため、この変更は保存されませんでした。"],
  error_decided: ["Another tab has decided this differently. Undo that first.", "別のタブで異なる判断がされています。先に取り消してください。"],
  error_missing_edge: ["The sense no longer has that parent, so the change was not saved.", "この語義の親は変更済みのため、保存されませんでした。"],
  error_already_merged: ["The sense is merged already, so the change was not saved.", "この語義は統合済みのため、保存されませんでした。"],
  error_required: ["A later change requires this one. Undo that first.", "後の変更がこの判断を前提としています。先にそちらを取り消してください。"],
  error_too_large: ["This file has over 5 MB. Split it.", "ファイルが 5 MB を超えています。分割してください。"],
};

export function getLanguage() {
  return localStorage.getItem("language") ?? (navigator.language.startsWith("ja") ? "ja" : "en");
}

export function toggleLanguage() {
  localStorage.setItem("language", getLanguage() === "ja" ? "en" : "ja");
}

export function hasMessage(key) {
  return Object.hasOwn(MESSAGES, key);
}

export function getMessage(key, parameters = {}) {
  const template = MESSAGES[key][getLanguage() === "ja" ? 1 : 0];
  return template.replace(/\{(\w+)\}/g, (_, name) => parameters[name].toLocaleString("en"));
}
