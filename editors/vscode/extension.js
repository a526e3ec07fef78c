const os = require("node:os");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

async function restart() {
  await exports.deactivate();
  const settings = vscode.workspace.getConfiguration("floe");
  client = new LanguageClient(
    "floe",
    "floe",
    // In a project's folder, a relative path could name a program of that project.
    { command: settings.get("path"), args: ["lsp"], options: { cwd: os.homedir() } },
    {
      documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "inmanta" })),
      initializationOptions: { python: settings.get("python"), ignore: settings.get("ignore") },
    },
  );
  await client.start();
}

exports.activate = (context) => {
  context.subscriptions.push(
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("floe")) restart();
    }),
  );
  return restart();
};

exports.deactivate = () => (client?.isRunning() ? client.stop() : undefined);
