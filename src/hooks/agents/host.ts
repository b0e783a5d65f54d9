/** What an agent is doing, in the same terms for every host. Paths are absolute. */
export type AgentAction =
  | { kind: "shell"; command: string }
  | { kind: "edit"; edits: AgentEdit[] }
  /** The agent has read or written these files, and so knows them as they are now. */
  | { kind: "seen"; files: string[] }
  /** The person has typed this, and a turn begins. */
  | { kind: "prompt"; text: string }
  /** `isRepeat`: a hook has already sent the agent back in this turn. */
  | { kind: "stop"; isRepeat: boolean };

export interface AgentEdit {
  file: string;
  /** The text that goes in. */
  added: string;
  /** The text that it takes the place of; undefined if it replaces the whole file. */
  replaced?: string;
}

/** What a guard knows about the call. A guard returns its reason to deny the call, or undefined to allow it. */
export interface GuardContext {
  host: AgentHost;
  cwd: string;
  session: string;
  /** Aborted when the host must have its answer. */
  signal: AbortSignal;
}

export type AgentHookPhase = "prompt" | "before" | "after" | "stop";

/** How long the hook may take. A host goes ahead in silence when its own timeout passes, so that must be longer. */
export function secondsFor(phase: AgentHookPhase | undefined): number {
  return phase === "stop" ? 590 : 20;
}

export type AgentToolKind = "shell" | "edit" | "patch" | "read";

/** One coding client: how it speaks to a hook, and where it keeps a project's settings. */
export interface AgentHost {
  name: string;
  /** The events that Proofmark subscribes to. One with `tool` is about that kind of tool, and names none. */
  events: Record<string, { phase: AgentHookPhase; matcher?: string; tool?: AgentToolKind }>;
  tools: Record<string, AgentToolKind>;
  deny(reason: string): object;
  /** Keeps the agent at work when it wants to stop. */
  resume(reason: string): object;
  /** Lets the agent stop, and shows the person a message. It is absent where the host can show none. */
  tell?(message: string): object;
  /** The reply that allows a tool call. It is absent where silence allows one. */
  allow?: object;

  /** The host is taken to be in use in a project that has this folder. */
  settingsFolder: string;
  hooksFile: string;
  /** How the hooks file is made: from an entry for each event, or whole from a plugin in templates/hosts. */
  hooks: HookEntryFormat | { plugin: string };
  /** It is absent where the plugin registers the server. */
  mcp?: McpServerFormat;
  skillsFolder: string;
  /** What is left for a person to do once the settings are written. */
  nextStep?: string;
  /** What the host lets past the hooks, which no setting can change. */
  gaps?: string;
}

export interface HookEntryFormat {
  /** What a hooks file must hold besides its hooks. */
  preamble?: Record<string, unknown>;
  entry(command: string, seconds: number, matcher?: string): object;
  /** The way from a hook's folder to the project's root, as a prefix for its shell. Absent if they are the same. */
  toRoot?: string;
  /** Set where the agent hears the reason for a denial only from a reply, and not from exit code 2 and stderr. */
  deniesOnlyByReply?: boolean;
  /** A file that git should ignore, whose hooks also run in a session that was started in a subfolder. */
  subfolder?: { file: string; variable: string };
}

export interface McpServerFormat {
  file: string;
  /** A variable for the project's root in the server's arguments, where the server may start outside the project. */
  rootVariable?: string;
  /** The server's other settings, given the variables that it needs from the user's environment. */
  options?(variables: readonly string[]): Record<string, unknown>;
}
