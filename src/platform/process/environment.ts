export type Environment = Record<string, string | undefined>;

/** What `git rev-parse --local-env-vars` lists, and what else git sets for a hook. */
const GIT_LOCATION = [
  /^GIT_(DIR|WORK_TREE|IMPLICIT_WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|INTERNAL_SUPER_PREFIX|CONFIG|CONFIG_PARAMETERS)$/,
  /^GIT_(OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|QUARANTINE_PATH)$/,
  /^GIT_(NAMESPACE|GRAFT_FILE|SHALLOW_FILE|NO_REPLACE_OBJECTS|REPLACE_REF_BASE)$/,
];

const PROVIDERS =
  `ANTHROPIC CLAUDE CLAUDE_CODE OPENAI AZURE_OPENAI CODEX GEMINI GOOGLE GOOGLE_GENERATIVE_AI AI_GATEWAY
  OPENROUTER MISTRAL GROQ DEEPSEEK XAI TOGETHER FIREWORKS COHERE CURSOR`.split(/\s+/);
const MODEL_KEY = new RegExp(`^(${PROVIDERS.join("|")})_(API_KEY|ADMIN_KEY|AUTH_TOKEN|OAUTH_TOKEN)$`);

/** Left by an npm script or a test runner that started us. A runner that sees them reports to the wrong parent. */
const LAUNCHER_STATE = [
  /^(npm_(package_.*|lifecycle_.*|command|config_local_prefix)|INIT_CWD|PROOFMARK_INTENT)$/,
  /^(NODE_TEST_CONTEXT|NODE_V8_COVERAGE|VITEST.*|JEST_WORKER_ID|PYTEST_CURRENT_TEST)$/,
];

function without(environment: Environment, unwanted: (name: string) => boolean): Environment {
  return Object.fromEntries(Object.entries(environment).filter(([name]) => !unwanted(name)));
}

/** Our environment, less whatever would lead a child's git commands to the user's repository. */
export function environmentWithoutRepository(): Environment {
  return without(process.env, (name) => GIT_LOCATION.some((pattern) => pattern.test(name)));
}

/** The environment for the project's own tools and tests: no repository, and no key to any model. */
export function scrubbedEnvironment(secretNames: readonly string[] = []): Environment {
  return without(
    environmentWithoutRepository(),
    (name) =>
      secretNames.includes(name) || [MODEL_KEY, ...LAUNCHER_STATE].some((pattern) => pattern.test(name)),
  );
}
