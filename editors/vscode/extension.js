// Starts `sysi lsp`, and starts it again when its settings change.

const { commands, window, workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

async function stop() {
  const old = client;
  client = undefined;
  if (old?.isRunning()) await old.dispose();
}

async function restart() {
  await stop();
  const settings = workspace.getConfiguration("sysi");
  const server = { command: settings.get("path"), args: ["lsp", ...settings.get("arguments")] };
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "sysp" }));
  client = new LanguageClient("sysi", server, { documentSelector });
  try {
    await client.start();
  } catch {
    window.showErrorMessage(`Cannot start "${server.command} lsp". Install sysi, or set sysi.path.`);
  }
}

exports.activate = (context) => {
  context.subscriptions.push(
    commands.registerCommand("sysi.restart", restart),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("sysi") && restart()),
  );
  return restart();
};

exports.deactivate = stop;
