const { languages, workspace, Range } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");
const { isProperties } = require("./recognise");

const LANGUAGE = "tracecheck";
const HEAD = new Range(0, 0, 500, 0);

/** @type {LanguageClient | undefined} */
let client;

/** The server starts with the first file of properties. */
function startClient() {
  const server = { command: workspace.getConfiguration(LANGUAGE).get("command"), args: ["lsp"] };
  const watched = "**/*.{ttl,trace,tr,json,jsonl,ndjson,csv,tsv,xml,log,txt}";
  client = new LanguageClient(LANGUAGE, server, {
    documentSelector: [{ language: LANGUAGE }],
    initializationOptions: { trace: workspace.getConfiguration(LANGUAGE).get("trace") },
    synchronize: { configurationSection: LANGUAGE, fileEvents: workspace.createFileSystemWatcher(watched) },
  });
  client.start();
}

/** @param {import("vscode").ExtensionContext} context */
exports.activate = (context) => {
  // Each file is taken once, so that a user can give it another language afterwards.
  const taken = new Set();
  /** @param {import("vscode").TextDocument} document */
  const consider = (document) => {
    const name = document.uri.toString();
    if (document.languageId === LANGUAGE) {
      taken.add(name);
      if (!client) startClient();
    } else if (!taken.has(name) && name.endsWith(".ttl") && isProperties(name, document.getText(HEAD))) {
      taken.add(name);
      languages.setTextDocumentLanguage(document, LANGUAGE);
    }
  };
  // A change of language closes a document too, and opens it again.
  /** @param {import("vscode").TextDocument} document */
  const forget = (document) => setTimeout(() => document.isClosed && taken.delete(document.uri.toString()));
  workspace.textDocuments.forEach(consider);
  context.subscriptions.push(
    workspace.onDidOpenTextDocument(consider),
    workspace.onDidChangeTextDocument((event) => consider(event.document)),
    workspace.onDidCloseTextDocument(forget),
  );
};

exports.deactivate = () => client?.stop();
