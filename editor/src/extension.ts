// Starts `rheum lsp` for source and walks, and `rheum dap` for each launch.

import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { findProgram } from "./program.ts";

const SETTING = "rheum.path";
const LANGUAGES = ["rheum", "rheum-walk"];

let client: LanguageClient | undefined;
/** The last start or stop of the language server. Each waits for the one before it. */
let lastChange = Promise.resolve();

/** The program's path. If it is missing, the user is told so. */
function requireProgram(): string | undefined {
  const { workspace } = vscode;
  const setting = workspace.getConfiguration().get<string>(SETTING) || "rheum";
  const folder = workspace.isTrusted ? workspace.workspaceFolders?.[0]?.uri.fsPath : undefined;
  const program = findProgram(setting, folder);
  if (program === undefined) void reportMissing(setting);
  return program;
}

async function reportMissing(setting: string): Promise<void> {
  const message = `The program "${setting}" was not found. Put rheum on the PATH, or give its path in the setting ${SETTING}.`;
  if (await vscode.window.showErrorMessage(message, "Open the Setting")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", SETTING);
  }
}

async function stopServer(): Promise<void> {
  const old = client;
  client = undefined;
  if (old?.isRunning()) await old.dispose();
}

async function startServer(outputChannel: vscode.LogOutputChannel): Promise<void> {
  const command = requireProgram();
  if (command === undefined) return;
  client = new LanguageClient(
    "rheum",
    { command, args: ["lsp"] },
    {
      documentSelector: LANGUAGES.map((language) => ({ scheme: "file", language })),
      initializationOptions: { pictures: true },
      outputChannel,
    },
  );
  await client.start();
}

function restartServer(log: vscode.LogOutputChannel): Promise<void> {
  const report = (error: unknown) => log.error(String(error));
  lastChange = lastChange
    .then(stopServer)
    .catch(report)
    .then(() => startServer(log))
    .catch(report);
  return lastChange;
}

/** The open file, if the debugger can tell a game or a walk from it. */
function openFile(): string | undefined {
  const document = vscode.window.activeTextEditor?.document;
  const isOurs = document && [...LANGUAGES, "lua"].includes(document.languageId);
  return isOurs && document.uri.scheme === "file" ? document.uri.fsPath : undefined;
}

const launches: vscode.DebugConfigurationProvider = {
  // With no launch.json, what is given has no type, request or name.
  resolveDebugConfiguration(folder, given: Partial<vscode.DebugConfiguration>) {
    if (requireProgram() === undefined) return undefined;
    const cwd = folder?.uri.fsPath;
    const program = openFile() ?? cwd;
    if (program === undefined && given.program === undefined) {
      void vscode.window.showErrorMessage("Open a game's folder, one of its files, or a walk.");
      return undefined;
    }
    return { type: "rheum", request: "launch", name: "rheum", program, cwd, ...given };
  },
};

const adapters: vscode.DebugAdapterDescriptorFactory = {
  createDebugAdapterDescriptor() {
    const program = requireProgram();
    return program === undefined ? undefined : new vscode.DebugAdapterExecutable(program, ["dap"]);
  },
};

/** VS Code's own rule ends a name at a hyphen. The language's word pattern does not. */
const wholeNames: vscode.EvaluatableExpressionProvider = {
  provideEvaluatableExpression(document, position) {
    const range = document.getWordRangeAtPosition(position);
    return range && new vscode.EvaluatableExpression(range);
  },
};

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("rheum", { log: true });
  const restart = () => restartServer(log);
  context.subscriptions.push(
    log,
    vscode.commands.registerCommand("rheum.restartServer", restart),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration(SETTING)) await restart();
    }),
    vscode.debug.registerDebugConfigurationProvider("rheum", launches),
    vscode.debug.registerDebugAdapterDescriptorFactory("rheum", adapters),
    vscode.languages.registerEvaluatableExpressionProvider(LANGUAGES, wholeNames),
  );
  void restart();
}

export function deactivate(): Promise<void> {
  return lastChange.then(stopServer);
}
